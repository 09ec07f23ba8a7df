"""Find the thin coloured border with which Zoom, Teams and Meet mark whoever speaks."""

from collections.abc import Iterator

import cv2
import numpy as np

from meetsum.box import Box
from meetsum.vision.shot import Shot
from meetsum.vision.tiles import MAX_SHAPE, MIN_SHAPE

COLUMNS = 96  # a border is long, so a few columns show it
REACH = 12  # pixels; a border is thinner
MIN_COLOUR, MIN_BRIGHTNESS, MIN_DIFFERENCE = 35, 115, 35
MIN_LENGTH = 7  # columns
MAX_SPREAD, MAX_SIDE_SPREAD = 25, 45  # levels by which a border's colour varies: along a side, and between sides
ROW_STEP, MAX_MISSES = 4, 2
MAX_LINES = 16
MIN_PICTURE_PX = 96


def highlights(shot: Shot) -> list[Box]:
    width, height = shot.size
    if min(width, height) < MIN_PICTURE_PX:
        return []
    frames: dict[Box, np.ndarray] = {}
    for first, last, row, colour in _level_lines(shot.picture):
        for step in (1, -1):  # the line may be the upper side or the lower
            found = _frame_from(shot.picture[row::step], first, last, colour)
            if found:
                left, right, length = found
                top, bottom = sorted((row, row + step * length))
                box = Box(left / width, top / height, (right + 1) / width, (bottom + 1) / height)
                if not any(
                    other.holds(box) and _is_like(own[None, None], colour, MAX_SIDE_SPREAD)
                    for other, own in frames.items()
                ):
                    frames[box] = colour
    # Where every tile has a frame, the speaker's is the one of another colour.
    colours = np.array([list(frames.values())])
    alike = {box: _is_like(colours, colour, MAX_SIDE_SPREAD).sum() for box, colour in frames.items()}
    return [box for box, count in alike.items() if count < 3 or count == len(frames)]


def _level_lines(picture: np.ndarray) -> Iterator[tuple[int, int, int, np.ndarray]]:
    """Yield the longest lines of one colour: their first and last x, their y, and that colour."""
    stride = picture.shape[1] / COLUMNS
    columns = cv2.resize(picture, (COLUMNS, len(picture)), interpolation=cv2.INTER_NEAREST)
    marks = cv2.morphologyEx(_ridges(columns), cv2.MORPH_CLOSE, np.ones((1, 3)))
    marks = cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((1, MIN_LENGTH)))
    outlines, _ = cv2.findContours(marks, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for x, y, wide, high in sorted(map(cv2.boundingRect, outlines), key=lambda line: -line[2])[:MAX_LINES]:
        band = columns[y : y + high, x : x + wide]
        row = y + int((np.ptp(band, axis=2) * marks[y : y + high, x : x + wide]).sum(axis=1).argmax())
        colour = np.median(columns[row, x : x + wide], axis=0).astype(np.uint8)
        own = np.flatnonzero(_is_like(columns[row : row + 1, x : x + wide], colour, MAX_SPREAD)[0])
        if len(own) >= max(MIN_LENGTH, 0.7 * wide):
            yield round(stride * (x + own[0])), round(stride * (x + own[-1])), row, colour


def _frame_from(picture: np.ndarray, first: int, last: int, colour: np.ndarray) -> tuple[int, int, int] | None:
    """Follow a line in the first row round a rectangle. Return its left and right x, and its height."""
    slack = round(2.5 * picture.shape[1] / COLUMNS)  # round corners end a level side early
    corner, longest = min(2 * REACH, (last - first) // 6), round((last - first) / MIN_SHAPE)
    if len(picture) <= max(corner, (last - first) / MAX_SHAPE):
        return None
    sides = []
    for near in (first, last):
        start = max(0, near - slack)
        misses = ~_is_like(picture[corner:longest:ROW_STEP, start : near + slack], colour, MAX_SIDE_SPREAD)
        runs = (np.cumsum(misses, axis=0) <= MAX_MISSES).sum(axis=0)
        sides.append((start + int(runs.argmax()), corner + ROW_STEP * (int(runs.max()) - MAX_MISSES)))
    (left, one), (right, other) = sides
    for length in sorted((one, other)):  # a name tag may hide the end of one side
        if min(one, other) > 0.7 * length and MIN_SHAPE < (right - left) / max(1, length) < MAX_SHAPE:
            around = picture[max(0, length - REACH) : length + corner + REACH, left:right:ROW_STEP]
            shares = _is_like(around, colour, MAX_SIDE_SPREAD).mean(axis=1)
            inside = _is_like(picture[length // 2 :][:1, left:right], colour, MAX_SPREAD).mean()
            if shares.max() > 0.5 and inside < 0.8:
                return left, right, max(0, length - REACH) + int(shares.argmax())
    return None


def _is_like(pixels: np.ndarray, colour: np.ndarray, spread: int) -> np.ndarray:
    low, high = (tuple(np.clip(colour.astype(int) + sign * spread, 0, 255).tolist()) for sign in (-1, 1))
    return cv2.inRange(np.ascontiguousarray(pixels), low, high) > 0


def _ridges(picture: np.ndarray) -> np.ndarray:
    """Mark bright, coloured pixels that are unlike those a little above and below."""
    padded = cv2.copyMakeBorder(picture, REACH, REACH, 0, 0, cv2.BORDER_CONSTANT)
    above, below = (_largest(cv2.absdiff(picture, other)) for other in (padded[: -2 * REACH], padded[2 * REACH :]))
    brightest, dimmest = _largest(picture), 255 - _largest(255 - picture)
    is_coloured = (brightest - dimmest >= MIN_COLOUR) & (brightest >= MIN_BRIGHTNESS)
    return (is_coloured & (np.minimum(above, below) >= MIN_DIFFERENCE)).astype(np.uint8)


def _largest(picture: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(picture)
    return np.maximum(np.maximum(red, green), blue)
