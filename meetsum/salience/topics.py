"""Cut a meeting into topics, where the wording says that one begins and the vocabulary shifts."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log, sqrt

import numpy as np

from meetsum.meeting import Slide, Turn
from meetsum.terms import terms

SHORTEST = 2.0  # times the square root of the meeting's length in words: longer meetings have longer topics
REACH = 5.0  # the words compared on each side of a turn, in the same unit
SHIFT_WEIGHT = 0.05
MIN_SHIFT = 0.4  # where nothing else is known
SURE = 0.7  # the score that a border needs within `NEAR_WORDS` of another
NEAR_WORDS = 100
FAINT = 0.15  # and far from any: a long stretch is likely to hold one
SLIDE_OPENS, SLIDE_LEAD_S, SLIDE_LAG_S = 0.4, 15.0, 5.0  # set by hand


def segment(turns: Sequence[Turn], openings: np.ndarray, slides: Sequence[Slide] = ()) -> list[range]:
    """Return each topic's turns, given each turn's probability of opening one (all 0 if that is unknown)."""
    said = [terms(turn.text) for turn in turns]
    edges = np.cumsum([0, *map(len, said)])
    unit = sqrt(edges[-1])
    shifts = _shifts(said, edges, REACH * unit)
    standard = (shifts - shifts.mean()) / (shifts.std() + 1e-9)
    spotted = openings.any()
    scores = openings + SHIFT_WEIGHT * standard if spotted else 0.3 * standard
    scores += _slide_changes(openings, turns, slides)
    shortest = max(25.0, SHORTEST * unit * (1 if spotted else 3))
    starts = [0, len(turns)]
    for turn in np.argsort(-scores, kind="stable").tolist():
        place = bisect_right(starts, turn)
        apart = min(edges[turn] - edges[starts[place - 1]], edges[starts[place]] - edges[turn])
        needed = max(FAINT, SURE * (NEAR_WORDS / max(apart, NEAR_WORDS)) ** 0.7) if spotted else MIN_SHIFT
        if scores[turn] >= needed and apart >= shortest:
            starts.insert(place, turn)
    return [range(first, after) for first, after in pairwise(starts)]


def _slide_changes(openings: np.ndarray, turns: Sequence[Turn], slides: Sequence[Slide]) -> np.ndarray:
    """Return what is added to the chance of a new topic, where a slide with a new title appears."""
    raised, starts = np.zeros(len(turns)), np.array([turn.start for turn in turns])
    shown = sorted((span.start, slide.title) for slide in slides for span in slide.shown)
    for (_, before), (time, title) in pairwise([(0.0, None), *shown]):
        if title != before:
            # People announce a subject, and then show its slide.
            near = np.flatnonzero((time - SLIDE_LEAD_S <= starts) & (starts <= time + SLIDE_LAG_S))
            if len(near):
                turn = near[np.argmax(openings[near] - 0.005 * abs(starts[near] - time))]
                raised[turn] = SLIDE_OPENS
    return raised


def _shifts(said: list[list[str]], edges: np.ndarray, reach: float) -> np.ndarray:
    """Measure how unlike the words before and after each turn's start are, as in TextTiling (Hearst 1997)."""
    blocks = {(int(edge // (reach + 1)), term) for edge, turn in zip(edges, said, strict=False) for term in turn}
    spread = Counter(term for _, term in blocks)
    most = edges[-1] // (reach + 1) + 2
    # A term's entry in a vector is its rarity times the root of its count. So a squared length is a sum over words.
    squares = {term: log(most / count) ** 2 for term, count in spread.items()}
    words = [term for turn in said for term in turn]
    running = np.cumsum([0, *(squares[term] for term in words)])
    middles = edges[:-1]
    firsts, lasts = (edges[np.searchsorted(edges, middles + by).clip(max=len(said))] for by in (-reach, reach))
    lengths = np.sqrt((running[middles] - running[firsts]) * (running[lasts] - running[middles]))
    products = list(_products(words, squares, np.column_stack([firsts, middles, lasts]).tolist()))
    likeness = (products / np.where(lengths > 0, lengths, np.inf)).round(9)  # running sums drift
    likeness[:1] = likeness[(middles < reach / 2) | (middles > edges[-1] - reach / 2)] = np.nan
    return -np.nan_to_num(likeness, nan=float(np.nanmean(likeness)) if np.isfinite(likeness).any() else 0)


def _products(words: list[str], squares: dict[str, float], windows: Iterable[Sequence[int]]) -> Iterator[float]:
    """Yield the dot product of the two sides of each window (first, middle and last place), as it slides on."""
    before, after, product = Counter[str](), Counter[str](), 0.0
    for (first, middle, last), (new_first, new_middle, new_last) in pairwise([(0, 0, 0), *windows]):
        moves = ((words[last:new_last], 0, 1), (words[middle:new_middle], 1, -1), (words[first:new_first], -1, 0))
        for moved, to_before, to_after in moves:
            for term in moved:
                was = sqrt(before[term] * after[term])
                before[term] += to_before
                after[term] += to_after
                product += squares[term] * (sqrt(before[term] * after[term]) - was)
        yield product
