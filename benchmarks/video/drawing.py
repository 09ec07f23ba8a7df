"""Anti-aliased shapes and text. A sprite is an RGBA picture whose colours are already multiplied by its alpha."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[float, ...]
Size = tuple[int, int]  # width, height
WHITE = (255, 255, 255)


def blank(size: Size, colour: Colour = (0, 0, 0, 0)) -> np.ndarray:
    return np.full((1, size[0], len(colour)), colour, np.uint8).repeat(size[1], axis=0)


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    return tuple(a + (b - a) * share for a, b in zip(colour, other, strict=True))


def fill(picture: np.ndarray, points: ArrayLike, colour: Colour) -> None:
    cv2.fillPoly(picture, [_sixteenths(points)], (*colour, 255), cv2.LINE_AA, 4)


def stroke(picture: np.ndarray, points: ArrayLike, colour: Colour, width: float) -> None:
    cv2.polylines(picture, [_sixteenths(points)], False, (*colour, 255), max(1, round(width)), cv2.LINE_AA, 4)


def oval(x: float, y: float, across: float, down: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 32)
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)])


def plate(size: Size, colour: Colour, radius: float = 0, outline: int = 0) -> np.ndarray:
    """Return a sprite of a rounded rectangle, or of its outline alone."""
    large = Image.new("RGBA", (size[0] * 2, size[1] * 2))
    ink = tuple(map(round, colour))
    corners = (0, 0, large.width - 1, large.height - 1)
    ImageDraw.Draw(large).rounded_rectangle(corners, radius * 2, None if outline else ink, ink, outline * 2)
    return np.array(large.convert("RGBa").reduce(2))


@lru_cache(256)
def lettering(text: str, size: float, colour: Colour = WHITE) -> np.ndarray:
    font = ImageFont.load_default(size)
    image = Image.new("RGBA", (round(font.getlength(text)) + 2, round(size * 1.3)))
    ImageDraw.Draw(image).text((1, 0), text, tuple(map(round, colour)), font)
    return np.array(image.convert("RGBa"))


def paste(picture: np.ndarray, sprite: np.ndarray, x: float, y: float, centred: bool = False) -> None:
    left, top = (round(x - centred * sprite.shape[1] / 2), round(y - centred * sprite.shape[0] / 2))
    sprite = sprite[max(0, -top) :, max(0, -left) :]
    under = picture[max(0, top) :, max(0, left) :][: sprite.shape[0], : sprite.shape[1]]
    if under.size:
        sprite = sprite[: under.shape[0], : under.shape[1]]
        clear = cv2.merge([255 - sprite[..., 3]] * under.shape[2])
        over = sprite if under.shape[2] == 4 else cv2.cvtColor(sprite, cv2.COLOR_RGBA2RGB)
        under[:] = cv2.add(cv2.multiply(under, clear, scale=1 / 255), over)


def _sixteenths(points: ArrayLike) -> np.ndarray:
    return np.rint(np.asarray(points) * 16).astype(np.int32)
