"""A transcript, a recording and a chat of one meeting, together."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

import meetsum
from benchmarks.exports import NUMBER, zoom_folder
from benchmarks.simulate import Placed, Utterance
from meetsum import Settings
from meetsum.evaluation import read_rttm, read_stm

QUICK = Settings(asr="tiny", cache=False)
SAID = "WEBVTT\n\n1\n00:00:01.000 --> 00:00:06.000\nAna Ruiz: Right, the open day. We still need banners.\n"


@pytest.fixture
def folder(tmp_path, sample, sample_sound, encode):
    encode(tmp_path / "call.wav", sample_sound)

    def with_transcript(is_named):
        cues = [
            f"00:{turn.start:06.3f} --> 00:{turn.end:06.3f}\n{f'<v {turn.speaker} Lee>' * is_named}Platform's words.\n"
            for turn in read_stm(sample / "library.stm")
            if turn.end < 45
        ]
        (tmp_path / "call.vtt").write_text("WEBVTT\n\n" + "\n".join(cues), encoding="utf-8")
        return tmp_path

    return with_transcript


def test_words_and_names_come_from_the_transcript_and_the_page_plays_the_recording(folder):
    meeting = meetsum.transcribe(source := folder(True), QUICK)
    assert {turn.text for turn in meeting.turns} == {"Platform's words."}
    page = meetsum.save(meetsum.Minutes(**vars(meeting)), source / "out", source)[2]
    assert 'src="../call.wav"' in page.read_text(encoding="utf-8")


def test_retranscribing_keeps_the_names(folder):
    meeting = meetsum.transcribe(folder(True), replace(QUICK, retranscribe=True))
    assert [turn.speaker for turn in meeting.turns[:3]] == ["Helen Lee", "Marcus Lee", "Nina Lee"]
    assert "library" in meeting.turns[0].text


def test_captions_without_names_get_their_speakers_from_the_recording(folder):
    speakers = [turn.speaker for turn in meetsum.transcribe(folder(False), QUICK).turns]
    assert speakers[:4] == ["Speaker 1", "Speaker 2", "Speaker 3", "Speaker 1"]


def test_each_track_is_its_own_speaker_even_in_overlap_and_a_near_silent_one_is_nobody(
    tmp_path, sample, sample_sound, encode
):
    first, second, third = read_rttm(sample / "library.rttm")[:3]

    def placed(at, span):
        samples = sample_sound.mean(axis=0)[round(span.start * 16_000) : round(span.end * 16_000)]
        return Placed(at, span.speaker, Utterance(samples, (), None))

    folder = tmp_path / "2026-03-02 10.00.00 Library"
    zoom_folder(folder, [placed(0.5, first), placed(9, second), placed(2, third)], 14)
    hiss = np.random.default_rng(0).normal(0, 3e-4, (1, 14 * 16_000))
    encode(folder / "Audio Record" / f"audioQuiet41{NUMBER}.m4a", hiss, codec="aac")
    meeting = meetsum.transcribe(folder, QUICK)
    said = {turn.speaker.replace(" ", ""): turn.text.lower() for turn in meeting.turns}
    assert list(said) == ["PersonA", "PersonC", "PersonB"]
    assert "library" in said["PersonA"] and "children" in said["PersonC"] and "loud" in said["PersonB"]
    assert (meeting.title, str(meeting.date)) == ("Library", "2026-03-02")


def test_a_voice_that_bleeds_into_the_other_headset_is_heard_once(data, tmp_path, encode):
    heard = true = 0
    for clip in sorted((data / "audio/two_headsets").glob("*.flac"))[:3]:
        (folder := tmp_path / clip.stem / "Audio Record").mkdir(parents=True)
        for index, channel in enumerate(soundfile.read(clip)[0].T, 1):
            encode(folder / f"audioAna{'AB'[index - 1]}{index}1{NUMBER}.m4a", channel[None], codec="aac")
        heard += sum(len(turn.words) for turn in meetsum.transcribe(folder.parent, QUICK).turns)
        true += sum(len(turn.text.split()) for turn in read_stm(clip.with_suffix(".stm")))
    assert 0.6 * true < heard < 1.15 * true


def test_a_task_taken_on_in_chat_is_an_action_and_banter_is_not(tmp_path):
    (tmp_path / "GMT20260302-100000_Recording.transcript.vtt").write_text(SAID, encoding="utf-8")
    chat = ["Cy Moss:\tnice weather over here lol", "Bo Lind:\tI'll order the banners for the open day by Friday"]
    text = "".join(f"00:00:0{second}\t{message}\r\n" for second, message in enumerate(chat, 3))
    (tmp_path / "GMT20260302-100000_RecordingnewChat.txt").write_text(text, encoding="utf-8")
    (action,) = meetsum.summarize(tmp_path, QUICK).actions
    assert (action.owner, str(action.due_date), action.evidence) == ("Bo Lind", "2026-03-06", ("c2",))


def test_a_recording_that_was_stopped_and_started_again_is_heard_whole(tmp_path, sample_sound, encode):
    for piece, (start, end) in enumerate([(0, 8), (12, 18)], 1):
        encode(tmp_path / f"audio{piece}{NUMBER}.m4a", sample_sound[:, start * 16_000 : end * 16_000], codec="aac")
    first, *_, last = meetsum.transcribe(tmp_path, QUICK).turns
    assert "morning" in first.text and "children" in last.text.lower() and 8.5 < last.start < 10


def test_named_captions_outrank_a_platforms_nameless_ones(tmp_path):
    (tmp_path / "renamed.vtt").write_text(SAID, encoding="utf-8")
    (tmp_path / "GMT20260302-100000_Recording.cc.vtt").write_text(SAID.replace("Ana Ruiz: ", ""), encoding="utf-8")
    assert meetsum.transcribe(tmp_path).turns[0].speaker == "Ana Ruiz"
