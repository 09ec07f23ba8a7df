"""Note whom a call puts forward as the speaker: by a border, or by showing them alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from meetsum.box import WHOLE, Box
from meetsum.engines.reading import Reader
from meetsum.sight import STEP_S, Highlight
from meetsum.vision.highlight import highlights
from meetsum.vision.seats import Seat
from meetsum.vision.shot import DARK, Shot
from meetsum.vision.tags import Tag, tag_of

MAIN_TILE = 3.0  # times the area of any other
MIN_TILE_SHAPE, MAX_TILE_SHAPE = 0.5, 2.05  # of one without a face
RETRY_STEPS = 45
MAX_REMEMBERED = 64
BLANK = 0.9  # of a picture that is one dark colour, as when the speaker's camera is off


@dataclass
class _Run:
    who: Seat | str  # a seat's name may be read later
    first: int
    last: int
    is_border: bool


class Spotlight:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._runs: list[_Run] = []
        self._open: dict[Seat | str, _Run] = {}
        self._read: list[tuple[Box, Tag | None, int]] = []
        self.tiles: list[Box] = []

    def update(self, shot: Shot, seats: Sequence[Seat], is_cut: bool) -> None:
        if shot.step % 2 == 0 or is_cut:  # a border stays for seconds
            self.tiles = highlights(shot)
        lit = [self._person_in(tile, seats, shot) for tile in self.tiles]
        people = [who for who in lit if who] or [who for who in [self._alone(seats, shot)] if who]
        going_on = (run for run in self._open.values() if run.last == shot.step - 1 and run.is_border == any(lit))
        self._open = {run.who: run for run in going_on if run.who in people}
        for who in people:
            if who not in self._open:
                self._open[who] = _Run(who, shot.step, shot.step, any(lit))
                self._runs.append(self._open[who])
            self._open[who].last = shot.step

    def highlights(self, sharing: Collection[int]) -> list[Highlight]:
        """`sharing` has the steps with a slide, where a boxed word or a footer can pass for a faceless tile."""
        has_borders = any(run.is_border and isinstance(run.who, Seat) for run in self._runs)
        found = []
        for run in self._runs:
            is_doubtful = isinstance(run.who, str) and (run.first + run.last) // 2 in sharing
            if not is_doubtful or (has_borders and run.is_border):
                name, label = (run.who, "") if isinstance(run.who, str) else (run.who.name, run.who.label)
                found.append(
                    Highlight(run.first * STEP_S, (run.last + 1) * STEP_S, name or label, bool(name), run.is_border)
                )
        return found

    def _person_in(self, tile: Box, seats: Sequence[Seat], shot: Shot) -> Seat | str | None:
        inside = [seat for seat in seats if tile.holds(seat.face)]
        if len(inside) > 1 or any(seat.is_shared or tile.area < 3 * seat.face.area for seat in inside):
            return None  # a room, whose tag is nobody's name; or a thing in someone's picture
        if any(seat.tag and seat.view.holds(tile) and seat.view.area > 2 * tile.area for seat in seats):
            return None
        if inside and inside[0].name:
            return inside[0]
        if (
            not inside
            and not MIN_TILE_SHAPE < tile.width * shot.size[0] / (tile.height * shot.size[1]) < MAX_TILE_SHAPE
        ):
            return None
        name = self._name(tile, shot, is_camera_off=not inside)
        if inside:
            inside[0].name = name
        return inside[0] if inside else name

    def _alone(self, seats: Sequence[Seat], shot: Shot) -> Seat | str | None:
        if not seats:
            level = np.median(shot.small[::4, ::4])
            is_blank = level < DARK and (abs(shot.small[::4, ::4] - level) < 6).mean() > BLANK
            return self._name(WHOLE, shot, is_camera_off=False) if is_blank else None
        main, *others = sorted(seats, key=lambda seat: -seat.view.area)
        return main if not main.is_shared and all(main.view.area > MAIN_TILE * o.view.area for o in others) else None

    def _name(self, tile: Box, shot: Shot, is_camera_off: bool) -> str | None:
        for known, tag, step in reversed(self._read):
            if known.likeness(tile) > 0.85 and (tag.is_shown(shot) if tag else shot.step < step + RETRY_STEPS):
                return tag.name if tag else None
        tag = tag_of(tile, shot, self._reader, is_camera_off)
        self._read = [*self._read[-MAX_REMEMBERED:], (tile, tag, shot.step)]
        return tag.name if tag else None
