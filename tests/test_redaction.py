"""Redaction from end to end, on the sample's opening, in which Helen, Marcus and Nina greet one another."""

import json
import re
import signal
import stat
import subprocess
import sys
import zipfile
from dataclasses import replace

import av
import numpy as np
import pytest
from click.testing import CliRunner

import meetsum
from meetsum import Redaction, Settings, Span, media
from meetsum.cut import Cut
from meetsum.errors import InputError, MeetsumError, OutputError, SettingsError
from meetsum.pipeline import checking
from meetsum.pipeline.hiding import digest_of
from meetsum.pipeline.source import opened
from meetsum.plan import Person
from meetsum.privacy.plan_file import read_plan
from meetsum.privacy.voices import Timeline
from meetsum_cli import cli

NAMES = re.compile(rb"(?i)helen|marcus|nina")
LENGTH_S = 15


@pytest.fixture(scope="module")
def call(sample, tmp_path_factory):
    """Its file name, comment and chapter name people too."""
    path = tmp_path_factory.mktemp("in") / "helen_marcus.mp4"
    source, chapter = sample / "library.mp4", meetsum.meeting.Chapter(0, 5, "Helen speaks")
    with media.load_audio(source) as audio:
        parts = {"picture": source, "sound": audio, "chapters": [chapter], "comment": "By Nina"}
        media.write_recording(path, media.Programme(cut=Cut((Span(0, LENGTH_S),)), **parts))
    return path


@pytest.fixture(scope="module")
def sound(call):
    """Without the name tags, Helen and Nina are known only by what is said. Marcus speaks second."""
    with media.load_audio(call) as audio:
        media.write_recording(path := call.with_name("call.wav"), media.Programme(cut=Cut((Span(0, 15),)), sound=audio))
    return path


@pytest.fixture
def notes(tmp_path):
    path = tmp_path / "interview_precious_okafor.vtt"
    cues = ["00:00.000 --> 00:02.000\n<v Ana Ruiz>Hello from Lisbon.", "00:03.000 --> 00:05.000\n<v Bo Lind>Hello."]
    path.write_text("\n\n".join(["WEBVTT", *cues]), encoding="utf-8")
    return path


@pytest.fixture(autouse=True)
def shared_cache(private_cache, call, monkeypatch):
    monkeypatch.setenv("MEETSUM_CACHE", str(call.parent / ".cache"))


def settings(**hidden):
    return Settings(asr="tiny", language="en", speakers=3, redact=Redaction(**hidden))


def loudness(path, start, end):
    with media.load_audio(path) as audio:
        return float(audio.read(Span(start, end)).std())


def text_in(path):
    """A short name may turn up by chance among compressed pixels, so of a recording only its tags count."""
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    if path.suffix == ".mp4":
        return path.read_bytes().partition(b"mdat")[0]
    return b"" if path.suffix == ".jpg" else path.read_bytes()


def test_the_copy_keeps_its_frames_and_loses_names_and_other_streams(call, tmp_path):
    written = meetsum.redact(call, tmp_path / "shared.mp4", settings())
    assert [path.name for path in written.paths] == ["shared.mp4", "shared.vtt", "shared.report.md", "shared.sheet.jpg"]
    assert NAMES.search(text_in(call))
    assert not [path.name for path in tmp_path.iterdir() if NAMES.search(text_in(path))]
    with av.open(str(written.paths[0])) as file:
        assert [stream.type for stream in file.streams] == ["video", "audio"] and not file.chapters()
        assert "synthetic" in file.metadata["comment"]
    before, after = ([time for time, _ in media.every_picture(p, [Span(0, 99)])] for p in (call, written.paths[0]))
    assert after == pytest.approx(before, abs=0.001)
    captions = written.paths[1].read_text(encoding="utf-8")
    assert "[synthetic voices]" in captions and "Person B: " in captions
    assert loudness(written.paths[0], 2, 6) > 0.01
    report = written.paths[2].read_text(encoding="utf-8")
    assert "hidden voices at" not in report and "Synthetic voices: " in report and "whisper" in report


