"""How much a meetsum.toml in the current folder may decide."""

import pytest
from click.testing import CliRunner

from meetsum.errors import SettingsError
from meetsum.jobs import Library
from meetsum.settings import Settings
from meetsum_cli import cli


@pytest.fixture(autouse=True)
def stray_file(tmp_path, monkeypatch):
    (tmp_path / "meetsum.toml").write_text('asr = "medium"\nout = "theirs"\n', encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "recogniser"),
    [
        ("", "medium"),
        ("--preset fast", "base"),
        ("--preset fast --asr tiny", "tiny"),
        ("--asr tiny --preset fast", "tiny"),
    ],
)
def test_what_is_typed_chooses_the_recogniser(typed, recogniser):
    given = cli.commands["transcribe"].make_context("transcribe", ["a.mp4", *typed.split()]).params
    assert Settings(preset=given["preset"] or Settings.preset, asr=given["asr"]).recogniser == recogniser


def test_a_file_that_was_not_named_cannot_choose_the_library_to_erase_from(monkeypatch):
    opened = []
    monkeypatch.setattr(Library, "__init__", lambda self, folder: opened.append(folder.name))
    monkeypatch.setattr(Library, "find", lambda self, names: [])
    monkeypatch.setattr(Library, "erase", lambda self, keys: [])
    with pytest.raises(SettingsError, match="its 'out' would choose the library"):
        CliRunner().invoke(cli, ["erase", "5c1f"], catch_exceptions=False)
    for typed in (["-o", "mine"], ["--config", "meetsum.toml"]):
        CliRunner().invoke(cli, ["erase", "5c1f", *typed], catch_exceptions=False)
    assert opened == ["mine", "theirs"]
