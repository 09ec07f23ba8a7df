"""Find the thin coloured border with which Zoom, Teams and Meet mark whoever speaks."""

from itertools import combinations

import cv2
import numpy as np

from meetsum.box import Box
from meetsum.vision.shot import Shot
from meetsum.vision.tiles import MAX_SHAPE, MIN_SHAPE

STRIDE = 8  # a border is long, so every eighth column shows it
REACH = 5  # pixels; a border is thinner
MIN_COLOUR, MIN_BRIGHTNESS, MIN_DIFFERENCE = 35, 140, 35
MIN_WIDTH = 0.07  # of the picture
MIN_SIDE_SHARE = 0.7
MAX_SPREAD = 16  # levels by which a border's colour varies along it
MAX_LINES = 24


def highlights(shot: Shot) -> list[Box]:
    picture = shot.half
    height, width = picture.shape[:2]
    level = _ridges(cv2.resize(picture, (width // STRIDE, height), interpolation=cv2.INTER_NEAREST))
    level = cv2.morphologyEx(cv2.dilate(level, np.ones((2, 1))), cv2.MORPH_CLOSE, np.ones((1, 3)))
    level = cv2.morphologyEx(level, cv2.MORPH_OPEN, np.ones((1, round(MIN_WIDTH * width / STRIDE) | 1)))
    lines = [
        cv2.boundingRect(outline) for outline in cv2.findContours(level, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    ]
    lines = [line for line in lines if _is_even(picture, *line)]
    lines = sorted(sorted(lines, key=lambda line: -line[2])[:MAX_LINES], key=lambda line: line[1])
    boxes: list[Box] = []
    for (x, top, wide, _), (other_x, y, other_wide, high) in combinations(lines, 2):
        # A name tag may hide part of the lower side.
        left, right, bottom = STRIDE * min(x, other_x), STRIDE * max(x + wide, other_x + other_wide), y + high
        if (
            STRIDE * min(wide, other_wide) > 0.5 * (right - left)
            and MIN_SHAPE < (right - left) / (bottom - top) < MAX_SHAPE
        ):
            sides = [_side(picture[top:bottom], near) for near in (left, right)]
            if sides[0] is not None and sides[1] is not None and sides[0] < sides[1]:
                box = Box(sides[0] / width, top / height, (sides[1] + 1) / width, bottom / height)
                boxes += [box] * all(box.likeness(other) < 0.3 for other in boxes)
    return boxes


def _ridges(picture: np.ndarray) -> np.ndarray:
    """Mark bright, coloured pixels that are unlike those a little above and below."""
    padded = cv2.copyMakeBorder(picture, REACH, REACH, 0, 0, cv2.BORDER_CONSTANT)
    above, below = (_largest(cv2.absdiff(picture, other)) for other in (padded[: -2 * REACH], padded[2 * REACH :]))
    brightest, dimmest = _largest(picture), 255 - _largest(255 - picture)
    is_coloured = (brightest - dimmest >= MIN_COLOUR) & (brightest >= MIN_BRIGHTNESS)
    return (is_coloured & (np.minimum(above, below) >= MIN_DIFFERENCE)).astype(np.uint8)


def _is_even(picture: np.ndarray, x: int, y: int, wide: int, high: int) -> bool:
    band = picture[max(0, y - 1) : y + high, STRIDE * x : STRIDE * (x + wide) : STRIDE].astype(np.int16)
    strays = np.median(abs(band - np.median(band, axis=1, keepdims=True)).max(axis=2), axis=1)
    return high <= 2 * REACH and bool(strays[np.ptp(band, axis=2).mean(axis=1).argmax()] <= MAX_SPREAD)


def _largest(picture: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(picture)
    return np.maximum(np.maximum(red, green), blue)


def _side(rows: np.ndarray, near: int) -> int | None:
    """Find an upright side near this column. Round corners end a level side early."""
    first = max(0, near - 3 * STRIDE)
    shares = _ridges(cv2.transpose(rows[::4, first : near + 3 * STRIDE])).mean(axis=1)
    return first + int(shares.argmax()) if shares.max() >= MIN_SIDE_SHARE else None
