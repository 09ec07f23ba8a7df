import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def meetsum(tmp_path_factory):
    """Install the example beside the environment, and return what runs the command with it."""
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(DOCS / "example-plugin", folder / "source")  # pip builds in place
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", folder / "site", source], check=True)

    def run(*arguments):
        command = [sys.executable, "-m", "meetsum_cli", *arguments]
        environment = os.environ | {"PYTHONPATH": str(folder / "site")}
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    return run


def test_an_installed_plugin_adds_a_command_and_reads_its_format(meetsum, tmp_path):
    export = tmp_path / "call.parrot"
    export.write_text(meetsum("parrot").stdout, encoding="utf-8")
    result = meetsum("transcribe", export, "-o", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    transcript = json.loads((tmp_path / "out" / "transcript.json").read_bytes())
    assert transcript["title"] == "Launch"
    assert [(turn["start"], turn["speaker"], turn["text"]) for turn in transcript["turns"]] == [
        (0, "Ana", "Shall we ship on Friday?"),
        (4, "Ben", "Yes, I will tell the shop."),
    ]


def test_its_error_reaches_the_user(meetsum, tmp_path):
    export = tmp_path / "call.parrot"
    export.write_text("PARROT Launch\nsoon|4|Ana|Hello\n", encoding="utf-8")
    result = meetsum("transcribe", export, "-o", tmp_path / "out")
    assert result.returncode == 1
    assert "call.parrot: A line is not start|end|name|words." in result.stderr


@pytest.mark.parametrize("name", ["pyproject.toml", "meetsum_parrot.py"])
def test_the_page_shows_the_example_as_it_is(name):
    example = (DOCS / "example-plugin" / name).read_text(encoding="utf-8")
    assert example in (DOCS / "plugins.md").read_text(encoding="utf-8")
