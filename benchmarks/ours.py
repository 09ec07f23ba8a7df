"""One stage of meetsum, timed as the peers are: ours.py {diarize,recognise} AUDIO..."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.timing import print_timings


def load(stage: str) -> Callable[[str], Any]:
    from meetsum.media import load_audio
    from meetsum.settings import Settings
    from meetsum.speech import diarize, recognise

    def run(path: str) -> dict[str, Any]:
        with load_audio(Path(path)) as audio:
            start = time.perf_counter()
            speech = diarize(audio, Settings())
            diarization_s = time.perf_counter() - start
            words = recognise(audio, speech, Settings()).words if stage == "recognise" else ()
        return {
            "speech": [(stretch.start, stretch.end, stretch.speaker) for stretch in speech],
            "diarization_s": diarization_s,
            "text": "".join(word.text for word in words),
        }

    return run


if __name__ == "__main__":
    print_timings(partial(load, sys.argv[1]), sys.argv[2:])
