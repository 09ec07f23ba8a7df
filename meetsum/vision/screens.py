"""Read what is shared, once each time that it changes and comes to rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import cv2
import numpy as np

from meetsum.box import WHOLE, Box, enclosing
from meetsum.engines.reading import Reader, Text
from meetsum.vision.seats import Seat
from meetsum.vision.shot import DARK, Shot, changes, figure
from meetsum.vision.tags import name_in

MIN_CHANGE, SMALLEST_CHANGE = 0.001, 0.0002  # of the picture: a short line of text, and one figure
MIN_CHANGE_WITHOUT_TEXT = 0.01
RESTLESS = 0.2  # of recent steps; a place that changes so often is a film
MIN_FREE = 0.2  # of an area, that shows neither a camera nor a film
MEMORY = 0.1
MAX_READINGS, STEPS_PER_READING = 20, 25  # at once, and in the long run
READING_WIDTH_PX = 896
MAX_LINES = 40
MIN_CONFIDENCE = 0.85
MIN_WORDS = 3
TITLE_HEIGHT = 0.04  # of the picture
MIDDLE, MINIATURE = Box(0.3, 0.3, 0.7, 0.7), (48, 27)
MIN_GALLERY_TILE = 0.08  # of the picture; a thumbnail is smaller


@dataclass
class Showing:
    """A stretch of steps in which the same text stands."""

    lines: list[Text]
    box: Box
    key: int
    last: int
    is_filmed: bool  # it lies in a camera's picture, so it may be a poster
    miniature: np.ndarray

    def clear_of(self, cameras: Sequence[Box]) -> None:
        self.lines = [line for line in self.lines if not any(box.holds(line.box) for box in cameras)] or self.lines
        self.box = _clear_of(cameras, _content(self.lines))


class Screens:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._read: np.ndarray | None = None
        self._restless: np.ndarray | float = 0.0
        self._allowance = float(MAX_READINGS)
        self.showing: Showing | None = None
        self.all: list[Showing] = []

    def update(self, shot: Shot, changed: np.ndarray, seats: Sequence[Seat], lit: Sequence[Box]) -> None:
        self._restless = (1 - MEMORY) * self._restless + MEMORY * changed.astype(np.float32)
        self._allowance = min(MAX_READINGS, self._allowance + 1 / STEPS_PER_READING)
        cameras = _cameras(seats, shot)
        free = cv2.dilate((self._restless > RESTLESS).astype(np.uint8), np.ones((5, 5))) == 0
        for box in cameras:
            free[box.pixels(free)] = False
        if self.showing and free[_content(self.showing.lines).pixels(free)].mean() < MIN_FREE:
            self.forget()  # cameras stand where the text was
        moved = 1.0 if self._read is None else (changes(self._read, shot.small) & free).mean()
        has_spare = self._allowance > 0.8 * MAX_READINGS  # a pointer must not use them up
        least = SMALLEST_CHANGE if has_spare else MIN_CHANGE
        if moved <= (least if self.showing else MIN_CHANGE_WITHOUT_TEXT):
            if self.showing and self.showing.last >= shot.step - STEPS_PER_READING:
                self.showing.last = shot.step
                if shot.step <= self.showing.key + STEPS_PER_READING:  # small faces take a moment to find
                    self.showing.clear_of(cameras)
        elif (changed & free).mean() <= MIN_CHANGE and self._allowance >= 1:
            self._read = shot.small
            self.showing = self._showing(shot, free, cameras, seats, lit) if free.mean() > MIN_FREE else None
            self.all += filter(None, [self.showing])

    def forget(self) -> None:
        self.showing = self._read = None

    def _showing(
        self, shot: Shot, free: np.ndarray, cameras: list[Box], seats: Sequence[Seat], lit: Sequence[Box]
    ) -> Showing | None:
        if shot.small[free].std() < 2:
            return None
        self._allowance -= 1
        boxes = self._reader.find(shot.picture, READING_WIDTH_PX / max(shot.size))
        boxes = [
            box for box in boxes if not any(tile.holds(box) for tile in [*cameras, *(t for t in lit if t.area < 0.1)])
        ]
        boxes = sorted(sorted(boxes, key=lambda box: -box.height)[:MAX_LINES], key=lambda box: box.top)
        lines = [self._reader.read(shot.picture, box) for box in boxes]
        lines = [line for line in lines if line.confidence >= MIN_CONFIDENCE and sum(map(str.isalnum, line.text)) > 1]
        is_terse = sum(max(len(line.text.split()), len(line.text.encode()) // 9) for line in lines) < MIN_WORDS
        is_filled = any(seat.view.area > 0.5 for seat in seats)
        stands_out = self.showing is not None or any(line.box.height > TITLE_HEIGHT for line in lines)
        # With little or no text, it takes an even ground, and not the dark one of a camera that is off.
        if is_terse and (is_filled or not stands_out or (shot.ground or 0) < DARK):
            return None
        if self.showing and lines and all(line.text != lines[0].text for line in self.showing.lines):
            self._allowance += 0.8  # someone is going through slides, not scrolling
        text = _content(lines)
        ground = shot.small[text.part(Box(-0.1, -0.1, 1.1, 1.1)).pixels(shot.small)]
        if np.median(ground) < DARK and _are_names(lines, [*lit, *(seat.view for seat in seats if seat.name)]):
            return None
        is_filmed = any(seat.view.holds(text) for seat in seats)
        return Showing(
            lines,
            _clear_of(cameras, text),
            shot.step,
            shot.step,
            is_filmed,
            shot.patch(WHOLE, MINIATURE) * (cv2.resize(free.astype(np.uint8), MINIATURE) > 0),
        )


def _content(lines: Sequence[Text]) -> Box:
    return enclosing(line.box for line in lines) if lines else MIDDLE


def _cameras(seats: Sequence[Seat], shot: Shot) -> list[Box]:
    """Return the places that show people, and the tiles in line with them whose camera is off."""
    tiles = list({seat.view for seat in seats if (seat.name and not seat.is_shared) or seat.view.area < 0.5})
    others = [figure(seat.face) for seat in seats if seat.view not in tiles]
    band = enclosing(tiles) if len(tiles) > 1 else WHOLE
    shifts = (
        [Box(0, n, 1, n + 1) for n in (-1, 1)] if band.width < 1.3 * min((t.width for t in tiles), default=0) else []
    )
    shifts += (
        [Box(n, 0, n + 1, 1) for n in (-1, 1)] if band.height < 1.3 * min((t.height for t in tiles), default=0) else []
    )
    middle = np.median(shot.small[MIDDLE.pixels(shot.small)][::4, ::4])
    for tile, shift in product(tuple(tiles), shifts if len(tiles) > 1 else ()):
        while WHOLE.holds(tile := tile.part(shift)) and not any(other.holds(tile) for other in tiles):
            level = np.median(shot.small[tile.pixels(shot.small)][::2, ::2])
            if level >= DARK or abs(level - middle) < 4:
                break
            tiles.append(tile)
    return [*tiles, *others, *(seat.tag.box for seat in seats if seat.tag)]


def _are_names(lines: Sequence[Text], tiles: Sequence[Box]) -> bool:
    """Tell a gallery in which most cameras are off."""
    names = {line.box: name for line in lines if (name := name_in(line)) and len(name.split()) <= 4}
    is_abreast = any(abs(a.top - b.top) < a.height / 3 for a, b in combinations(names, 2))
    is_doubled = any(a.startswith(b) or b.startswith(a) for a, b in combinations(names.values(), 2))  # tag and middle
    is_gallery = is_abreast or is_doubled or any(tile.area >= MIN_GALLERY_TILE for tile in tiles)
    return bool(lines) and len(names) >= 0.8 * len(lines) and is_gallery


def _clear_of(cameras: Sequence[Box], text: Box) -> Box:
    """Crop the picture to leave out the cameras, as far as the text allows."""
    box = WHOLE
    for camera in cameras:
        if box.likeness(camera):
            crops = [
                replace(box, right=camera.left),
                replace(box, left=camera.right),
                replace(box, bottom=camera.top),
                replace(box, top=camera.bottom),
            ]
            whole = [crop for crop in crops if crop.holds(text) and enclosing([crop, text]).area < 1.03 * crop.area]
            box = max(whole, key=lambda crop: crop.area, default=box)
    return box
