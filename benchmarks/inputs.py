"""The recordings and texts that the benchmarks run on."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import soundfile

from benchmarks.simulate import DATA, WORK, simulate_test_set
from meetsum.meeting import SAMPLE_RATE

HOUR_TRANSCRIPT = DATA / "zoom-calls" / "acde-230" / "transcript.vtt"


def real_clips() -> list[Path]:
    return sorted((DATA / "audio" / "meetings").glob("*.flac"))


@cache
def simulated_meetings() -> list[Path]:
    return simulate_test_set()


def worded_meeting() -> Path:
    """Return the 20-minute meeting whose every word is known."""
    return next(path for path in simulated_meetings() if path.with_suffix(".stm").exists())


def opening(seconds: int) -> Path:
    path = WORK / f"first_{seconds}s.flac"
    soundfile.write(path, *soundfile.read(worded_meeting(), frames=seconds * SAMPLE_RATE, dtype="int16"))
    return path


def three_hours() -> Path:
    path = WORK / "three_hours.flac"
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, channels=1) as tiled:
        for meeting in simulated_meetings()[:9]:
            tiled.write(soundfile.read(meeting, dtype="int16")[0])
    return path


def as_text(name: str, said: Iterable[tuple[str | None, str]]) -> Path:
    path = WORK / f"{name}.txt"
    path.write_text("".join(f"{speaker}: {text}\n" for speaker, text in said), encoding="utf-8")
    return path


def duration_s(paths: Iterable[Path]) -> float:
    return float(sum(soundfile.info(path).duration for path in paths))
