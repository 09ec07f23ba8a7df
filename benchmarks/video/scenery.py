"""A meeting room in perspective. Places are in metres: x right, y up from the floor, z away from the screen's wall."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.video.drawing import Colour, Size, blank, fill, mixed, oval

Place = tuple[float, float, float]
TABLE_M = 0.76
BOOKS = ((168, 78, 70), (66, 110, 150), (218, 176, 92), (84, 134, 112), (226, 216, 196), (110, 88, 130))


def axes(direction: ArrayLike) -> np.ndarray:
    """Return right, up and forward, for a level view in a direction."""
    forward = np.divide(direction, np.linalg.norm(direction))
    right = np.array([forward[2], 0, -forward[0]]) / np.hypot(forward[0], forward[2])
    return np.array([right, np.cross(forward, right), forward])


@dataclass(frozen=True)
class Camera:
    place: Place
    aim: Place
    field_deg: float  # from side to side
    size: Size = (1280, 720)

    @cached_property
    def focal_px(self) -> float:
        return self.size[0] / 2 / np.tan(np.radians(self.field_deg / 2))

    def local(self, places: ArrayLike) -> np.ndarray:
        return np.subtract(places, self.place) @ axes(np.subtract(self.aim, self.place)).T

    def pixels(self, local: np.ndarray) -> np.ndarray:
        return local[..., :2] / local[..., 2:] * (self.focal_px, -self.focal_px) + np.divide(self.size, 2)

    def paint(self, picture: np.ndarray, corners: ArrayLike, colour: Colour) -> None:
        """Fill a flat shape, less what lies behind the camera."""
        local, kept, near = self.local(corners), [], 0.1
        for a, b in zip(local, np.roll(local, -1, axis=0), strict=True):
            if a[2] >= near:
                kept.append(a)
            if (a[2] >= near) != (b[2] >= near):
                kept.append(a + (b - a) * (near - a[2]) / (b[2] - a[2]))
        if kept:
            fill(picture, self.pixels(np.array(kept)), colour)


def walls(camera: Camera, heads: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    wall = mixed((232, 222, 204), (204, 218, 220), rng.random())
    picture, back = blank(camera.size, mixed(wall, (90, 80, 70), 0.12)), heads[:, 2].max() + 1.2

    def panel(left: float, right: float, low: float, high: float, colour: Colour) -> None:
        camera.paint(picture, [(left, low, back), (right, low, back), (right, high, back), (left, high, back)], colour)

    camera.paint(picture, [(-3, 0, -1), (3, 0, -1), (3, 0, back), (-3, 0, back)], (122, 116, 112))
    panel(-3, 3, 0, 4, wall)
    panel(-3, 3, 0, 0.85, mixed(wall, (70, 110, 110), 0.5))
    panel(-3, 3, 0.85, 0.89, (244, 240, 232))
    panel(-0.66, 0.66, 1.05, 2.15, (248, 246, 240))
    for left in (-0.61, -0.19, 0.23):
        for low in (1.1, 1.62):
            panel(left, left + 0.38, low, low + 0.48, (192, 220, 236))
    for left in (-2.3, 1.15):
        panel(left, left + 1.15, 0, 2.06, (156, 116, 80))
        for low in np.arange(0.1, 2, 0.39):
            panel(left + 0.04, left + 1.11, low, low + 0.35, (104, 76, 54))
            for x in left + np.arange(0.06, 1.05, 0.055):
                if rng.random() < 0.85:
                    panel(x, x + 0.048, low, low + rng.uniform(0.2, 0.3), BOOKS[rng.integers(len(BOOKS))])
    return cv2.GaussianBlur(picture, (0, 0), 1.6)


def table(camera: Camera, papers: np.ndarray) -> np.ndarray:
    """Return a sprite of a table that holds a sheet of paper at each place given."""
    sprite, front = blank(camera.size), papers[:, 2].min()
    ends = [(papers[:, 0].min() - 0.1, 0, front - 1.2), (papers[:, 0].max() + 0.1, 0, front - 1.2)]
    rounded = (np.vstack([papers, ends])[:, None, ::2] + oval(0, 0, 0.42, 0.26)).reshape(-1, 2)
    outline = np.insert(cv2.convexHull(rounded.astype(np.float32))[:, 0], 1, TABLE_M, axis=1)
    camera.paint(sprite, outline - (0, 0.03, 0), (150, 108, 70))
    camera.paint(sprite, outline, (200, 158, 112))
    for paper in papers:
        sheet = np.array([(-0.1, 0, -0.13), (0.11, 0, -0.14), (0.12, 0, 0.13), (-0.09, 0, 0.14)])
        camera.paint(sprite, paper + sheet, (248, 246, 240))
    return sprite
