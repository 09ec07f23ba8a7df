"""Follow faces from step to step with the mesh. The detector runs only to find one, or to find it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import hypot, inf, nan

import cv2
import numpy as np

from meetsum.engines.faces import Faces, Square, square_around
from meetsum.vision.pose import eye_turn, mouth_opening
from meetsum.vision.running import Map
from meetsum.vision.shot import Shot

MIN_DETECTION, MIN_CLOSE_DETECTION = 0.4, 0.6
MIN_NEW, MIN_KNOWN = 0.95, 0.5  # the mesh's belief that it is a face
MIN_FACE_PX = 20
STRIDE = 2.5  # faces that someone may move, unseen, on standing up
MAX_TILT = 75.0
STILL = 5  # grey levels by which no part of a face has changed
CALM = 7  # and by which it has changed on average
QUIET_LIPS = 0.006  # face heights
EYE_EVERY = 4  # steps
EAGER_STEPS, RETRY_EVERY, FORGET_STEPS = 5, 5, 270  # for a lost face


@dataclass(eq=False)
class Face:
    square: Square
    mesh: np.ndarray
    seen_at: int
    measured_at: int = 0
    is_talking: bool = False
    eyes: tuple[float, float] = (nan, nan)  # as turned in the head
    eyes_at: float = -inf
    patch: np.ndarray | None = None  # as it was when last measured


def is_same_place(one: Square, other: Square, reach: float = 0.6) -> bool:
    return hypot(one.x - other.x, one.y - other.y) < reach * max(one.side, other.side)


class Tracker:
    def __init__(self, models: Faces, spread: Map = map) -> None:
        self._models, self._spread = models, spread
        self.faces: list[Face] = []

    def visible(self, shot: Shot) -> list[Face]:
        return [face for face in self.faces if face.seen_at == shot.step]

    def follow(self, shot: Shot, is_cut: bool) -> None:
        list(self._spread(partial(self._follow, shot), self.faces))
        patience = 0 if is_cut else FORGET_STEPS
        kept: list[Face] = []
        for face in sorted(self.faces, key=lambda face: -face.seen_at):  # two may have slid onto one
            if shot.step - face.seen_at <= patience and not any(is_same_place(face.square, k.square) for k in kept):
                kept.append(face)
        self.faces = kept

    def search(self, shot: Shot, windows: Sequence[Square]) -> None:
        detect = partial(self._models.detect, shot.picture, least=MIN_DETECTION)
        found = [pair for pairs in self._spread(detect, windows) for pair in pairs]
        for square, _ in sorted(found, key=lambda pair: -pair[1]):
            if not self._is_taken(square, shot) and (mesh := self.confirmed(shot, square)) is not None:
                square = square_around(mesh)
                lost = next((face for face in self.faces if is_same_place(face.square, square)), None)
                just_lost = (face for face in self.faces if 0 < shot.step - face.seen_at <= 2 * EAGER_STEPS)
                lost = lost or next((face for face in just_lost if is_same_place(face.square, square, STRIDE)), None)
                if lost is None and self._near(shot, square, MIN_CLOSE_DETECTION):  # letters can fool the mesh
                    self.faces.append(Face(square, mesh, shot.step))
                elif lost and lost.seen_at < shot.step:
                    lost.square, lost.mesh, lost.seen_at = square, mesh, shot.step

    def confirmed(self, shot: Shot, square: Square, least: float = MIN_NEW) -> np.ndarray | None:
        """Return the mesh, if it holds twice: a chance likeness seldom survives its own better crop."""
        mesh, belief = self._models.mesh(shot.picture, square)
        if belief >= min(least, MIN_KNOWN):
            mesh, belief = self._models.mesh(shot.picture, square_around(mesh))
        return mesh if belief >= least and _is_plausible(square_around(mesh), square) else None

    def _near(self, shot: Shot, square: Square, least: float) -> list[Square]:
        found = self._models.detect(shot.picture, replace(square, side=3.5 * square.side), least)
        return [one for one, _ in found if _is_plausible(one, square)]

    def _is_taken(self, square: Square, shot: Shot) -> bool:
        return any(is_same_place(square, face.square) for face in self.visible(shot))

    def _follow(self, shot: Shot, face: Face) -> None:
        missed, mesh = shot.step - face.seen_at - 1, None
        if not missed:
            if _can_wait(face, shot):
                face.seen_at = shot.step
                return
            mesh, belief = self._models.mesh(shot.picture, face.square)
            moved = square_around(mesh)
            if belief < MIN_KNOWN or not _is_plausible(moved, face.square):
                mesh = None
            elif hypot(moved.x - face.square.x, moved.y - face.square.y) > 0.15 * moved.side:
                mesh = self.confirmed(shot, moved, MIN_KNOWN)  # the crop was too far off to measure in
        if mesh is None and (missed < EAGER_STEPS or missed % RETRY_EVERY == 0):
            above = replace(face.square, y=face.square.y - 0.8 * STRIDE * face.square.side)
            places = (face.square, above) if missed < 2 * EAGER_STEPS else (face.square,)
            found = (square for place in places for square in self._near(shot, place, MIN_DETECTION))
            others = [other.square for other in self.faces if other is not face and other.seen_at >= shot.step - 1]
            free = (square for square in found if not any(is_same_place(square, other) for other in others))
            mesh = next((self.confirmed(shot, square) for square in free), None)
        if mesh is not None:
            face.is_talking = abs(mouth_opening(mesh) - mouth_opening(face.mesh)) > QUIET_LIPS
            face.square, face.mesh = square_around(mesh), mesh
            face.seen_at = face.measured_at = shot.step
            face.patch = _patch(shot, face.square)
            if shot.step >= face.eyes_at + EYE_EVERY:
                face.eyes_at, face.eyes = shot.step, eye_turn(self._models, shot.picture, mesh)


def _can_wait(face: Face, shot: Shot) -> bool:
    """A still face needs no new mesh, and a calm listener one only at every other step."""
    if face.patch is None:
        return False
    change = cv2.absdiff(face.patch, _patch(shot, face.square))
    is_calm = not face.is_talking and change.mean() < CALM and face.measured_at == shot.step - 1
    return bool(is_calm or change.max() <= STILL)


def _is_plausible(square: Square, before: Square) -> bool:
    return square.side >= MIN_FACE_PX and 0.6 < square.side / before.side < 1.7 and abs(square.angle) < MAX_TILT


def _patch(shot: Shot, square: Square) -> np.ndarray:
    return shot.patch(shot.box(square), (32, 32))
