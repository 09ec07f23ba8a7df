"""Real voices, from the command that adds them to the transcript that names them."""

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

import meetsum
from meetsum.errors import InputError, SettingsError
from meetsum.people import Store, Voiceprint
from meetsum_cli.people import people
from tests.standins.sealing import before_sealing

READERS = ("libri_1998", "libri_2033", "libri_3080")
SECONDS = 16


def run(*arguments, **options):
    return CliRunner().invoke(people, [*map(str, arguments)], catch_exceptions=False, **options)


def speakers(source, **settings):
    return [turn.speaker for turn in meetsum.transcribe(source, meetsum.Settings(**settings)).turns]


@pytest.fixture(scope="module")
def calls(data, tmp_path_factory):
    """Two calls with other words, each with captions that only number the speakers. The second is in reverse."""
    voices = [
        np.concatenate([soundfile.read(file)[0] for file in sorted((data / "audio/voices" / name).glob("*.flac"))])
        for name in READERS
    ]
    size, folders = SECONDS * 16_000, [tmp_path_factory.mktemp("call") for _ in range(2)]
    cues = (f"00:{n * SECONDS:02}.000 --> 00:{(n + 1) * SECONDS:02}.000\n<v Speaker {n + 1}>Yes.\n" for n in range(3))
    captions = "\n".join(["WEBVTT\n", *cues])
    sounds = [one[:size] for one in voices], [one[-size:] for one in voices[::-1]]
    for folder, sound in zip(folders, sounds, strict=True):
        soundfile.write(folder / "call.wav", np.concatenate(sound), 16_000)
        (folder / "call.vtt").write_text(captions, encoding="utf-8")
    return folders


def test_someone_added_is_named_in_a_later_call_until_they_are_forgotten(ring, calls, monkeypatch):
    stored = before_sealing(monkeypatch)
    first, later = calls
    assert run("add", "Ana Ruiz", first, "--speaker", "speaker 1").stdout.startswith("Remembered Ana Ruiz")
    run("add", "Bo", first / "call.wav", "--from", SECONDS, "--to", 2 * SECONDS)
    assert run("list").stdout.startswith("Ana Ruiz\t15 s from 1 recording\t")

    named = meetsum.transcribe(later)
    assert [(one.name, one.inferred) for one in named.participants] == [
        ("Speaker 1", False),
        ("Bo", True),
        ("Ana Ruiz", True),
    ]
    assert (named.signals, named.notes) == (("remembered voice",), ())
    assert speakers(later, names={"Speaker 3": "Cy", "Bo": "Di"}) == ["Speaker 1", "Di", "Cy"]
    assert speakers(later, people=False) == ["Speaker 1", "Speaker 2", "Speaker 3"]
    assert stored and all(b"Ruiz" not in content and len(content) < 1000 for content in stored)

    run("forget", "ana ruiz")
    assert speakers(later) == ["Speaker 1", "Bo", "Speaker 3"]
    assert run("forget", "--all").stdout == "Forgot everyone.\n"
    assert (run("list").stdout, ring.entries) == ("", {})


def test_an_unclear_request_stores_nothing(ring, calls, tmp_path):
    call = calls[0]
    soundfile.write(tmp_path / "silence.wav", np.zeros(16_000), 16_000)
    for error, says, arguments in [
        (SettingsError, "people speak. Say which with --speaker", ["Ana", call / "call.wav", "--to", 2 * SECONDS]),
        (SettingsError, "The speakers are Speaker 1, Speaker 2", ["Ana", call, "--speaker", "Speaker 9"]),
        (InputError, r"too little .*\(8 s\)", ["Ana", call, "--speaker", "Speaker 2", "--from", SECONDS + 8]),
        (InputError, r"too little .*\(0 s\)", ["Ana", tmp_path / "silence.wav"]),
        (InputError, "Give a sound or video file", ["Ana", call / "call.vtt"]),
        (SettingsError, "is a label", ["Speaker 1", call]),
    ]:
        with pytest.raises(error, match=says):
            run("add", *arguments)
    assert not Store().exists
    assert [run("forget", *given).exit_code for given in ([], ["Ana", "--all"])] == [2, 2]


def test_a_run_goes_on_with_one_note_if_the_store_is_locked_or_of_another_model(calls, monkeypatch):
    Store("long enough").add("Ana", Voiceprint("another model", 4, (1.0,)))
    (note,) = meetsum.transcribe(calls[0]).notes
    assert "store is locked" in note and str(Store().folder) not in note
    monkeypatch.setenv("MEETSUM_PASSPHRASE", "long enough")
    (note,) = meetsum.transcribe(calls[0]).notes
    assert "another voice model" in note and "Ana" not in note


def test_without_a_store_no_voice_model_is_sought(calls, monkeypatch):
    monkeypatch.delattr("meetsum.people.Listener")
    assert speakers(calls[0]) == ["Speaker 1", "Speaker 2", "Speaker 3"]
    assert not Store().folder.exists()
