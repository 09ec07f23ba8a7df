"""Where the topic changes: Beeferman's Pk."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from meetsum.evaluation.scores import Scores


def topic_errors(reference: Iterable[float], found: Iterable[float], unit_starts: Iterable[float]) -> Scores:
    """Compare two lists of the times at which topics start, over units such as utterances.

    Pk is how often they disagree on whether two units, half a true topic apart, share a topic. Lower is better,
    and a useful segmenter beats marking no boundary at all.
    """
    units = sorted(unit_starts)
    if len(units) < 2:
        return {"pk": None, "pk_no_boundaries": None}
    true, guessed = (np.searchsorted(sorted(starts), units, side="right").clip(min=1) for starts in (reference, found))
    apart = max(1, round(len(units) / len(set(true)) / 2))
    truly_split, split = (topics[apart:] != topics[:-apart] for topics in (true, guessed))
    return {
        "pk": round(float(np.mean(truly_split != split)), 4),
        "pk_no_boundaries": round(float(np.mean(truly_split)), 4),
    }
