"""pyannote.audio's own pipeline: pyannote.py PIPELINE_FOLDER AUDIO..."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.timing import print_timings


def load(folder: str) -> Callable[[str], Any]:
    import soundfile
    import torch
    from pyannote.audio import Pipeline

    pipeline = Pipeline.from_pretrained(folder)

    def diarize(path: str) -> list[tuple[float, float, str]]:
        samples, rate = soundfile.read(path, dtype="float32")
        output = pipeline({"waveform": torch.from_numpy(samples)[None], "sample_rate": rate})
        return [(span.start, span.end, speaker) for span, speaker in output.speaker_diarization]

    return diarize


if __name__ == "__main__":
    print_timings(partial(load, sys.argv[1]), sys.argv[2:])
