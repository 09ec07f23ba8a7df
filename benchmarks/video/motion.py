"""The small movements of a person: a mouth that follows speech, blinks, and a head that is never quite still."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from meetsum.media import audio_blocks
from meetsum.meeting import SAMPLE_RATE, Speech

RATE = 50  # values a second, in every signal here


def ticks(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE) + 1) / RATE


def wander(seconds: float, slowness_s: float, rng: np.random.Generator) -> np.ndarray:
    """Return smooth noise with a deviation of about 1."""
    width = slowness_s * RATE
    return gaussian_filter1d(rng.standard_normal(len(ticks(seconds))), width) * np.sqrt(2 * np.sqrt(np.pi) * width)


def blinks(seconds: float, rng: np.random.Generator) -> np.ndarray:
    times = np.cumsum(rng.uniform(2, 7, int(seconds) + 1))
    return np.interp(ticks(seconds), np.add.outer(times, [-0.1, 0, 0.12]).ravel(), np.tile([0, 1, 0], len(times)))


def mouths(
    speech: Sequence[Speech], names: Sequence[str], seconds: float, sound: Path | None, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Open each mouth from 0 to 1 during its speech: loosely with the sound's level, or else in made-up syllables."""
    times = ticks(seconds)
    if sound:
        samples = np.concatenate([block.mean(axis=0) for block in audio_blocks(sound)])
        hop = SAMPLE_RATE // RATE
        level = np.pad(samples, (0, len(times) * hop))[: len(times) * hop].reshape(-1, hop).std(axis=1)
    else:
        level = np.abs(wander(seconds, 0.05, rng))
    level = np.maximum(0, level - np.percentile(level, 5))
    opened = {}
    for name in names:
        speaks = np.zeros(len(times), bool)
        for said in speech:
            if said.speaker == name:
                speaks[round(said.start * RATE) : round(said.end * RATE)] = True
        loud = np.percentile(level[speaks], 90) if speaks.any() else 1
        vowels = 0.8 + 0.2 * wander(seconds, 0.08, rng)  # equally loud sounds open the mouth unequally
        opened[name] = gaussian_filter1d(np.clip(speaks * (level / loud) ** 0.8 * vowels, 0, 1), 1.2)
    return opened
