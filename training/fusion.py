"""Fit the weight of focus in salience, and the gate: python -m training.fusion

It prints the values of `meetsum.salience.fusion.Fitted`.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.ami_focus import Watched, watched_meetings
from meetsum.focus.turns import attention
from meetsum.salience.erol import text_scores
from meetsum.salience.fusion import Fitted, fuse, ranks

CHOICES = [
    Fitted(weight, shut, round(shut + width, 2))
    for weight, shut, width in product((0, 0.015, 0.03, 0.06, 0.12), (0, 0.05, 0.1), (0.05, 0.15, 0.3))
]
NOISE_SHARES = (0, 0.5, 1)


def auc(meeting: Watched, choices: Sequence[Fitted], noise_share: float = 0) -> list[float]:
    """Say how well each choice ranks the annotators' picks, with this share of the focus readings shuffled."""
    picked = np.isin(np.arange(len(meeting.turns)), meeting.corpus["extractive"])
    text, readings = ranks(text_scores(meeting.turns)), attention(meeting.turns, meeting.looks)
    rng = np.random.default_rng(0)
    for column in readings.T:
        spoilt = np.isfinite(column) & (rng.random(len(column)) < noise_share)
        column[spoilt] = rng.permutation(column[spoilt])
    fused = (fuse(text, {"focus": readings}, choice) for choice in choices)
    return [roc_auc_score(picked, sum(weights[name] * parts[name] for name in parts)) for parts, weights in fused]


def worth(meetings: Sequence[Watched]) -> np.ndarray:
    """Return (meetings, CHOICES): the AUC over clean and noisy focus."""
    return np.array([np.mean([auc(meeting, CHOICES, share) for share in NOISE_SHARES], axis=0) for meeting in meetings])


if __name__ == "__main__":
    print(CHOICES[worth(watched_meetings()).mean(axis=0).argmax()])
