"""Keep, for each face, whose picture it is in and what its tag says, and record its track."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from math import nan

import numpy as np

from meetsum.box import WHOLE, Box
from meetsum.engines.reading import Reader
from meetsum.sight import FaceTrack
from meetsum.vision.pose import face_height, head_pose, mouth_opening
from meetsum.vision.shot import Shot, figure
from meetsum.vision.tags import Tag, labels_of, tag_of
from meetsum.vision.tiles import Tiles
from meetsum.vision.tracking import Face

COLUMNS = 9
FIRST_WAIT, LONGEST_WAIT = 3, 270  # steps, before a missing tag is sought again
REPLACED = 0.45  # of a person's surroundings, changed in one step: the tile shows someone else
MIN_STEPS = 3


@dataclass(eq=False)
class Seat:
    label: str
    first: int
    face: Box
    view: Box = WHOLE
    is_shared: bool = False  # with other faces
    tag: Tag | None = None
    name: str | None = None
    read_at: int = 0
    wait: int = 1
    rows: array = field(default_factory=lambda: array("f"))

    @property
    def view_name(self) -> str:
        return " ".join(f"{edge:.1f}" for edge in vars(self.view).values()) if self.is_shared else self.label


class Seats:
    def __init__(self, reader: Reader, reads_tags: bool = True) -> None:
        self._reader, self._reads_tags = reader, reads_tags
        self._labels = (f"<face {number}>" for number in count(1))
        self.of: dict[Face, Seat] = {}
        self.all: list[Seat] = []
        self._outlasting: set[str] = set()  # tags that stayed through a cut to another picture
        self.tag_heights: dict[str, float] = {}  # the largest at which each name was read

    def update(self, shot: Shot, faces: Sequence[Face], changed: np.ndarray, is_cut: bool) -> None:
        self.of = {face: seat for face, seat in self.of.items() if face in faces}
        boxes = {face: shot.box(face.square) for face in faces}
        visible = [face for face in faces if face.seen_at == shot.step]
        for face in visible:
            seat = self.of.get(face)
            is_tagged = seat and seat.tag and seat.view.holds(boxes[face]) and seat.tag.is_shown(shot)
            if seat and seat.name and is_tagged and seat.view.area > 0.9 and is_cut and not seat.is_shared:
                self._outlasting.update([seat.name] * _is_replaced(seat, boxes[face], changed, is_cut=False))
            if not seat or (not is_tagged and _is_replaced(seat, boxes[face], changed, is_cut)):
                self._seat(face, shot)
            elif seat.tag and not is_tagged:
                seat.tag = None
        due = [face for face in visible if not self.of[face].tag and shot.step >= self.of[face].read_at]
        if due and self._reads_tags:
            self._read(due, boxes, shot)
        for face in visible:
            self._record(face, shot)

    def tracks(self) -> list[FaceTrack]:
        tracks = []
        if self._outlasting == set(self.tag_heights):  # a caption, since a call would have changed it
            for seat in self.all:
                seat.name = None
        for seat in self.all:
            rows = np.array(seat.rows, np.float32).reshape(-1, COLUMNS)
            if np.isfinite(rows[:, 0]).sum() >= MIN_STEPS:
                place, pose, eyes, mouth = np.hsplit(rows, (3, 6, 8))
                person = seat.name or seat.label
                tracks.append(
                    FaceTrack(person, bool(seat.name), seat.first, place, pose, eyes, mouth[:, 0], seat.view_name)
                )
        return tracks

    def _seat(self, face: Face, shot: Shot) -> Seat:
        seat = self.of[face] = Seat(next(self._labels), shot.step, shot.box(face.square))
        self.all.append(seat)
        return seat

    def _read(self, due: list[Face], boxes: dict[Face, Box], shot: Shot) -> None:
        tiles = Tiles(shot)
        found = {face: tiles.around(box) for face, box in boxes.items()}
        nested = {
            face
            for face, (tile, *_) in found.items()
            for other, *_ in found.values()
            if tile.likeness(other) < 0.8
            and max(tile.area, other.area) < 0.9
            and (tile.holds(other) or other.holds(tile))
        }
        # In a call nearly every face has a tile, and none lies in another. In a room, a shelf may look like one.
        is_call = 2 * sum(choices[0].area < 0.9 and face not in nested for face, choices in found.items()) > len(found)
        loose: dict[Face, Box] = {}
        for face in due:
            choices = found[face] if is_call else [WHOLE]
            own = [tile for tile in choices if sum(map(tile.holds, boxes.values())) == 1]
            tagged = ((tile, tag) for tile in own if (tag := tag_of(tile, shot, self._reader)))
            view, tag = next(tagged, ((own or choices)[0], None))
            if tag:
                self._assign(face, view, False, tag, shot)
            else:
                loose[face] = view
        if loose:
            self._label(loose, boxes, shot)

    def _label(self, loose: dict[Face, Box], boxes: dict[Face, Box], shot: Shot) -> None:
        """Seek names under faces that have no tile with a tag: those in a room, or in a tile without clear edges."""
        tiled = [seat for face, seat in self.of.items() if seat.tag and not seat.is_shared and face not in loose]
        rest = [box for face, box in boxes.items() if self.of.get(face) not in tiled]
        company = {face: sum(map(view.holds, rest)) for face, view in loose.items()}
        tags: dict[Face, Tag | None] = {}
        if tiled or max(company.values()) > 1:
            like = tiled[0].tag if tiled else None
            tags = dict(zip(boxes, labels_of(list(boxes.values()), shot, self._reader, like), strict=True))
        for face, view in loose.items():
            tag, box = tags.get(face), boxes[face]
            is_in_corner = tag is not None and tag.box.centre[0] < box.left - box.width / 2
            if tag and tiled and (not is_in_corner or any(seat.view.holds(tag.box) for seat in tiled)):
                tag, is_in_corner = None, False  # unlike the other tiles' tags, or another tile's own
            if is_in_corner or any(view.holds(seat.face) for seat in tiled):
                self._assign(face, _tile_guessed(box, tag), False, tag, shot)
            else:
                self._assign(face, view, company[face] > 1, tag, shot)

    def _assign(self, face: Face, view: Box, is_shared: bool, tag: Tag | None, shot: Shot) -> None:
        seat = self.of[face]
        if tag:
            self.tag_heights[tag.name] = max(tag.height_px, self.tag_heights.get(tag.name, 0))
        if tag and seat.name not in (None, tag.name):
            seat = self._seat(face, shot)
        elif seat.rows and seat.view.likeness(view) < 0.8:  # places are measured within the view
            before, seat = seat, self._seat(face, shot)
            seat.label, seat.name, seat.wait = before.label, before.name, before.wait
        seat.view, seat.is_shared, seat.tag, seat.name = view, is_shared, tag, tag.name if tag else seat.name
        seat.wait = FIRST_WAIT if tag else min(LONGEST_WAIT, 3 * seat.wait)
        seat.read_at = shot.step + seat.wait

    def _record(self, face: Face, shot: Shot) -> None:
        seat, (width, height) = self.of[face], shot.size
        seat.face, (x, y) = shot.box(face.square), seat.view.centre
        place = np.array([face.square.x - x * width, face.square.y - y * height, face_height(face.mesh)])
        seat.rows.extend([nan] * (COLUMNS * (shot.step - seat.first) - len(seat.rows)))
        roll, pitch, yaw = head_pose(face.mesh)
        eyes = yaw + face.eyes[0], pitch + face.eyes[1]
        seat.rows.extend([*place / (seat.view.width * width), roll, pitch, yaw, *eyes, mouth_opening(face.mesh)])


def _tile_guessed(face: Box, tag: Tag | None) -> Box:
    if tag is None:
        return figure(face)
    return Box(tag.box.left, figure(face).top, 2 * face.centre[0] - tag.box.left, tag.box.bottom)


def _is_replaced(seat: Seat, face: Box, changed: np.ndarray, is_cut: bool) -> bool:
    if seat.is_shared and not is_cut:  # in a room, so much change is someone moving
        return False
    around = changed[(figure(face) if seat.is_shared else seat.view).pixels(changed)]
    return not seat.view.holds(face) or bool(around.mean() > (REPLACED / 2 if is_cut else REPLACED))
