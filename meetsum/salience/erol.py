"""Salience after Erol, Lee and Hull (2003): sliding windows over sound activity and TF-IDF."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from meetsum.meeting import Span, Track, Turn
from meetsum.terms import terms

# Set by hand: there is no corpus at hand with both sound and marked turns to fit them on.
WEIGHTS = {"text": 0.6, "loudness": 0.15, "direction": 0.15, "pitch": 0.1}
OTHER_TRACK_WEIGHT = 0.1
WINDOW_S = 10.0
DOCUMENT_S = 60.0
CONTEXT_SHARE = 0.1  # of a turn's text score, from the talk around it
NEUTRAL = 0.5


def score_turns(turns: Sequence[Turn], tracks: Mapping[str, Track]) -> tuple[tuple[Turn, ...], dict[str, float]]:
    """Return the turns with their salience, and the weight of each part, which sum to 1.

    A part is a turn's rank within the meeting, from 0 to 1. Salience is the weighted sum of the parts.
    A track that says nothing about any turn is left out.
    """
    if not turns:
        return (), {}
    scores = {"text": _text_scores(turns), **{name: _window_means(track, turns) for name, track in tracks.items()}}
    parts = {name: _ranks(values) for name, values in scores.items() if np.isfinite(values).any()}
    total = sum(WEIGHTS.get(name, OTHER_TRACK_WEIGHT) for name in parts)
    weights = {name: WEIGHTS.get(name, OTHER_TRACK_WEIGHT) / total for name in parts}
    salience = np.sum([weights[name] * ranks for name, ranks in parts.items()], axis=0)
    scored = tuple(
        replace(
            turn,
            salience=round(float(salience[index]), 4),
            salience_parts={name: round(float(ranks[index]), 4) for name, ranks in parts.items()},
        )
        for index, turn in enumerate(turns)
    )
    return scored, weights


def _text_scores(turns: Sequence[Turn]) -> np.ndarray:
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


def _window_means(track: Track, turns: Sequence[Turn]) -> np.ndarray:
    windows = (track.during(_window(turn)) for turn in turns)
    return np.array([np.nanmean(values) if np.isfinite(values).any() else np.nan for values in windows])


def _ranks(scores: np.ndarray) -> np.ndarray:
    """Put any unit on one scale. Equal scores share a rank, and an unknown one is neutral."""
    scores = scores.round(6)
    known = np.sort(scores[np.isfinite(scores)])
    ranks = (np.searchsorted(known, scores) + np.searchsorted(known, scores, side="right")) / (2 * len(known))
    return np.where(np.isfinite(scores), ranks, NEUTRAL)
