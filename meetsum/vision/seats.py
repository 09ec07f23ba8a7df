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
from meetsum.vision.shot import Shot, changes, figure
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

    def update(self, shot: Shot, faces: Sequence[Face], changed: np.ndarray, is_cut: bool) -> None:
        self.of = {face: seat for face, seat in self.of.items() if face in faces}
        boxes = {face: shot.box(face.square) for face in faces}
        visible = [face for face in faces if face.seen_at == shot.step]
        for face in visible:
            seat = self.of.get(face)
            is_tagged = seat and seat.tag and seat.view.holds(boxes[face]) and seat.tag.is_shown(shot)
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
        for seat in self.all:
            rows = np.array(seat.rows, np.float32).reshape(-1, COLUMNS)
            if np.isfinite(rows[:, 0]).sum() >= MIN_STEPS:
                place, pose, eyes, mouth = np.hsplit(rows, (3, 6, 8))
                person = seat.name or seat.label
                tracks.append(FaceTrack(person, bool(seat.name), seat.first, place, pose, eyes, mouth[:, 0], seat.view_name))
        return tracks

    def _seat(self, face: Face, shot: Shot) -> Seat:
        seat = self.of[face] = Seat(next(self._labels), shot.step, shot.box(face.square))
        self.all.append(seat)
        return seat

    def _read(self, due: list[Face], boxes: dict[Face, Box], shot: Shot) -> None:
        tiles = Tiles(shot)
        while due:
            face = due[0]
            choices = tiles.around(boxes[face])
            alone = [tile for tile in choices if sum(map(tile.holds, boxes.values())) == 1]
            if alone:
                tagged = ((tile, tag) for tile in alone if (tag := tag_of(tile, shot, self._reader)))
                view, tag = next(tagged, (alone[0], None))
                found = {face: tag}
            else:
                view = choices[0]
                together = [other for other in self.of if other is face or (view.holds(boxes[other]) and (other in due or self.of[other].is_shared or self.of[other].view.likeness(view) > 0.8))]
                tags = labels_of([boxes[other] for other in together], view, shot, self._reader)
                found = dict(zip(together, tags, strict=True))
            for one, tag in found.items():
                self._assign(one, view, not alone, tag, shot)
            due = [other for other in due if other not in found]

    def _assign(self, face: Face, view: Box, is_shared: bool, tag: Tag | None, shot: Shot) -> None:
        seat = self.of[face]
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
        seat.rows.extend([*place / (seat.view.width * width), *head_pose(face.mesh), *face.eyes, mouth_opening(face.mesh)])


def _is_replaced(seat: Seat, face: Box, changed: np.ndarray, is_cut: bool) -> bool:
    around = changed[(figure(face) if seat.is_shared else seat.view).pixels(changed)]
    return not seat.view.holds(face) or around.mean() > (REPLACED / 2 if is_cut else REPLACED)