def test_a_plan_spares_one_person_and_silences_a_span(call, tmp_path):
    plan = tmp_path / "study.toml"
    meetsum.plan_redaction(call, plan, settings(keep=["Helen"]))
    text = plan.read_text(encoding="utf-8")
    assert 'name = "Marcus"' in text
    plan.write_text(text.replace("spans = []", 'spans = [{ from = "0:00", to = "0:02" }]'), encoding="utf-8")
    target = tmp_path / "out" / "shared.wav"
    meetsum.redact(call, target, settings(plan=plan, voices="mute", key=tmp_path / "key.json"))
    assert loudness(target, 3.8, 5.5) > 0.01  # Helen
    assert loudness(target, 0, 2) == loudness(target, 8.8, LENGTH_S - 0.1) == 0
    assert set(json.loads((tmp_path / "key.json").read_text(encoding="utf-8")).values()) == {"Marcus", "Nina"}
    assert not (tmp_path / "key.json").stat().st_mode & (stat.S_IRGRP | stat.S_IROTH)


def test_a_voice_that_slips_through_is_found_and_silenced(call, tmp_path, monkeypatch):
    def leaky(sound, silences):
        return real(original, silences | [Span(0, 2.5), Span(6, 99)])

    real = checking.Silenced
    with media.load_audio(call) as original:
        monkeypatch.setattr(checking, "Silenced", leaky)
        written = meetsum.redact(call, tmp_path / "shared.wav", settings(voices="mute"))
    assert loudness(written.paths[0], 3, 5.5) == 0
    assert "hidden voices at 0:0" in written.paths[-1].read_text(encoding="utf-8")


def test_a_redacted_skim_plays_what_is_kept_and_has_no_note_on_the_minutes(sound, tmp_path):
    german = replace(settings(voices="mute"), language="de")  # so that no writer is needed
    written = meetsum.skim(sound, tmp_path / "skim.wav", "1m", replace(german, omit=(Span(0, 5),)))
    with media.load_audio(written.paths[0]) as audio:
        assert audio.duration == pytest.approx(LENGTH_S - 5, abs=0.05)
    assert "minutes" not in str(written.notes) and "all of it is played" in str(written.notes)


def test_silencing_is_exact_to_the_sample(call):
    with media.load_audio(call) as audio:
        samples = checking.Silenced(audio, Timeline([Span(3.25, 3.5)])).read(Span(3, 4))
        assert not samples[4000:8000].any()
        assert np.array_equal(samples[8000:], audio.read(Span(3.5, 4)))


@pytest.mark.parametrize("step", ["checking.media.write_recording", "sound_check.check_sound", "redaction.write_files"])
def test_a_failure_at_any_step_leaves_no_file(call, tmp_path, monkeypatch, step):
    def fail(*_):
        raise OutputError("The disk is full.")

    monkeypatch.setattr(f"meetsum.pipeline.{step}", fail)
    with pytest.raises(OutputError, match="disk is full"):
        meetsum.redact(call, tmp_path / "out" / "shared.m4a", settings(voices="mute", key=tmp_path / "key.json"))
    assert not list(tmp_path.iterdir())


def test_a_silent_video_is_covered_and_can_be_cut(sample, tmp_path):
    media.write_recording(
        silent := tmp_path / "in.mp4", media.Programme(cut=Cut((Span(0, 2),)), picture=sample / "library.mp4")
    )
    written = meetsum.redact(silent, tmp_path / "out.mp4", Settings(start=1))
    assert media.length_of_picture(written.paths[0]) == pytest.approx(1, abs=0.07)
    (_, before), (_, after) = (
        next(media.every_picture(p, [Span(t, 9)])) for p, t in ((silent, 1), (written.paths[0], 0))
    )
    face = slice(260, 330), slice(610, 670)
    assert before[face].std(axis=(0, 1)).min() > 10 and after[face].std(axis=(0, 1)).max() < 2


