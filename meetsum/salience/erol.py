"""Salience after Erol, Lee and Hull (2003): sliding windows over TF-IDF, and over activity in sound and picture."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from meetsum.meeting import Span, Track, Turn
from meetsum.terms import terms

WINDOW_S = 10.0
DOCUMENT_S = 60.0
CONTEXT_SHARE = 0.1  # of a turn's text score, from the talk around it


def text_scores(turns: Sequence[Turn]) -> np.ndarray:
    """Sum the TF-IDF of each turn's terms. Each minute is a document, so no language needs a stop list."""
    said = [Counter(terms(turn.text)) for turn in turns]
    documents: dict[int, Counter[str]] = defaultdict(Counter)
    for turn, counts in zip(turns, said, strict=True):
        documents[int(turn.start // DOCUMENT_S)].update(counts)
    spread = Counter(term for document in documents.values() for term in document)
    rarity = {term: math.log((len(documents) + 1) / count) for term, count in spread.items()}
    own = np.array([sum((1 + math.log(count)) * rarity[term] for term, count in counts.items()) for counts in said])
    return (1 - CONTEXT_SHARE) * own + CONTEXT_SHARE * _means_around(own, turns)


def _means_around(scores: np.ndarray, turns: Sequence[Turn]) -> np.ndarray:
    """Average the scores of the turns that start within each turn's window."""
    starts = np.array([turn.start for turn in turns])
    order = np.argsort(starts)
    running = np.concatenate([[0], np.cumsum(scores[order])])
    windows = [_window(turn) for turn in turns]
    first = np.searchsorted(starts[order], [window.start for window in windows])
    last = np.searchsorted(starts[order], [window.end for window in windows], side="right")
    return (running[last] - running[first]) / (last - first)


def _window(turn: Turn) -> Span:
    """Widen a short turn evenly to the length of a window."""
    margin_s = max(0.0, WINDOW_S - turn.duration) / 2
    return Span(turn.start - margin_s, turn.end + margin_s)


def track_readings(track: Track, turns: Sequence[Turn]) -> np.ndarray:
    """Return (turns, 2): the track's mean over each half of each turn's window."""
    readings = np.full((len(turns), 2), np.nan)
    for row, turn in zip(readings, turns, strict=True):
        halves = np.array_split(track.during(_window(turn)), 2)
        row[:] = [np.nanmean(values) if np.isfinite(values).any() else np.nan for values in halves]
    return readings
