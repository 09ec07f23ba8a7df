"""Make a picture fit for the minutes: cropped, small, and without faces."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Faces
from meetsum.vision.search import windows
from meetsum.vision.shot import Shot
from meetsum.vision.watch import workers

WIDTH_PX = 960
SMALLEST_WINDOW_PX = 72
DOUBTFUL, SURE = 0.3, 0.75  # the detector's scores: the first needs the mesh to agree
MIN_BELIEF = 0.2
HEAD = Box(-0.3, -0.5, 1.3, 1.25)
COVER = (128, 132, 138)
QUALITY = 85


def key_frame(picture: np.ndarray, box: Box, models: Path | None, shows_faces: bool) -> bytes:
    """Return part of an RGB picture as JPEG."""
    part = picture[box.pixels(picture)]
    scale = min(1, WIDTH_PX / max(part.shape))
    shot = Shot(0, cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    for head in [] if shows_faces else _heads(shot, Faces(models)):
        shot.picture[head.pixels(shot.picture)] = COVER
    return cv2.imencode(".jpg", shot.picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()


def _heads(shot: Shot, faces: Faces) -> list[Box]:
    with workers() as spread:
        found = spread(partial(faces.detect, shot.picture, least=DOUBTFUL), windows(shot.size, SMALLEST_WINDOW_PX))
        return [
            shot.box(square).part(HEAD)
            for pairs in found
            for square, score in pairs
            if score >= SURE or faces.mesh(shot.picture, square)[1] >= MIN_BELIEF
        ]
