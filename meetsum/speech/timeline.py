"""Lay the clustered voices of overlapping windows on one timeline."""

from collections.abc import Sequence

import numpy as np

from meetsum.engines.segmentation import FIRST_FRAME_SAMPLE, WINDOW_FRAMES
from meetsum.meeting import SAMPLE_RATE, Span, Speech, merge_spans
from meetsum.spans import spans_where
from meetsum.speech.segmentation import FRAME_S, Voice, window_starts

MAX_PAUSE_S = 0.5  # a shorter pause belongs to the speech around it
MIN_SPEECH_S = 0.1


def lay_out(voices: Sequence[Voice], people: Sequence[np.ndarray], duration: float) -> list[Speech]:
    """Decide for each frame how many speak, then who; label people in order of appearance."""
    starts = window_starts(duration)
    taper = np.hamming(WINDOW_FRAMES).astype(np.float32)  # a window's middle has the most context
    weight = np.full(starts[-1] + WINDOW_FRAMES, 1e-6, np.float32)
    for first in starts:
        weight[first : first + WINDOW_FRAMES] += taper
    votes = np.zeros((len(weight), max(map(max, people), default=0) + 1), np.float32)
    window = np.arange(WINDOW_FRAMES)
    for voice, clip_people in zip(voices, people, strict=True):
        for person in set(clip_people):
            share = np.interp(window, voice.clip_frames, clip_people == person)
            votes[voice.first_frame + window, person] += taper * voice.activity * share
    count = np.rint(votes.sum(axis=1) / weight)
    speaking = np.zeros(votes.shape, bool)
    frames = np.arange(len(votes))
    for rank in (1, 2):
        best = votes.argmax(axis=1)
        speaking[frames, best] |= (count >= rank) & (votes[frames, best] > 0.1 * weight)
        votes[frames, best] = 0
    timelines = [_spans(column, duration) for column in speaking.T]
    return label_speakers([(span, person) for person, spans in enumerate(timelines) for span in spans])


def label_speakers(spans: Sequence[tuple[Span, object]]) -> list[Speech]:
    numbers: dict[object, int] = {}
    return [
        Speech(span.start, span.end, f"Speaker {numbers.setdefault(person, len(numbers) + 1)}")
        for span, person in sorted(spans, key=lambda pair: pair[0].start)
    ]


def _spans(speaking: np.ndarray, duration: float) -> list[Span]:
    def placed(time: float) -> float:
        return round(min(time, duration), 3)

    runs = spans_where(speaking, FRAME_S, FIRST_FRAME_SAMPLE / SAMPLE_RATE)
    spans = merge_spans((Span(placed(run.start), placed(run.end)) for run in runs), MAX_PAUSE_S)
    return [span for span in spans if span.duration >= MIN_SPEECH_S]
