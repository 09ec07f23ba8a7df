"""Completion, in the shells themselves."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest

ENVIRONMENT = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
# compopt works only under a terminal's Tab, so here it tells what it was asked for.
BASH = """
eval "$(meetsum completion bash)"
compopt() { echo "<$2>"; }
COMP_WORDS=(meetsum "$@"); COMP_CWORD=$#
$(complete -p meetsum | sed -E 's/.*-F ([^ ]+).*/\\1/') meetsum
printf '%s\\n' "${COMPREPLY[@]}"
"""


def shell(name, *arguments, cwd=None, **environment):
    if os.name == "nt" or not shutil.which(name):
        pytest.skip(f"needs {name}")
    environment = os.environ | ENVIRONMENT | environment
    done = subprocess.run([name, *arguments], cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
    if "older than 4.4" in done.stderr:
        pytest.skip("needs a newer bash")
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("su", "summarize"),
        ("zo", "zoom"),
        ("teams s", "sync"),
        ("models ", "list pull"),
        ("summarize a.mp4 --pre", "--preset"),
        ("summarize a.mp4 --preset b", "balanced best"),
        ("summarize a.mp4 --asr large-v3", "large-v3 large-v3-turbo"),
        ("summarize a.mp4 --asr ./", "<dirnames>"),
        ("summarize a.mp4 --format pdf,c", "pdf,csv"),
        ("summarize a.mp4 --format nonsense --template ", "formal standup email"),
        ("summarize a.mp4 --template own", "<default>"),
        ("summarize ", "<default>"),
        ("batch calls -o ", "<dirnames>"),
        ("models pull whisper-t", "whisper-tiny"),
        ("serve --platform z", "zoom"),
    ],
)
def test_bash_completes_whatever_the_settings_file_holds(line, offered, tmp_path):
    (tmp_path / "meetsum.toml").write_text("= 3", encoding="utf-8")
    done = shell("bash", "-c", BASH, "bash", *line.split(" "), cwd=tmp_path, MEETSUM_MODELS="nowhere")
    assert (done.stdout.split(), done.stderr) == (offered.split(), "")


def test_completing_loads_no_heavy_library():
    words = ["summarize", "a.mp4", "--format", "pdf", "--template", "e"]
    done = shell("bash", "-c", BASH, "bash", *words, PYTHONPROFILEIMPORTTIME="1")
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.M))
    assert "click" in loaded and not loaded & {"numpy", "torch", "av", "pydantic", "jinja2", "docx", "rich"}


def test_fish_completes():
    script = "meetsum completion fish | source; complete -C 'meetsum render --format pdf,c'"
    assert shell("fish", "--no-config", "-c", script).stdout.split() == ["pdf,csv"]


def test_zsh_takes_the_script():
    script = 'autoload compinit; compinit -uD; eval "$(meetsum completion zsh)"; echo $_comps[meetsum]'
    assert shell("zsh", "-fc", script).stdout.strip() == "_meetsum_completion"
