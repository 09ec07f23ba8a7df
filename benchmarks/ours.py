"""meetsum, timed warm as the peers are: ours.py {diarize,recognise,transcribe,summarize}[:PRESET] AUDIO..."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.simulate import WORK
from benchmarks.timing import print_timings


def load(wanted: str) -> Callable[[str], Any]:
    import meetsum
    from meetsum.engines.device import become_worker, cores
    from meetsum.errors import NoSpeech
    from meetsum.media import load_audio
    from meetsum.speech import diarize, recognise

    become_worker(cores())  # so that models stay loaded
    stage, _, preset = wanted.partition(":")
    settings = meetsum.Settings(preset=preset or "balanced", cache=False)  # type: ignore[arg-type]

    def hear(path: str) -> dict[str, Any]:
        with load_audio(Path(path)) as audio:
            start = time.perf_counter()
            speech = diarize(audio, settings)
            diarization_s = time.perf_counter() - start
            words = recognise(audio, speech, settings).words if stage == "recognise" else ()
        return {
            "speech": [(stretch.start, stretch.end, stretch.speaker) for stretch in speech],
            "diarization_s": diarization_s,
            "text": "".join(word.text for word in words),
        }

    def transcribe(path: str) -> str:
        try:
            return " ".join(turn.text for turn in meetsum.transcribe(path, settings).turns)
        except NoSpeech:
            return ""

    def summarize(path: str) -> str:
        return str(meetsum.summarize_into(path, WORK / "minutes" / preset / Path(path).stem, settings).paths[1])

    return {"transcribe": transcribe, "summarize": summarize}.get(stage, hear)


if __name__ == "__main__":
    print_timings(partial(load, sys.argv[1]), sys.argv[2:])
