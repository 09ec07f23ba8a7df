"""Speak a transcript with synthetic voices in a simulated room: a recording whose talk is that of a meeting."""

from __future__ import annotations

from contextlib import ExitStack, closing
from math import inf
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import resample_poly

from benchmarks.simulate import Placed, mix, trimmed, write_rttm, write_stm
from meetsum.engines.piper import Piper, available_voices
from meetsum.meeting import SAMPLE_RATE
from meetsum.transcripts import read_transcript

STRETCHES = (20, 23, 18, 21, 19)  # in twentieths; slowed or quickened, a voice serves another person
PAUSE_S = 0.2


def spoken(transcript: Path, path: Path, most_s: float = inf) -> Path:
    """Write the recording beside its .rttm and .stm, unless it is there. No turn starts before its time."""
    if path.exists():
        return path
    turns = read_transcript(transcript).turns
    people = list(dict.fromkeys(turn.speaker for turn in turns))
    script: list[Placed] = []
    with ExitStack() as stack:
        voices = [stack.enter_context(closing(Piper(voice, None))) for voice in available_voices("en", None)]
        for turn in turns:
            lap, voice = divmod(people.index(turn.speaker), len(voices))
            samples = resample_poly(voices[voice].say(turn.text), STRETCHES[lap % len(STRETCHES)], STRETCHES[0])
            start = max(turn.start - turns[0].start, script[-1].end + PAUSE_S if script else 0.5)
            if start + len(samples) / SAMPLE_RATE > most_s:
                break
            if len(samples) > 0.4 * SAMPLE_RATE:
                script.append(Placed(start, f"person{people.index(turn.speaker)}", trimmed(samples, turn.text)))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_rttm(script, path.with_suffix(".rttm"))
    write_rttm(script, path.with_suffix(".words.rttm"), split_at_pauses=True)
    write_stm(script, path.with_suffix(".stm"))
    room = mix(script, script[-1].end + 1 if most_s == inf else most_s, np.random.default_rng(0))
    soundfile.write(path, room, SAMPLE_RATE, subtype="PCM_16")
    return path
