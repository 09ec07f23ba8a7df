"""Run one of the project's commands in .venv, which is made or brought up to date first.

python run.py meetsum summarize sample_meetings/library.mp4 -o out
python run.py pytest
"""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CONSTRAINTS = ROOT / "constraints.txt"
PYTORCH_INDEX = "https://download.pytorch.org/whl"


def pip_install(*arguments: str, quiet: bool = False) -> bool:
    command = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments]
    return (
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, stderr=subprocess.DEVNULL if quiet else None).returncode
        == 0
    )


def install_torch() -> None:
    """Take the CPU build where there is no GPU, which spares 3 GB, and otherwise one that older drivers run too."""
    if sys.platform == "darwin":  # it has one build
        return
    (version,) = re.findall(r"^torch==([\d.]+)", CONSTRAINTS.read_text(encoding="utf-8"), re.MULTILINE)
    build = "cu126" if shutil.which("nvidia-smi") else "cpu"
    wanted = ("--no-deps", f"torch=={version}+{build}")
    if not (pip_install(*wanted, quiet=True) or pip_install(*wanted, "--index-url", f"{PYTORCH_INDEX}/{build}")):
        print(f"torch's {build} build cannot be fetched; taking the ordinary one.", file=sys.stderr)


def set_up(for_development: bool) -> None:
    wanted = hashlib.sha256(CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / "installed-dev"] + [VENV / "installed"] * (not for_development)
    if any(stamp.is_file() and stamp.read_text(encoding="utf-8") == wanted for stamp in stamps):
        return
    print("Installing into .venv, once. This takes a few minutes.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install_torch()
    if not pip_install("-c", CONSTRAINTS.name, "-e", ".[dev]" if for_development else "."):
        sys.exit("The installation failed; pip says why above.")
    stamps[-1].write_text(wanted, encoding="utf-8")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whatever Python the user has)
        sys.exit("meetsum needs Python 3.11 or later.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    name, *arguments = sys.argv[1:]
    set_up(for_development=name != "meetsum" or arguments[:1] == ["evaluate"])
    program = shutil.which(name, path=PROGRAMS) or sys.exit(f"{name}: .venv has no such command.")
    with subprocess.Popen([program, *arguments]) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the command too, and is its to answer
        return process.wait()


if __name__ == "__main__":
    sys.exit(main())
