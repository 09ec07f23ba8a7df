"""Start the peers in an environment of their own, and meetsum in this one."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import inputs
from benchmarks.simulate import WORK
from benchmarks.timing import Usage, watched

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "benchmarks" / "peers.txt"
PEERS = WORK / "peers-venv"
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "PYANNOTE_METRICS_ENABLED": "false", "HF_HUB_DISABLE_TELEMETRY": "1"}


@cache
def peers_python() -> Path:
    """Make the peers' environment, unless it already has these pins."""
    python, installed = PEERS / ("Scripts/python.exe" if os.name == "nt" else "bin/python"), PEERS / PINS.name
    if not installed.exists() or installed.read_bytes() != PINS.read_bytes():
        output_of(sys.executable, "-m", "venv", PEERS)
        output_of(python, "-m", "pip", "install", "--quiet", "-r", PINS)
        # torchaudio's compiled part needs a CUDA build of torch. It is optional, and no peer calls it.
        for compiled in list(PEERS.glob("lib/*/site-packages/torchaudio/lib/*.so")):
            compiled.unlink()
        shutil.copy(PINS, installed)
    return python


def output_of(*command: str | Path, limits: Mapping[str, str] = {}) -> str:
    environment = {**os.environ, **NO_TELEMETRY, **limits}
    return subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout.decode()


def timings(python: Path, module: str, *arguments: str | Path, limits: Mapping[str, str] = {}) -> dict[str, Any]:
    """Run a module that ends in `print_timings`, and return what it printed."""
    print(f"Running {module}", file=sys.stderr)
    printed = output_of(python, "-m", f"benchmarks.{module}", *arguments, limits=limits)
    return dict(json.loads(printed.splitlines()[-1]))


def meetsum(*arguments: str | Path) -> Usage:
    """Run the command as a user does, from start to exit."""
    program = Path(sysconfig.get_path("scripts"), "meetsum")
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL) as process, watched(process.pid) as usage:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage


@cache
def summarized(source: Path, preset: str) -> tuple[Usage, Path]:
    """A short run comes first, to keep downloads and one-off compiling out of the time."""
    folder = WORK / "minutes" / preset
    meetsum("models", "pull", "--preset", preset)  # a short run would not fetch the writer of long meetings
    for path in (inputs.opening(30), source):
        usage = meetsum("summarize", path, "-o", folder / path.stem, "--preset", preset, "--no-cache")
    return usage, folder / source.stem / "minutes.json"
