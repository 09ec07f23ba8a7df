"""Find every face that must be covered: small, turned and dim ones too, which the mesh would refuse."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Detector, Faces, Square
from meetsum.vision.running import Map
from meetsum.vision.tracking import is_same_place
from meetsum.vision.windows import windows

HEAD = Box(-0.2, -0.4, 1.2, 1.22)  # of the detector's square, which runs from brows to chin
WINDOW_PX = (144, 288)  # the smallest, by the picture's size; in the larger a face of 20 is still found
SCALE_RATIO, OVERLAP = 3.0, 0.22
MIN_FACE_PX = 11
NEAR, FAR = 3.0, 5.5  # the window, in faces, in which each detector does best
# Scores of one look, from 0 to 1:
FAINT, DOUBTFUL, LIKELY, SURE = 0.1, 0.35, 0.55, 0.75
# Sums of three looks. Letters, logos and hands seldom pass 1.6; faces seen from the front pass 2.
AGREED, AGREED_WITH_MESH, AGREED_IN_MOTION = 1.7, 1.4, 1.0
MIN_BELIEF = 0.9


def head_windows(size: tuple[int, int]) -> list[Square]:
    """The last two stand on the picture's sides, where half a face and its mirror image make a whole one."""
    (width, height), smallest_px = size, int(np.clip(0.55 * min(size), *WINDOW_PX))
    return [*windows(size, smallest_px, SCALE_RATIO, OVERLAP), *(Square(x, height / 2, height) for x in (0, width))]


class HeadFinder:
    """Where something moves, a fainter likeness is enough: a profile scores no better than a slide's logo."""

    def __init__(self, models: Faces, spread: Map = map) -> None:
        self._models, self._detect, self.spread = models, models.detect_distant, spread

    def search(
        self,
        picture: np.ndarray,
        places: Iterable[Square],
        known: Iterable[Square] = (),
        moves: Callable[[Square], bool] = lambda square: False,
    ) -> list[Square]:
        """Return the faces in some windows, besides the known ones."""
        found = [pair for pairs in self.spread(partial(self._candidates, picture), places) for pair in pairs]
        faces = list(known)
        count = len(faces)
        for square, score in sorted(found, key=lambda pair: -pair[1]):
            is_new = square.side >= MIN_FACE_PX and not any(_is_part(square, face) for face in faces)
            if is_new and (face := self._confirmed(picture, square, score, moves(square))):
                faces.append(face)
        return faces[count:]

    def again(self, picture: np.ndarray, before: Square, is_moving: bool) -> Square | None:
        """Find a face near where it was in the frame before, or after."""
        close, close_score = _look(self._models.detect, picture, before, NEAR, reach=0.8)
        if close_score >= SURE:
            return close
        square, score = _look(self._detect, picture, before, FAR, reach=1.0)
        if is_moving and (score >= LIKELY or (score >= DOUBTFUL and score + close_score >= AGREED_IN_MOTION)):
            return square
        return self._confirmed(picture, square, score, False) if score >= DOUBTFUL else None

    def _candidates(self, picture: np.ndarray, window: Square) -> list[tuple[Square, float]]:
        mirrors = window.x in (0, picture.shape[1])
        found = self._detect(picture, window, DOUBTFUL, mirrors)
        return [pair for pair in found if not mirrors or _is_halved(pair[0], picture)]

    def _confirmed(self, picture: np.ndarray, square: Square, score: float, is_moving: bool) -> Square | None:
        close, close_score = _look(self._models.detect, picture, square, NEAR)
        if min(score, close_score) >= SURE:
            return close
        if close_score < SURE and _is_halved(square, picture) and not is_moving:
            return None  # anything looks a little like a face beside its mirror image
        if score < LIKELY and score + close_score + SURE < AGREED_WITH_MESH + FAINT:
            return None
        centred, centred_score = _look(self._detect, picture, square, FAR)
        total = score + close_score + centred_score
        is_face = (
            total >= AGREED
            or score >= SURE
            or (is_moving and score >= LIKELY and total >= AGREED_IN_MOTION)
            or (total >= AGREED_WITH_MESH and self._models.mesh(picture, close)[1] >= MIN_BELIEF)
        )
        return (centred if centred_score > score else square) if is_face else None


def _look(detect: Detector, picture: np.ndarray, face: Square, zoom: float, reach: float = 0.5) -> tuple[Square, float]:
    found = detect(picture, replace(face, side=zoom * face.side, angle=0), FAINT, _is_halved(face, picture))
    alike = (pair for pair in found if is_same_place(pair[0], face, reach) and 0.6 < pair[0].side / face.side < 1.7)
    return next(alike, (face, 0.0))


def _is_halved(face: Square, picture: np.ndarray) -> bool:
    return abs(min(face.x, picture.shape[1] - face.x)) < 0.25 * face.side


def _is_part(square: Square, face: Square) -> bool:
    return square.side < 1.6 * face.side and is_same_place(square, face, 0.5)
