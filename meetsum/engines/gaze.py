"""Our small network that scores each thing that a person may be looking at, given the others on offer."""

from functools import cache
from typing import Any

import numpy as np

from meetsum.engines.adapter import WEIGHTS

FILE = WEIGHTS / "gaze.safetensors"
THINGS = 3  # the screen, the table and away come before the people
DEGREES = 45.0
BATCH = 4096


def features(pose: np.ndarray, eyes: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Return (steps, targets, features) from one person's angles and the (people, 3) directions of the others."""
    head = pose[:, [2, 1]] / DEGREES
    habit = np.quantile(head, (0.1, 0.5, 0.9), axis=0)
    head[:, 1] -= np.quantile(head[:, 1], 0.7)  # faces and cameras differ in what reads as level
    has_eyes = np.isfinite(eyes[:, :1])
    own = np.hstack(
        [
            head,
            np.nan_to_num(eyes / DEGREES),
            has_eyes,
            np.tile([*habit[:, 0], habit[1, 1], len(directions) / 4], (len(head), 1)),
        ]
    )
    places = np.vstack([np.zeros((THINGS, 3)), directions / (DEGREES, DEGREES, 2)])
    kinds = np.eye(THINGS + 1)[np.minimum(np.arange(len(places)), THINGS)]
    misses = [0.6 * places[:, 0] - head[:, :1], (0.8 * places[:, 0] - own[:, 2:3]) * has_eyes]
    shape = (len(head), len(places))
    parts = [np.broadcast_to(part, (*shape, part.shape[-1])) for part in (own[:, None], places, kinds)]
    return np.concatenate([*parts, np.stack([*misses, *np.abs(misses)], axis=2)], axis=2).astype(np.float32)


def scores(weights: dict[str, Any], inputs: Any) -> Any:
    """Return (steps, targets) logits. It takes NumPy arrays, and in training torch's tensors."""

    def layer(name: str, values: Any) -> Any:
        return values @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    own = layer("second", layer("first", inputs).clip(0)).clip(0)
    return layer("out", (layer("own", own) + layer("all", own.mean(1))[:, None]).clip(0))[..., 0]


def probabilities(pose: np.ndarray, eyes: np.ndarray, directions: np.ndarray) -> np.ndarray:
    from scipy.special import softmax

    inputs = features(pose, eyes, directions)
    return np.vstack([softmax(scores(_weights(), inputs[i : i + BATCH]), axis=1) for i in range(0, len(inputs), BATCH)])


@cache
def _weights() -> dict[str, np.ndarray]:
    from safetensors.numpy import load_file

    return load_file(FILE)
