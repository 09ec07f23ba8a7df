"""One picture, and the cheap views of it that several steps need."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Square
from meetsum.sight import STEP_S

SMALL = (320, 180)  # whatever the picture's shape
CHANGED = 20  # grey levels; less is noise
DARK = 70  # a call's canvas is darker
MIN_GROUND = 0.35
HALVED_FROM = 1000  # pixels of width


@dataclass(frozen=True, eq=False)
class Shot:
    step: int
    picture: np.ndarray

    @property
    def time(self) -> float:
        return self.step * STEP_S

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    @cached_property
    def half(self) -> np.ndarray:
        """Small enough to scan, and large enough for a thin border to show."""
        width, height = self.size
        return cv2.resize(self.picture, (width // 2, height // 2)) if width >= HALVED_FROM else self.picture

    @cached_property
    def small(self) -> np.ndarray:
        grey = cv2.resize(cv2.cvtColor(self.half, cv2.COLOR_RGB2GRAY), (2 * SMALL[0], 2 * SMALL[1]))
        return cv2.resize(grey, SMALL, interpolation=cv2.INTER_AREA)

    @cached_property
    def ground(self) -> int | None:
        """The one grey level that fills much of the picture, as on a slide. A camera's has none."""
        counts = np.convolve(np.bincount(self.small.ravel(), minlength=256), np.ones(3), "same")
        return int(counts.argmax()) if counts.max() > MIN_GROUND * self.small.size else None

    def box(self, square: Square) -> Box:
        (width, height), half = self.size, square.side / 2
        return Box(
            (square.x - half) / width, (square.y - half) / height, (square.x + half) / width, (square.y + half) / height
        )

    def patch(self, box: Box, size: tuple[int, int]) -> np.ndarray:
        """Return a grey miniature of a part, by which to tell later whether it changed."""
        part = self.picture[box.pixels(self.picture)]
        if not part.size:
            return np.zeros(size[::-1], np.uint8)
        twice = cv2.cvtColor(cv2.resize(part, (2 * size[0], 2 * size[1])), cv2.COLOR_RGB2GRAY)
        return cv2.resize(twice, size, interpolation=cv2.INTER_AREA)


def changes(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return cv2.absdiff(before, after) > CHANGED


def figure(face: Box) -> Box:
    """Guess where the whole person is."""
    return face.part(Box(-1.2, -0.7, 2.2, 5.0))
