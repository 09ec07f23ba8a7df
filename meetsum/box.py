"""A place in a picture, in shares of its width and height from the top left corner."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, other: Box) -> bool:
        x, y = other.centre
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def likeness(self, other: Box) -> float:
        """Intersection over union."""
        width = min(self.right, other.right) - max(self.left, other.left)
        shared = max(0.0, width) * max(0.0, min(self.bottom, other.bottom) - max(self.top, other.top))
        return shared / (self.area + other.area - shared) if shared else 0.0

    def part(self, inner: Box) -> Box:
        """Place a box that is given in shares of this one. Shares beyond 0 and 1 reach outside it."""
        xs = (self.left + share * self.width for share in (inner.left, inner.right))
        ys = (self.top + share * self.height for share in (inner.top, inner.bottom))
        (left, right), (top, bottom) = xs, ys
        return Box(left, top, right, bottom)

    def pixels(self, picture: np.ndarray) -> tuple[slice, slice]:
        """Return the rows and columns of a picture that lie in the box."""
        height, width = picture.shape[:2]
        return (
            slice(max(0, round(self.top * height)), max(0, round(self.bottom * height))),
            slice(max(0, round(self.left * width)), max(0, round(self.right * width))),
        )


WHOLE = Box(0.0, 0.0, 1.0, 1.0)


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
