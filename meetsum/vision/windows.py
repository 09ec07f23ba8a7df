"""The squares of a picture in which faces are sought."""

from collections.abc import Sequence
from math import ceil

import cv2
import numpy as np

from meetsum.engines.faces import Square
from meetsum.vision.shot import Shot


def windows(size: tuple[int, int], smallest_px: int, ratio: float, overlap: float) -> list[Square]:
    """Cover a picture with overlapping squares of each scale, the largest first."""
    largest = max(min(size), smallest_px)
    scales = 1 + ceil(np.log(largest / smallest_px) / np.log(ratio))
    squares = []
    for side in np.geomspace(largest, smallest_px, scales).tolist():
        xs, ys = (
            np.linspace(side / 2, length - side / 2, 1 + max(0, ceil((length - side) / (side * (1 - overlap)))))
            for length in size
        )
        squares += [Square(x, y, side) for y in ys.tolist() for x in xs.tolist()]
    return squares


def edges_in(grid: np.ndarray, squares: Sequence[Square], shot: Shot) -> np.ndarray:
    """Return the squares' tops, bottoms, lefts and rights in a smaller view of the shot."""
    places = [shot.box(square).pixels(grid) for square in squares]
    edges = np.array([(rows.start, rows.stop, columns.start, columns.stop) for rows, columns in places])
    return np.minimum(edges, np.repeat(grid.shape, 2)).T


def sums_within(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    sums, (top, bottom, left, right) = cv2.integral(values, sdepth=cv2.CV_64F), edges
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
