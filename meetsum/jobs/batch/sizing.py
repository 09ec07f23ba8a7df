"""What a meeting costs, and how many workers this machine should have."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from meetsum.jobs.batch.grouping import length_of
from meetsum.jobs.batch.records import VIDEO, Found
from meetsum.settings import Settings

WORKER_GB, READING_WORKER_GB = 4.5, 9.0
WORKERS_PER_GPU = 2
# In seconds of one core for a second of meeting: twice the two-core times in docs/results.md.
WRITING, HEARING, SEEING = 0.085, 0.14, 0.15
MOST_WORDS_PER_S = 3.5
MEETING_S, START_S = 2.0, 15.0
SOUND_BYTES_PER_S, VIDEO_BYTES_PER_S = 16_000, 100_000  # for a file whose length is not known


@dataclass(frozen=True)
class Hardware:
    cores: int
    memory_gb: float
    gpus: tuple[int, ...] = ()
    reads_from_s: float = inf  # the least cost of a meeting that may go to the larger writer

    @classmethod
    def here(cls, settings: Settings) -> "Hardware":
        from meetsum.engines.device import cores, memory_gb

        return cls(cores(), memory_gb(only_free=True), _gpus(), _reads_from_s(settings))

    def fitting(self, costs_s: Sequence[float]) -> int:
        """How many workers the memory holds."""
        is_reading = max(costs_s, default=0) >= self.reads_from_s
        return max(1, int(self.memory_gb / (READING_WORKER_GB if is_reading else WORKER_GB)))

    def shape(self, costs_s: Sequence[float], workers: int | None = None) -> tuple[int, int]:
        """Return the workers, and the threads of each. None should sit idle while the longest meeting crawls."""
        if not workers:
            useful = round(sum(costs_s) / max(costs_s)) if costs_s else 1
            workers = min(self.cores, self.fitting(costs_s), useful, WORKERS_PER_GPU * len(self.gpus) or self.cores)
        workers = max(1, min(workers, len(costs_s)))
        return workers, max(1, round(self.cores / workers))

    def seconds(self, costs_s: Sequence[float], workers: int | None = None) -> float:
        workers, threads = self.shape(costs_s, workers)
        busy = min(self.cores, workers * threads)
        return START_S + max(sum(costs_s) / busy, max(costs_s) / threads) if costs_s else 0.0


def length_s(found: Found) -> float:
    guesses = (
        file.size / (VIDEO_BYTES_PER_S if file.suffix in (*VIDEO, ".zip", "") else SOUND_BYTES_PER_S)
        for file, traits in found.members
        if traits.role in ("recording", "track", "zip")
    )
    return length_of(found.members) or max(guesses, default=0.0)


def cost_s(found: Found) -> float:
    is_written = any(traits.role == "words" and not traits.is_text for _, traits in found.members)
    is_written |= all(traits.role in ("words", "side") for _, traits in found.members)
    is_seen = any(file.suffix in VIDEO for file in found.files)
    return MEETING_S + length_s(found) * (WRITING + HEARING * (not is_written) + SEEING * is_seen)


def _reads_from_s(settings: Settings) -> float:
    from meetsum.writing.writers import LONG_MEETING_WORDS, processor_suits_reader

    if not settings.may_read_passages:
        return inf
    if settings.preset == "best":
        return 0
    return MEETING_S + WRITING * LONG_MEETING_WORDS / MOST_WORDS_PER_S if processor_suits_reader() else inf


def _gpus() -> tuple[int, ...]:
    """Without torch, which only the workers load."""
    numbers = os.environ.get("CUDA_VISIBLE_DEVICES")
    if numbers is None:
        with suppress(OSError, subprocess.SubprocessError):
            query = ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"]
            numbers = subprocess.run(query, capture_output=True, encoding="utf-8", check=True, timeout=30).stdout
    return tuple(int(number) for number in (numbers or "").replace(",", " ").split() if number.isdecimal())
