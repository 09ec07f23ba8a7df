"""Find the rectangle of one camera's picture, by the straight, sharp edges that a call's layout gives it."""

import cv2
import numpy as np

from meetsum.box import WHOLE, Box
from meetsum.vision.shot import Shot

MIN_STEP = 4  # grey levels across an edge
MIN_SIDE_SHARE, SURE_SIDE_SHARE = 0.6, 0.85  # of a side, that must be edge
LINES_PER_SIDE = 7
USUAL_SHAPES, SHAPE_SLACK = (16 / 9, 4 / 3), 0.04
MIN_SHAPE, MAX_SHAPE = 0.4, 2.8
MAX_CHOICES = 3


class Tiles:
    def __init__(self, shot: Shot) -> None:
        # Running sums of edge along every column and every row, so that any side costs one subtraction.
        self._down = np.cumsum(_edges(shot.half), axis=0, dtype=np.int32)
        self._along = np.cumsum(_edges(cv2.transpose(shot.half)), axis=0, dtype=np.int32)

    def around(self, inner: Box) -> list[Box]:
        """Return the likeliest tiles that enclose a box, the best first. The whole picture is always one."""
        height, width = self._down.shape
        rows, columns = inner.pixels(self._down)
        lefts, rights = _lines(self._down, rows, columns)
        tops, bottoms = _lines(self._along, columns, rows)
        left, top, right, bottom = (side.ravel() for side in np.meshgrid(lefts, tops, rights, bottoms))
        wide, high = np.maximum(right - left, 1), np.maximum(bottom - top, 1)
        shares, second = np.sort(
            [
                *((self._down[bottom, x] - self._down[top, x]) / high for x in (left, right)),
                *((self._along[right, y] - self._along[left, y]) / wide for y in (top, bottom)),
            ],
            axis=0,
        )[:2]
        shape = wide / high
        is_usual = np.min([abs(shape / usual - 1) for usual in USUAL_SHAPES], axis=0) < SHAPE_SLACK
        fits = shares >= np.where(is_usual, MIN_SIDE_SHARE, SURE_SIDE_SHARE)
        fits &= (second >= 0.75) & (shape > MIN_SHAPE) & (shape < MAX_SHAPE)
        # A window or a shelf behind someone is a rectangle too, but their body hides its lower side.
        first, last = columns.start, min(columns.stop, width - 1)
        fits &= self._along[last, bottom] - self._along[first, bottom] >= MIN_SIDE_SHARE * (last - first)
        found: list[Box] = []
        for i in sorted(np.flatnonzero(fits), key=lambda i: wide[i] * high[i] * (1 if is_usual[i] else 1.9)):
            box = Box(
                *(np.array([left[i], top[i], right[i] + 1, bottom[i] + 1]) / [width, height, width, height]).tolist()
            )
            if all(box.likeness(other) < 0.85 for other in found):
                found.append(box)
            if len(found) == MAX_CHOICES or (is_usual[i] and shares[i] >= SURE_SIDE_SHARE):
                break
        return found or [WHOLE]


def _edges(picture: np.ndarray) -> np.ndarray:
    """Mark upright edges that are sharper than their surroundings. The picture's own sides count as such."""
    steps = np.max(cv2.split(cv2.absdiff(picture[:, 2:], picture[:, :-2])), axis=0)
    edges = (steps >= MIN_STEP) & (steps >= 1.5 * cv2.blur(steps, (11, 1)))
    return np.pad(edges, ((0, 0), (1, 1)), constant_values=True)


def _lines(sums: np.ndarray, along: slice, across: slice) -> tuple[np.ndarray, np.ndarray]:
    """Return the strongest lines that pass a box on each side."""
    length, count = sums.shape
    first, last = (
        max(0, along.start - (along.stop - along.start) // 2),
        min(length - 1, along.stop + (along.stop - along.start) // 2),
    )
    strength = (sums[last] - sums[min(first, last)]) / max(1, last - first)
    strength = np.where(strength >= 0.4, strength + sums[-1] / length, 0)
    peaks = np.flatnonzero((strength > 0) & (strength >= np.roll(strength, 1)) & (strength > np.roll(strength, -1)))
    peaks = peaks[np.argsort(-strength[peaks], kind="stable")]
    before, after = peaks[peaks < across.start], peaks[peaks >= across.stop]
    return np.append(before[:LINES_PER_SIDE], 0), np.append(after[:LINES_PER_SIDE], count - 1)
