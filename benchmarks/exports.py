"""What reading an export costs: python -m benchmarks.exports"""

import json
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

import meetsum
from benchmarks.simulate import FIRST_TEST_SEED, WORK, Placed, conversation
from meetsum.evaluation import speaker_word_errors
from meetsum.meeting import SAMPLE_RATE, Turn
from meetsum.text import clock
from sample_meetings.make_sample import write_aac

PEOPLE, MINUTES = 8, 10
NUMBER = "123456789"


def zoom_folder(folder: Path, script: list[Placed], seconds: float) -> Path:
    """Save a conversation as Zoom does when it records each participant apart. Return the mixed track."""
    speakers = dict.fromkeys(placed.speaker for placed in script)
    tracks = {speaker: np.zeros(round(seconds * SAMPLE_RATE), np.float32) for speaker in speakers}
    for placed in script:
        tracks[placed.speaker][round(placed.start * SAMPLE_RATE) :][: len(placed.utterance.samples)] += (
            placed.utterance.samples
        )
    (folder / "Audio Record").mkdir(parents=True, exist_ok=True)
    (folder / "recording.conf").write_text(json.dumps({"items": [], "magic_number": NUMBER}), encoding="utf-8")
    for index, track in enumerate(tracks.values(), 1):
        write_aac(track[None], folder / "Audio Record" / f"audioPerson{chr(64 + index)}{index}1{NUMBER}.m4a")
    write_aac(np.sum(list(tracks.values()), axis=0, keepdims=True), mixed := folder / f"audio1{NUMBER}.m4a")
    return mixed


def tracks() -> None:
    script = conversation(FIRST_TEST_SEED + 50, PEOPLE, MINUTES, True, np.random.default_rng(0))
    truth = [Turn(placed.start, placed.end, "", placed.speaker, placed.utterance.text or "") for placed in script]
    folder = WORK / "2026-03-02 10.00.00 Tracks"
    mixed = zoom_folder(folder, script, MINUTES * 60)
    meetsum.transcribe(mixed, meetsum.Settings(cache=False, end=20))  # so that neither pays for the imports
    for name, source in (("mixed track", mixed), (f"{PEOPLE} tracks", folder)):
        start = time.perf_counter()
        meeting = meetsum.transcribe(source, meetsum.Settings(cache=False))
        print(f"{name}: {time.perf_counter() - start:.1f} s", speaker_word_errors(truth, meeting.turns, "en"))


def long_transcript() -> None:
    path = WORK / "GMT20260302-100000_Recording.transcript.vtt"
    stamps = [f"{s // 3600:02}:{s // 60 % 60:02}:{s % 60:02}.000" for s in range(0, 3 * 3600 + 1, 3)]
    cues = (
        f"{n}\n{start} --> {end}\nPerson {n % 7}: That is point {n} of the plan, as far as I can tell.\n"
        for n, (start, end) in enumerate(pairwise(stamps), 1)
    )
    path.write_text("WEBVTT\n\n" + "\n".join(cues), encoding="utf-8")
    start = time.perf_counter()
    meeting = meetsum.transcribe(path)
    print(f"{clock(meeting.duration)} of transcript, imports included: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    long_transcript()
    tracks()
