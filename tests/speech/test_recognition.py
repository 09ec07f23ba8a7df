"""From a file to turns, with Whisper's smallest model."""

import numpy as np
import pytest

import meetsum
from meetsum import Settings, Span
from meetsum.engines.whisper.model import Whisper
from meetsum.errors import InputError, SettingsError
from meetsum.evaluation import read_stm, speaker_word_errors, word_errors
from meetsum.media import load_audio


def hear(path, **settings):
    return meetsum.transcribe(path, Settings(asr="tiny", **settings))


def text(meeting):
    return " ".join(turn.text for turn in meeting.turns)


def sound_of(path, seconds):
    with load_audio(path) as audio:
        return np.resize(audio.read(Span(0, min(seconds, audio.duration))), (1, seconds * 16_000))


def test_the_sample_is_heard_on_any_processor(sample, arithmetic):
    path, truth = sample / "library.m4a", read_stm(sample / "library.stm")
    meeting = hear(path, cache=False)
    assert meeting.language == "en"
    assert speaker_word_errors(truth, meeting.turns)["cpwer"] < 0.2
    heard = [word for turn in meeting.turns for word in turn.words]
    assert np.mean([any(t.start - 0.3 <= w.start and w.end <= t.end + 0.3 for t in truth) for w in heard]) > 0.9


def test_mp3_gives_the_turns_that_wav_gives(tmp_path, encode, sample_sound):
    wav = hear(encode(tmp_path / "a.wav", sample_sound))
    mp3 = hear(encode(tmp_path / "a.mp3", sample_sound, codec="libmp3lame", rate=44_100))
    assert len(mp3.participants) == len(wav.participants) == 3
    assert [turn.end for turn in mp3.turns] == pytest.approx([turn.end for turn in wav.turns], abs=0.5)
    assert word_errors(text(wav), text(mp3))["wer"] < 0.1


@pytest.mark.parametrize("tail", [None, "music/vibe_ace.ogg", "noise/city.ogg"])
def test_nothing_is_invented_after_the_speech_ends(request, tmp_path, encode, sample_sound, tail):
    after = sound_of(request.getfixturevalue("data") / "audio" / tail, 60) if tail else np.zeros((1, 600 * 16_000))
    meeting = hear(encode(tmp_path / "a.wav", np.hstack([sample_sound[:1, : 15 * 16_000], after])))
    assert 10 < meeting.turns[-1].end < 16


@pytest.mark.parametrize(
    "name", ["music/brahms", "music/vibe_ace", "noise/city", "noise/coffee-shop", "noise/train", "noise/wind"]
)
def test_music_and_noise_hold_no_speech(data, name):
    with pytest.raises(InputError, match="no speech was found"):
        hear(data / "audio" / f"{name}.ogg")


@pytest.mark.parametrize("level", [0, 1e-4, 1e-2])
def test_silence_and_hiss_hold_no_speech(tmp_path, encode, level):
    hiss = level * np.random.default_rng(0).standard_normal((1, 20 * 16_000))
    with pytest.raises(InputError, match=r"a\.wav: no speech was found"):
        hear(encode(tmp_path / "a.wav", hiss))


def test_a_near_silent_track_adds_no_turn(tmp_path, encode, sample_sound):
    hiss = 1e-3 * np.random.default_rng(0).standard_normal((1, 120 * 16_000))
    meeting = hear(encode(tmp_path / "a.mkv", sample_sound, hiss))
    assert len(meeting.participants) == 3
    assert meeting.turns[-1].end < 46


def test_a_very_quiet_recording_is_heard(tmp_path, encode, sample_sound):
    quiet, loud = (hear(encode(tmp_path / "a.wav", sample_sound * gain)) for gain in (0.02, 1))
    assert word_errors(text(loud), text(quiet))["wer"] < 0.15


@pytest.mark.parametrize("language", ["de", "es", "fr", "ja"])
def test_the_language_is_detected(data, language):
    meeting = hear(data / "audio" / "speech" / f"{language}.flac")
    assert meeting.language == language
    assert " " not in text(meeting) or language != "ja"


def test_an_unknown_language_is_refused(sample):
    with pytest.raises(SettingsError, match="--language xx"):
        hear(sample / "library.m4a", language="xx", end=10)


def test_vocabulary_sets_the_spelling(sample):
    assert "Markus" not in text(hear(sample / "library.m4a", end=45))
    assert "Markus" in text(hear(sample / "library.m4a", end=45, vocabulary=("Markus",)))


def test_a_long_vocabulary_costs_no_speech(data):
    firsts, lasts = "Priya Dmitri Ana Kwame Mei Lars Noor Tomas Ines Yuki", "Raman Petrov Okonkwo Lindqvist Haddad Sato"
    names = tuple(f"{first} {last}" for last in lasts.split() for first in firsts.split())
    clip = data / "audio" / "meetings" / "ES2002a_0600_120s.flac"
    said = " ".join(turn.text for turn in read_stm(clip.with_suffix(".stm")))
    assert word_errors(said, text(hear(clip, vocabulary=names)))["wer"] < 0.4


def test_a_window_with_more_tokens_than_the_decoder_has_is_heard_in_parts(sample, monkeypatch):
    whole = hear(sample / "library.m4a", end=30, cache=False)
    sizes, encode = [], Whisper.encode
    monkeypatch.setattr(Whisper, "encode", lambda model, samples: sizes.append(len(samples)) or encode(model, samples))
    monkeypatch.setattr("meetsum.speech.recognition.MAX_TOKENS", 70)
    assert word_errors(text(whole), text(hear(sample / "library.m4a", end=30, cache=False)))["wer"] < 0.1
    assert len(sizes) >= 3
