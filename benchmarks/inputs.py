"""The recordings and texts that the benchmarks run on."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import soundfile

from benchmarks.simulate import DATA, WORK, simulate_test_set
from benchmarks.spoken import spoken
from meetsum.meeting import SAMPLE_RATE

HOUR_TRANSCRIPT = DATA / "zoom-calls" / "acde-230" / "transcript.vtt"
HOUR_S = 3600


def real_clips() -> list[Path]:
    return sorted((DATA / "audio" / "meetings").glob("*.flac"))


def simulated_meetings() -> list[Path]:
    return simulate_test_set()


def hour() -> Path:
    """Return the first hour of a real call's words, spoken by synthetic voices."""
    return spoken(HOUR_TRANSCRIPT, WORK / "spoken" / "hour.flac", HOUR_S)


def cases() -> list[Path]:
    return sorted((DATA / "minutes-cases").glob("*.vtt"))


def spoken_case(case: Path) -> Path:
    return spoken(case, WORK / "spoken" / f"{case.stem}.flac")


def opening(seconds: int) -> Path:
    path = WORK / f"first_{seconds}s.flac"
    soundfile.write(path, *soundfile.read(hour(), frames=seconds * SAMPLE_RATE, dtype="int16"))
    return path


def ten_hours() -> Path:
    path = WORK / "ten_hours.flac"
    samples, _ = soundfile.read(hour(), dtype="int16")
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, channels=1) as tiled:
        for _ in range(10):
            tiled.write(samples)
    return path


def as_text(name: str, said: Iterable[tuple[str | None, str]]) -> Path:
    path = WORK / f"{name}.txt"
    path.write_text("".join(f"{speaker}: {text}\n" for speaker, text in said), encoding="utf-8")
    return path


def duration_s(paths: Iterable[Path]) -> float:
    return float(sum(soundfile.info(path).duration for path in paths))
