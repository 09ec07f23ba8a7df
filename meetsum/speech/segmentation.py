"""Slide the segmentation model over a recording, and take voice samples of the people it tells apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from meetsum.engines.segmentation import FIRST_FRAME_SAMPLE, FRAME_SAMPLES, WINDOW_FRAMES, WINDOW_SAMPLES, Segmenter
from meetsum.engines.voices import VoiceEncoder
from meetsum.meeting import SAMPLE_RATE, Samples, Span
from meetsum.progress import Advance

FRAME_S = FRAME_SAMPLES / SAMPLE_RATE
STEP_FRAMES = WINDOW_FRAMES // 2
CLIP_FRAMES = round(1.6 / FRAME_S)
MIN_VOICE_S = 0.1
MIN_CLEAN_S = 0.3  # with less speech of their own, a person is sampled through the overlap
SILENCE_RMS = 10 ** (-75 / 20)  # the model normalises its input, and would hear voices in dither
BATCH_WINDOWS = 16


@dataclass(frozen=True, eq=False)
class Voice:
    """One person in one window. Two voices of a window are two people."""

    first_frame: int
    activity: np.ndarray  # the probability of speaking, for each frame of the window
    clean_s: float  # speech that nobody else overlaps
    vectors: np.ndarray  # one for each clip of that speech
    clip_frames: np.ndarray  # where in the window each clip's middle is


def window_starts(duration: float) -> range:
    """Return the first frame of each window."""
    return range(0, max(1, int(duration / FRAME_S) - STEP_FRAMES), STEP_FRAMES)


def find_voices(audio: Samples, segmenter: Segmenter, encoder: VoiceEncoder, advance: Advance) -> list[Voice]:
    starts = window_starts(audio.duration)
    voices: list[Voice] = []
    for done in range(0, len(starts), BATCH_WINDOWS):
        windows = {first: _window(audio, first) for first in starts[done : done + BATCH_WINDOWS]}
        if heard := {first: samples for first, samples in windows.items() if samples.std() > SILENCE_RMS}:
            voices += _voices_in(heard, segmenter, encoder)
        advance(done + len(windows), len(starts))
    return voices


def _window(audio: Samples, first_frame: int) -> np.ndarray:
    start = first_frame * FRAME_S
    return audio.read(Span(start, start + WINDOW_SAMPLES / SAMPLE_RATE))


def _voices_in(windows: dict[int, np.ndarray], segmenter: Segmenter, encoder: VoiceEncoder) -> Iterator[Voice]:
    found, clips = [], []
    for (first, samples), activity in zip(
        windows.items(), segmenter.activity(np.stack(list(windows.values()))), strict=True
    ):
        frames = samples[FIRST_FRAME_SAMPLE:][: WINDOW_FRAMES * FRAME_SAMPLES].reshape(WINDOW_FRAMES, -1)
        speaking = activity > 0.5
        alone = speaking.sum(axis=1) == 1
        for local in np.flatnonzero(speaking.sum(axis=0) * FRAME_S >= MIN_VOICE_S):
            clean = speaking[:, local] & alone
            clean_s = clean.sum() * FRAME_S
            picks = _clips(np.flatnonzero(clean if clean_s >= MIN_CLEAN_S else speaking[:, local]), encoder)
            clips += list(frames[picks].reshape(len(picks), -1))
            found.append((first, activity[:, local].astype(np.float16), clean_s, np.median(picks, axis=1)))
    vectors = iter(encoder.embed(np.stack(clips)) if clips else ())
    for first, probabilities, clean_s, middles in found:
        yield Voice(first, probabilities, clean_s, np.stack([next(vectors) for _ in middles]), middles)


def _clips(speech: np.ndarray, encoder: VoiceEncoder) -> np.ndarray:
    """Pick the frames of clips that do not overlap, spread over the speech; repeat speech that is too short for one."""
    count = min(len(speech) // CLIP_FRAMES, encoder.clips_per_window)
    if count == 0:
        return np.resize(speech, (1, CLIP_FRAMES))
    return np.stack([part[(len(part) - CLIP_FRAMES) // 2 :][:CLIP_FRAMES] for part in np.array_split(speech, count)])
