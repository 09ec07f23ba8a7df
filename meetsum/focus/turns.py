"""From who looks where to what it says of each turn, after Li et al. (2019)."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from meetsum.meeting import Span, Turn
from meetsum.sight import SCREEN, Look

Looks = Mapping[str, Sequence[Look]]  # each person's, in time order, with gaps where they are not seen

MIN_SEEN = 0.5  # of a turn, for a listener to count
ENDING_S, AFTER_S = 1.5, 0.5  # around a turn's end, when a speaker turns to whoever should answer
SURE_ADDRESSEE = 0.75
YOU = re.compile(r"(?<!of )(?<!thank )\byou(?:rself)?\b(?! all| both| guys| two| know\b)", re.IGNORECASE)


def looked_at(looks: Sequence[Look], span: Span) -> Counter[str]:
    """Count the seconds spent on each target."""
    first = bisect_right(looks, span.start, key=lambda look: look.end)
    seconds: Counter[str] = Counter()
    for look in looks[first : bisect_left(looks, span.end, key=lambda look: look.start)]:
        seconds[look.target] += look.overlap(span)  # type: ignore[assignment]
    return seconds


def focus_vectors(turns: Sequence[Turn], looks: Looks) -> np.ndarray:
    """Return (turns, people, 2): the seconds for which each looked at the turn's speaker, and at the screen.

    They are NaN for the speaker, and for anyone who was mostly out of sight.
    """
    vectors = np.full((len(turns), len(looks), 2), np.nan)
    for row, turn in zip(vectors, turns, strict=True):
        for column, (person, own) in enumerate(looks.items()):
            seconds = looked_at(own, turn)
            if person != turn.speaker and seconds.total() > MIN_SEEN * turn.duration:
                row[column] = seconds[turn.speaker or ""], seconds[SCREEN]
                row[column] *= turn.duration / seconds.total()
    return vectors


def attention(turns: Sequence[Turn], looks: Looks) -> np.ndarray:
    """Return (turns, people): how much more than usual each listener watched the speaker or the screen.

    Everyone is measured against their own habit, so it marks moments and says nothing about a person.
    """
    shares = focus_vectors(turns, looks).sum(axis=2) / np.array([max(turn.duration, 1e-3) for turn in turns])[:, None]
    return shares - np.nansum(shares, axis=0) / np.maximum(np.isfinite(shares).sum(axis=0), 1)


def addressee(turn: Turn, looks: Looks, people: Collection[str], least: float = SURE_ADDRESSEE) -> str | None:
    """Name the one of `people` at whom the speaker looks for at least this share of the turn's ending."""
    ending = Span(turn.end - ENDING_S, turn.end + AFTER_S)
    seconds = looked_at(looks.get(turn.speaker or "", ()), ending)
    target = next((target for target, _ in seconds.most_common() if target in people and target != turn.speaker), None)
    return target if target and seconds[target] >= least * ending.duration else None


def with_addressees(turns: Sequence[Turn], looks: Looks, people: Collection[str]) -> tuple[Turn, ...]:
    """Say who "you" is, in the turns that use the word and end on a steady look."""
    return tuple(replace(t, addressee=addressee(t, looks, people)) if YOU.search(t.text) else t for t in turns)
