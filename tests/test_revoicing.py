"""Two real voices take turns; the words are their true ones, evenly spread."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from meetsum import Settings, speech
from meetsum.cut import Cut
from meetsum.errors import InputError
from meetsum.evaluation import word_errors
from meetsum.media import Programme, load_audio, write_recording
from meetsum.meeting import Meeting, Span, Speech, Turn
from meetsum.pipeline.job import Job
from meetsum.pipeline.revoicing import corrected, revoiced
from meetsum.pipeline.sound_check import check_sound
from meetsum.privacy.voices import Timeline, mixing
from meetsum.privacy.voices.words import spread
from meetsum.progress import ignore
from meetsum.settings import Redaction


def job(**redaction):
    return Job(Settings(redact=Redaction(**redaction)), ignore)


def everyone(_):
    return True


def only_bo(speaker):
    return speaker != "Ana"


@pytest.fixture(scope="module")
def talk(data, tmp_path_factory):
    sounds, turns, start = [], [], 0.0
    for speaker, name in [("Ana", "1998-15444-0001"), ("Bo", "2033-164914-0003"), ("Bo", "2033-164914-0001")]:
        folder = data / "audio" / "voices" / f"libri_{name.partition('-')[0]}"
        text = dict(line.split("\t") for line in (folder / "transcripts.tsv").read_text("utf-8").splitlines())[name]
        sounds += [soundfile.read(folder / f"{name}.flac")[0], np.random.default_rng(0).normal(0, 0.002, 32_000)]
        span = Span(start + 0.4, start + len(sounds[-2]) / 16_000 - 0.4)
        words = tuple(spread([f" {word}" for word in text.split()], span))
        turns.append(Turn(span.start, span.end, name, speaker, text, words))
        start = sum(map(len, sounds)) / 16_000
    path = tmp_path_factory.mktemp("talk") / "talk.wav"
    soundfile.write(path, np.concatenate(sounds), 16_000)
    heard = tuple(Speech(turn.start, turn.end, turn.speaker) for turn in turns)
    with load_audio(path) as audio:
        yield audio, Meeting(title="", duration=start, language="en", turns=tuple(turns), speech=heard)


def voiced(talk, hides, job, **changes):
    audio, meeting = talk[0], replace(talk[1], **changes)
    return revoiced(audio, meeting, meeting, hides, [], [], Cut((Span(0, audio.duration),)), job)


@pytest.fixture(scope="module")
def synthetic(talk):
    with voiced(talk, everyone, job()) as voicing:
        yield voicing


def checked(sound, talk, hides, path, cut=None, leaks=lambda _: [], laid=None, within=None):
    cut = cut or Cut((Span(0, sound.duration),))
    write_recording(path, Programme(cut=cut, sound=sound))
    with mixing(sound.duration) as silence:
        return check_sound(path, cut, talk[0], laid or silence, talk[1], hides, leaks, job(), within)


def test_the_same_words_are_spoken_at_the_same_times_with_silence_between(talk, synthetic):
    turns = talk[1].turns
    words = speech.recognise(synthetic.sound, turns[:1], Settings(asr="tiny", language="en")).words
    assert word_errors(turns[0].text, "".join(word.text for word in words))["wer"] < 0.25
    for turn in turns:
        assert synthetic.sound.read(Span(turn.start, turn.start + 1)).std() > 0.02
        assert not synthetic.sound.read(Span(turn.end + 1.8, turn.end + 2.4)).any()
    assert synthetic.is_synthetic
    assert "synthetic" in synthetic.notes[0]


def test_the_check_passes_synthetic_voices_and_finds_a_spoken_name(talk, synthetic, tmp_path):
    def leaks(text):
        return [(at, at + 3) for at in [text.lower().find("the")] if at >= 0]

    found = checked(synthetic.sound, talk, everyone, tmp_path / "out.m4a", leaks=leaks, laid=synthetic.synthetic)
    assert found.voices == ()
    assert [name.duration < 2 for name in found.names] == [True]


def test_the_check_finds_half_a_second_of_a_real_voice_under_a_synthetic_one(talk, synthetic, tmp_path):
    audio, meeting = talk
    leak = Span(meeting.turns[1].start + 2, meeting.turns[1].start + 2.5)
    with mixing(audio.duration) as mix:
        mix.add(0, synthetic.sound.read(Span(0, audio.duration)))
        mix.add(leak.start, audio.read(leak))
        found = checked(
            mix, talk, everyone, tmp_path / "out.m4a", Cut((Span(2, 4), Span(7, 14))), laid=synthetic.synthetic
        )
    assert Timeline(found.voices).share_of(leak) == 1
    assert sum(span.duration for span in found.voices) < 3


def test_a_second_check_listens_only_where_it_is_told_to(talk, tmp_path):
    turn = talk[1].turns[1]
    found = checked(talk[0], talk, everyone, tmp_path / "out.wav", within=Timeline([turn]))
    assert Timeline(found.voices).share_of(turn) > 0.8
    assert all(turn.start - 0.3 < span.start and span.end < turn.end + 0.3 for span in found.voices)


def test_new_voices_that_agree_with_a_synthetic_source_are_no_leak_but_its_samples_are(talk, synthetic, tmp_path):
    """This source holds the very voices that are laid, and so agrees with them far more than any real one does."""
    audio, meeting = talk
    whole, leak = Span(0, audio.duration), Span(meeting.turns[1].start + 2, meeting.turns[1].start + 3)
    with mixing(audio.duration) as source, mixing(audio.duration) as mix:
        source.add(0, audio.read(whole) + 0.4 * synthetic.sound.read(whole))
        mix.add(0, synthetic.sound.read(whole))
        mix.add(leak.start, source.read(leak))
        cut = Cut((Span(2, 4), Span(leak.start - 1, leak.end + 1)))
        found = checked(mix, (source, meeting), everyone, tmp_path / "out.m4a", cut, laid=synthetic.synthetic)
    assert Timeline(found.voices).share_of(leak) > 0.9
    assert Timeline(found.voices).share_of(Span(2, 4)) == 0


def test_the_check_knows_a_hidden_voice_that_was_taken_for_a_spared_one(talk, tmp_path):
    audio, meeting = talk
    ana, bo, mistaken = meeting.turns
    turns = (ana, bo, replace(mistaken, speaker="Ana", end=mistaken.start + 3, words=()))
    with voiced(talk, only_bo, job(voices="mute"), turns=turns, speech=()) as voicing:
        found = checked(voicing.sound, (audio, replace(meeting, turns=turns, speech=())), only_bo, tmp_path / "a.wav")
    assert Timeline(found.voices).share_of(turns[2]) > 0.5
    assert Timeline(found.voices).share_of(ana) == 0


def test_muting_leaves_only_the_spared_voice_as_it_was(talk):
    audio, (ana, *_) = talk[0], talk[1].turns
    with voiced(talk, only_bo, job(voices="mute")) as voicing:
        assert np.array_equal(voicing.sound.read(ana), audio.read(ana))
        assert not voicing.sound.read(Span(ana.end + 0.2, audio.duration)).any()
        assert (voicing.is_synthetic, voicing.captions) == (False, talk[1].turns)


def test_a_voice_that_the_transcript_missed_is_cut_from_a_spared_turn(talk):
    audio, meeting = talk
    with mixing(audio.duration) as both:
        both.add(0, audio.read(Span(0, audio.duration)))
        both.add(2, audio.read(Span(meeting.turns[2].start + 2, meeting.turns[2].start + 3.5)))
        with voiced((both, meeting), only_bo, job(voices="mute")) as voicing:
            assert not voicing.sound.read(Span(2.1, 3.4)).any()
            assert voicing.captions == meeting.turns


@pytest.mark.parametrize(("language", "installed", "note"), [("haw", True, "no synthetic"), ("en", False, "[voices]")])
def test_without_a_voice_it_mutes_and_says_so(talk, monkeypatch, tmp_path, language, installed, note):
    monkeypatch.setattr("meetsum.engines.piper.is_installed", lambda: installed)
    with voiced(talk, everyone, job(), language=language) as voicing:
        assert note in voicing.notes[0]
        assert not voicing.sound.read(Span(0, voicing.sound.duration)).any()
        assert checked(voicing.sound, talk, everyone, tmp_path / "a.m4a").voices == ()


def test_corrections_are_read_from_a_file_and_a_wrong_file_is_named(talk, tmp_path, sample):
    meeting, path = talk[1], tmp_path / "fixed.txt"
    path.write_text("".join(f"{turn.speaker}: {turn.text} indeed\n" for turn in meeting.turns), encoding="utf-8")
    assert [turn.text for turn in corrected(meeting, job(transcript=path)).meeting.turns] == [
        f"{turn.text} indeed" for turn in meeting.turns
    ]
    path.write_text("Cy: Another meeting altogether.\n", encoding="utf-8")
    for wrong in (path, tmp_path / "absent.vtt", sample / "library.m4a"):
        with pytest.raises(InputError, match=rf"{wrong.name}: [^\n]+$"):
            corrected(meeting, job(transcript=wrong))