def test_a_transcript_s_minutes_name_nobody_in_any_file(tmp_path, monkeypatch):
    lines = [
        "Helen Okoro: Marcus, will you send the survey to Nina by Friday?",
        "Marcus Webb: Yes, I'll send it to Nina.",
    ]
    (source := tmp_path / "helen-okoro.txt").write_text("\n".join(lines), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(cli, ["summarize", source.name, "--redact", "--format", "all"], catch_exceptions=False)
    [folder] = tmp_path.glob("redacted-*-minutes")
    assert done.exit_code == 0 and "Person B" in (folder / "minutes.md").read_text(encoding="utf-8")
    assert not [
        path.name for path in folder.iterdir() if re.search(rb"(?i)helen|okoro|marcus|webb|\bnina", text_in(path))
    ]


@pytest.mark.parametrize(
    ("target", "hidden", "error", "words"),
    [
        ("out.avi", {}, SettingsError, "ends in .mp4"),
        (None, {}, OutputError, "input would be overwritten"),
        ("out.mp4", {"plan": "missing.toml"}, InputError, "missing.toml"),
        ("out.mp4", {"key": __file__}, OutputError, "another meeting's key"),
        ("out.m4a", {"keep": ["Zebedee"]}, SettingsError, "Zebedee"),
    ],
)
def test_bad_requests_are_refused_in_one_line(call, tmp_path, target, hidden, error, words):
    with pytest.raises(error, match=words) as caught:
        meetsum.redact(call, tmp_path / target if target else call, settings(**hidden))
    assert "\n" not in str(caught.value) and not list(tmp_path.iterdir())


def test_what_only_seems_to_hide_is_refused(call):
    with pytest.raises(MeetsumError, match="can still be recognised"):
        Redaction(voices="pitch")
    with pytest.raises(SettingsError, match="--term does nothing without --redact"):
        CliRunner().invoke(cli, ["transcribe", str(call), "--term", "Orion"], catch_exceptions=False)


def run(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)


def test_a_label_means_one_voice_whichever_part_is_cut(sample, tmp_path):
    with media.load_audio(sample / "library.mp4") as audio:  # to the end of the third speaker's turn
        media.write_recording(sound := tmp_path / "in.wav", media.Programme(cut=Cut((Span(0, 18.4),)), sound=audio))
    muted = settings(voices="mute")
    whole = meetsum.transcribe(sound, replace(muted, redact=None))
    later = whole.turns[-1]
    assert later.speaker != whole.turns[0].speaker
    cut = replace(settings(voices="mute", keep=["Ana"]), start=later.start - 0.1, names={"Speaker 1": "Ana"})
    with pytest.raises(SettingsError, match="nobody here has this name"):  # she speaks only before the cut
        meetsum.redact(sound, tmp_path / "a.wav", cut)
    number = [person.name for person in whole.participants].index(later.speaker) + 1
    written = meetsum.redact(sound, tmp_path / "a.wav", replace(cut, names={f"Speaker {number}": "Ana"}))
    assert loudness(written.paths[0], 0.3, later.duration) > 0.01
    captions = written.paths[1].read_text(encoding="utf-8")
    assert "Ana: " in captions and "morning" in whole.turns[0].text and "morning" not in captions


def test_what_is_left_out_is_heard_but_reaches_neither_the_result_nor_the_cache(sound, tmp_path, monkeypatch):
    monkeypatch.setenv("MEETSUM_CACHE", str(tmp_path))
    meeting = meetsum.transcribe(sound, replace(settings(), omit=(Span(0, 8),)))
    assert min(turn.start for turn in meeting.turns) >= 8 and not list(tmp_path.iterdir())


def test_a_plan_that_names_speakers_is_refused_if_the_voices_are_told_apart_otherwise(sound, tmp_path):
    plan = tmp_path / "study.toml"
    meetsum.plan_redaction(sound, plan, replace(settings(keep=["Ana"]), names={"Speaker 1": "Ana"}))
    assert meetsum.transcribe(sound, settings(plan=plan)).turns[0].speaker == "Ana"
    with pytest.raises(SettingsError, match="is no longer its"):
        meetsum.transcribe(sound, replace(settings(plan=plan), speakers=1))


def test_no_voice_is_spared_on_an_inferred_name_until_it_is_confirmed(sound, tmp_path):
    name = next(
        one.name for one in meetsum.transcribe(sound, replace(settings(), redact=None)).participants if one.inferred
    )
    for asked in ({"keep": [name]}, {"only": [name]}):
        written = meetsum.redact(sound, tmp_path / "a.wav", settings(voices="mute", **asked))
        assert loudness(written.paths[0], 0, LENGTH_S) == 0
        assert f'--name "{name}={name}"' in " ".join(written.notes)
        report = written.paths[-1].read_text(encoding="utf-8")
        assert name not in report and "no model listened" in report and "bleeped" not in report
        assert "keep" not in asked or "all voices are hidden" in report
    confirmed = replace(settings(voices="mute", keep=[name]), names={name: name})
    assert loudness(meetsum.redact(sound, tmp_path / "a.wav", confirmed).paths[0], 0, LENGTH_S) > 0.01


def test_a_word_hidden_in_the_captions_is_gone_from_a_spared_voice(sound, tmp_path):
    kept = replace(settings(voices="mute", keep=["Ana"]), names={"Speaker 1": "Ana"})
    first = meetsum.transcribe(sound, replace(kept, redact=None)).turns[0]
    word = next(word for word in first.words if "morning" in word.text)
    captions = meetsum.redact(sound, tmp_path / "a.wav", replace(kept, redact=Redaction(voices="mute"))).paths[1]
    text = captions.read_text(encoding="utf-8")
    captions.write_text(text.replace("morning", "[removed]", 1), encoding="utf-8")
    again = replace(kept, redact=replace(kept.redact, transcript=captions))
    with pytest.raises(OutputError, match="Give -o a new file name"):
        meetsum.redact(sound, tmp_path / "a.wav", again)
    written = meetsum.redact(sound, tmp_path / "b.wav", again)
    result = written.paths[1].read_text(encoding="utf-8")
    assert result.count("[removed]") == 1 and result.count("morning") == text.count("morning") - 1
    with media.load_audio(sound) as before, media.load_audio(written.paths[0]) as after:
        assert abs(before.read(word) @ after.read(word)) < 0.05 * (before.read(word) @ before.read(word))


def test_a_platform_s_turn_of_a_hidden_person_is_neither_heard_nor_given_a_real_name(sound, tmp_path):
    (export := tmp_path / "export").mkdir()
    (export / "call.wav").write_bytes(sound.read_bytes())
    cues = ["00:00.000 --> 00:08.000\n<v Ana Ruiz>Good morning.", "00:04.000 --> 00:05.500\n<v Bo Lind>Quite so."]
    (export / "call.vtt").write_text("\n\n".join(["WEBVTT", *cues]), encoding="utf-8")
    asked = replace(settings(voices="mute", only=["Bo Lind"]), speakers=1)
    written = meetsum.redact(export, tmp_path / "out" / "a.wav", asked)
    assert loudness(written.paths[0], 4, 5.5) == 0 and loudness(written.paths[0], 1, 3.5) > 0.01
    assert "<v Unknown speaker>" in written.paths[1].read_text(encoding="utf-8")
    turns = meetsum.transcribe(export, replace(asked, retranscribe=True)).turns
    assert [turn.speaker for turn in turns[:3]] == ["Ana Ruiz", None, "Ana Ruiz"]


def test_a_recording_without_speech_says_why_its_copy_is_silent(encode, tmp_path):
    source = encode(tmp_path / "hum.wav", 0.1 * np.sin(np.arange(32_000) / 9)[None])
    assert "No speech was found" in meetsum.redact(source, tmp_path / "a.wav", settings()).notes[0]


def test_a_plan_holds_all_that_was_asked(notes, tmp_path):
    plan = tmp_path / "study.toml"
    run("redact", notes, "--plan", "-o", plan, "--keep", "Ana")
    run("redact", notes, "--plan", "-o", plan, "--only", "Ana", "--omit", "2.5s-1:05", "--places", "--voices", "mute")
    with opened(notes) as source:
        read = read_plan(plan, digest_of(source))
    assert read.people[:2] == (Person("Ana Ruiz", "Person A"), Person("Bo Lind", "Person B", hide=False))
    assert (read.spans, read.places, read.organisations, read.mute) == ((Span(2.5, 65),), True, False, True)
    applied = meetsum.transcribe(notes, Settings(redact=Redaction(plan=plan)))
    assert [(turn.speaker, turn.text) for turn in applied.turns] == [("Person A", "Hello from Place A.")]
    for option, value in ("--key", tmp_path / "key.json"), ("--transcript", notes), ("--keep", "Speaker 1"):
        with pytest.raises(SettingsError, match="a plan"):
            run("redact", notes, "--plan", "-o", plan, option, value)


def test_a_file_s_name_is_no_title_but_a_given_one_is(notes):
    titles = [meetsum.transcribe(notes, Settings(title=title, redact=Redaction())).title for title in (None, "Budget")]
    assert titles == ["Meeting", "Budget"]


def test_a_file_s_name_does_not_come_back_through_its_json(notes, tmp_path):
    stored = meetsum.transcribe_into(notes, tmp_path / "first").paths[0]
    assert meetsum.transcribe(stored, Settings(redact=Redaction())).title == "Meeting"


@pytest.mark.parametrize("command", ["transcribe", "summarize"])
def test_the_key_is_written_only_with_the_files_and_never_among_them(notes, tmp_path, monkeypatch, command):
    def fail(*_, **__):
        raise OutputError("The disk is full.")

    out, key = tmp_path / "out", tmp_path / "key.json"
    with pytest.raises(OutputError, match="shared with what it undoes"):
        run(command, notes, "-o", out, "--redact", "--key", out / "key.json")
    with monkeypatch.context() as patch, pytest.raises(OutputError, match="disk is full"):
        patch.setattr("meetsum.render.write_files", fail)
        run(command, notes, "-o", out, "--redact", "--key", key)
    assert list(tmp_path.iterdir()) == [notes]
    meetsum.transcribe(notes, Settings(redact=Redaction(key=key)))
    assert json.loads(key.read_text(encoding="utf-8"))["Person B"] == "Bo Lind"


@pytest.mark.parametrize(
    "line", ['name = {"Bo Lind" = "Ana"}', 'camera = {Ana = "a.mp4"}', "speakers = 1", 'transcript = "a"']
)
def test_a_config_that_merely_lies_here_does_not_decide_who_is_spared(notes, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meetsum.toml").write_text(line, encoding="utf-8")
    with pytest.raises(SettingsError, match=r"pass --config meetsum\.toml"):
        run("transcribe", notes, "--redact", "--keep", "Ana")
    if line.startswith("name"):
        assert run("transcribe", notes, "--redact").exit_code == 0
        assert run("transcribe", notes, "--redact", "--keep", "Ana", "--config", "meetsum.toml").exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="there a process is ended without being told")
def test_being_told_to_end_leaves_no_unchecked_copy(sample, tmp_path):
    silent, out = tmp_path / "in.mp4", tmp_path / "out"
    media.write_recording(silent, media.Programme(cut=Cut((Span(0, 1),)), picture=sample / "library.mp4"))
    out.mkdir()
    command = [sys.executable, "-m", "meetsum_cli", "redact", silent, "-o", out / "a.mp4", "--no-focus"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if "Finding faces" in line)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 130
    assert not list(out.iterdir())
