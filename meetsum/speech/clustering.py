"""Group voices into people.

Distances are measured in units of how much one person's clips differ within a window of this very recording.
That scale suits any voice encoder and any room, so none needs a threshold of its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist, squareform

from meetsum.speech.segmentation import Voice

SEPARATION = 0.45  # two people's centres lie further apart than this
FINE = 0.35  # where the first, rough cut is made
STRAY = 0.48  # how far a small group may lie from its person by chance; the more voices, the more chances
TOGETHER = 0.7  # the distance that being heard in the same windows is worth
CLEARLY = 0.2  # how much nearer to someone else a clip must be to leave its voice
PLAUSIBLE = 1.0  # how far from their nearest person a voice may be sent, to keep a window's voices apart
SHRINKAGE = 0.7  # of the estimated shape of one person's spread, towards a sphere
RELIABLE_S = 1.6
MIN_PERSON_S = 8.0  # of clean speech, as overlapping windows count it: twice
MIN_SHARE = 0.1  # of all speech, which is enough in a short recording
CRUMB_SHARE = 0.02
MAX_SEEDS = 2000  # linkage is quadratic; the other voices join the nearest person afterwards


class _Points(NamedTuple):
    positions: np.ndarray
    clips: np.ndarray
    windows: np.ndarray
    clean_s: np.ndarray


def cluster(voices: Sequence[Voice], speakers: int | None = None) -> list[np.ndarray]:
    """Return a person's number for each clip of each voice."""
    if len(voices) < 2:
        return [np.zeros(len(voice.vectors), int) for voice in voices]
    whiten = _whitening(voices)
    points = np.stack([voice.vectors.mean(axis=0) for voice in voices]) @ whiten
    clean_s = np.array([voice.clean_s for voice in voices])
    clips = np.array([len(voice.vectors) for voice in voices])
    windows = np.array([voice.first_frame for voice in voices])
    chosen = np.argsort(-clean_s, kind="stable")[: max(2, speakers or 0, (clean_s >= RELIABLE_S).sum())]
    chosen = np.sort(chosen)[:: -(-len(chosen) // MAX_SEEDS)]
    seeds = _Points(points[chosen], clips[chosen], windows[chosen], clean_s[chosen])
    groups = _merge(seeds, _rough_groups(seeds, speakers), speakers)
    centres = _centres(seeds, _without_crumbs(seeds, groups, speakers, MIN_SHARE))
    people = _assign(cdist(points, centres, "sqeuclidean"), windows, clean_s)
    return [
        _split(cdist(voice.vectors @ whiten, centres, "sqeuclidean"), person)
        for voice, person in zip(voices, people, strict=True)
    ]


def _split(distances: np.ndarray, person: int) -> np.ndarray:
    """Hand a clip to someone else if it is clearly theirs: segmentation can take two people for one."""
    if len(distances) > 1:
        distances[:, person] -= CLEARLY
        return distances.argmin(axis=1)
    return np.array([person])


def _whitening(voices: Sequence[Voice]) -> np.ndarray:
    """Find a space that plays down the ways in which one person varies, and in which their spread is 1."""
    several = [voice.vectors for voice in voices if len(voice.vectors) > 1]
    # If nobody spoke for long, all that is known is the spread of everyone.
    several = several or [np.concatenate([voice.vectors for voice in voices])]
    residuals = np.concatenate([(clips - clips.mean(axis=0)) / np.sqrt(1 - 1 / len(clips)) for clips in several])

    def fit(rows: np.ndarray) -> np.ndarray:
        size = rows.shape[1]
        within = rows.T @ rows / (np.square(rows).sum() + 1e-12)
        trust = (1 - SHRINKAGE) * len(residuals) / (len(residuals) + size)
        values, axes = np.linalg.eigh(trust * within + (1 - trust) / size * np.eye(size))
        return axes / np.sqrt(values)

    # The spread is measured on clips that the fit has not seen, or it would seem too small.
    folds = np.array_split(np.arange(len(residuals)), min(5, len(residuals)))
    unseen = [residuals[fold] @ fit(np.delete(residuals, fold, axis=0)) for fold in folds]
    return fit(residuals) / np.sqrt(np.median(np.square(np.concatenate(unseen)).sum(axis=1)) + 1e-12)


def _rough_groups(seeds: _Points, speakers: int | None) -> np.ndarray:
    """Cut too finely on purpose, then hand the crumbs to the groups that are large enough to be someone."""
    distances = _distances(seeds.positions, seeds.clips)
    tree = linkage(squareform(distances + 2, checks=False), "average")  # shifted, as linkage takes no negatives
    groups = fcluster(tree, FINE + 2, "distance") - 1
    if speakers and groups.max() + 1 < speakers:
        groups = fcluster(tree, speakers, "maxclust") - 1
    return _without_crumbs(seeds, groups, speakers, CRUMB_SHARE)


def _without_crumbs(seeds: _Points, groups: np.ndarray, speakers: int | None, share: float) -> np.ndarray:
    seconds = np.bincount(groups, seeds.clean_s)
    large = (seconds >= min(MIN_PERSON_S, share * seconds.sum())).sum()
    kept = np.argsort(-seconds)[: max(large, speakers or 1)]
    return _nearest(seeds, _centres(seeds, groups)[kept])


def _merge(seeds: _Points, groups: np.ndarray, speakers: int | None) -> np.ndarray:
    """Join the two groups most likely to be one person, until none are, or until the stated number is left."""
    _, window = np.unique(seeds.windows, return_inverse=True)
    while (count := groups.max() + 1) > (speakers or 1):
        sizes = np.bincount(groups)
        apart = _distances(_centres(seeds, groups), np.bincount(groups, seeds.clips))
        # A few windows can stray together: a laugh, a turn of the head.
        apart -= STRAY * np.log(len(groups)) * np.add.outer(1 / (sizes + 1), 1 / (sizes + 1))
        present = np.zeros((count, window.max() + 1))
        present[groups, window] = 1
        apart += TOGETHER * (present @ present.T) / np.minimum.outer(sizes, sizes)
        np.fill_diagonal(apart, np.inf)
        one, other = np.unravel_index(apart.argmin(), apart.shape)
        if speakers is None and apart[one, other] > SEPARATION:
            break
        _, groups = np.unique(np.where(groups == other, one, groups), return_inverse=True)
        groups = _nearest(seeds, _centres(seeds, groups))
    return groups


def _distances(means: np.ndarray, clips: np.ndarray) -> np.ndarray:
    # A mean of n clips lies 1/n from its person's centre by chance alone.
    return cdist(means, means, "sqeuclidean") - 1 / clips[:, None] - 1 / clips[None, :]


def _centres(seeds: _Points, groups: np.ndarray) -> np.ndarray:
    weights = (groups == np.arange(groups.max() + 1)[:, None]) * seeds.clips
    return weights @ seeds.positions / weights.sum(axis=1, keepdims=True)


def _nearest(seeds: _Points, centres: np.ndarray) -> np.ndarray:
    return np.unique(cdist(seeds.positions, centres, "sqeuclidean").argmin(axis=1), return_inverse=True)[1]


def _assign(distances: np.ndarray, windows: np.ndarray, clean_s: np.ndarray) -> np.ndarray:
    """Give each voice its nearest person, but the voices of one window different people, where that is plausible."""
    people = distances.argmin(axis=1)
    for members in np.split(np.arange(len(windows)), np.flatnonzero(np.diff(windows)) + 1):
        regret = distances[members] - distances[members].min(axis=1, keepdims=True)
        cost = regret * np.clip(clean_s[members, None] / RELIABLE_S, 0.1, None)
        rows, columns = linear_sum_assignment(cost)
        plausible = cost[rows, columns] < PLAUSIBLE
        people[members[rows[plausible]]] = columns[plausible]
    return people
