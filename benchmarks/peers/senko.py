"""Senko at its defaults, after its own warm-up: senko.py AUDIO..."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from benchmarks.timing import print_timings


def load() -> Callable[[str], Any]:
    import senko
    import soundfile

    diarizer = senko.Diarizer(device="cpu")

    def diarize(path: str) -> dict[str, list[Any]]:
        result = diarizer.diarize_samples(*soundfile.read(path, dtype="float32")) or {}
        return {
            kind: [(float(row["start"]), float(row["end"]), row["speaker"]) for row in result.get(kind, [])]
            for kind in ("merged_segments", "raw_segments")
        }

    return diarize


if __name__ == "__main__":
    print_timings(load, sys.argv[1:])
