"""Weigh text, sound and sight into one salience, after Nihei et al. (2018), with a gate for each signal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from meetsum.meeting import Track, Turn
from meetsum.salience.erol import text_scores, track_readings

# Set by hand: no corpus at hand has sound or pictures beside marked turns.
WEIGHTS = {"text": 0.6, "loudness": 0.15, "direction": 0.15, "pitch": 0.1, "activity": 0.05}
OTHER_TRACK_WEIGHT = 0.1
PRIOR_TURNS = 20  # the agreement of fewer is mostly luck, so their gate stays near open
MIN_SHARED_TURNS = 3


@dataclass(frozen=True)
class Fitted:
    """What `python -m training.fusion` finds."""

    focus_weight: float = 0.12
    shut_below: float = 0.05  # the agreement of a signal's readings
    open_above: float = 0.35


FITTED = Fitted()


def score_turns(
    turns: Sequence[Turn], tracks: Mapping[str, Track], attention: np.ndarray | None = None, fitted: Fitted = FITTED
) -> tuple[tuple[Turn, ...], dict[str, float]]:
    """Return the turns with their salience, and the weight of each part, which sum to 1.

    `attention` has a column for each listener. One listener's alone is left out, since it would describe a person.
    """
    if not turns:
        return (), {}
    readings = {name: track_readings(track, turns) for name, track in tracks.items()}
    if attention is not None:
        readings["focus"] = np.where(np.isfinite(attention).sum(axis=1, keepdims=True) > 1, attention, np.nan)
    parts, weights = fuse(ranks(text_scores(turns)), readings, fitted)
    salience = sum(weights[name] * values for name, values in parts.items())
    scored = tuple(
        replace(
            turn,
            salience=round(float(salience[index]), 4),  # type: ignore[index]
            salience_parts={name: round(float(values[index]), 4) for name, values in parts.items()},
        )
        for index, turn in enumerate(turns)
    )
    return scored, weights


def fuse(
    text: np.ndarray, readings: Mapping[str, np.ndarray], fitted: Fitted
) -> tuple[dict[str, np.ndarray], dict[str, float]]:
    """Return each part's values from 0 to 1, and its weight. A signal has a column for each separate reading of it."""
    parts, weights = {"text": text}, {"text": WEIGHTS["text"]}
    for name, columns in readings.items():
        known = np.isfinite(columns).sum(axis=1)
        weight = fitted.focus_weight if name == "focus" else WEIGHTS.get(name, OTHER_TRACK_WEIGHT)
        if known.any() and np.nanmax(columns) > np.nanmin(columns) and (weight := weight * _gate(columns, fitted)):
            parts[name] = ranks(np.nansum(columns, axis=1) / np.where(known, known, np.nan))
            weights[name] = weight
    # Where a part is missing it takes the mean of the others, which leaves the sum as if it did not exist.
    table = np.ma.masked_invalid(list(parts.values()))
    others = np.asarray(np.ma.average(table, axis=0, weights=list(weights.values())))
    total = sum(weights.values())
    return (
        {name: np.where(np.isnan(values), others, values) for name, values in parts.items()},
        {name: weight / total for name, weight in weights.items()},
    )


def ranks(scores: np.ndarray) -> np.ndarray:
    """Put any unit on one scale. Equal scores share a rank, and an unknown one stays unknown."""
    scores = scores.round(6)
    known = np.sort(scores[np.isfinite(scores)])
    places = np.searchsorted(known, scores) + np.searchsorted(known, scores, side="right")
    return np.where(np.isfinite(scores), places / (2 * max(1, len(known))), np.nan)


def _gate(columns: np.ndarray, fitted: Fitted) -> float:
    """Open as far as separate readings rank the turns alike. Those of noise do not."""
    agreements, counts = [fitted.open_above], [float(PRIOR_TURNS)]
    for first, second in combinations(columns.T, 2):
        both = np.isfinite(first + second)
        if both.sum() < MIN_SHARED_TURNS:
            continue
        pair = [ranks(first[both]), ranks(second[both])]
        if min(map(np.ptp, pair)) > 0:
            agreements.append(np.corrcoef(pair)[0, 1])
            counts.append(both.sum())
    return float(np.interp(np.average(agreements, weights=counts), (fitted.shut_below, fitted.open_above), (0, 1)))
