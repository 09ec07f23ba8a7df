"""Make a picture fit for the minutes: cropped, small, and without faces."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Faces, Square
from meetsum.engines.reading import Reader
from meetsum.vision.search import MIN_CONTRAST, windows
from meetsum.vision.shot import Shot
from meetsum.vision.watch import workers

WIDTH_PX = 960
SMALLEST_WINDOW_PX = 48
TOO_SMALL_FOR_MESH_PX, LIKELY = 40, 0.45
DOUBTFUL, SURE = 0.3, 0.75  # the detector's scores: the first needs the mesh to agree
MIN_BELIEF = 0.2
HEAD = Box(-0.3, -0.5, 1.3, 1.25)
COVER = (128, 132, 138)
BAR_NOISE = 8
MOSTLY_PAPER = 0.55
QUALITY = 85


def key_frame(picture: np.ndarray, box: Box, models: Path | None, shows_faces: bool) -> bytes:
    """Return part of an RGB picture as JPEG."""
    part = _without_bars(picture[box.pixels(picture)])
    scale = min(1, WIDTH_PX / max(part.shape))
    shot = Shot(0, cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    for head in [] if shows_faces else _heads(shot, models):
        shot.picture[head.pixels(shot.picture)] = COVER
    return cv2.imencode(".jpg", shot.picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()


def _without_bars(picture: np.ndarray) -> np.ndarray:
    """Trim the canvas around a slide. A dark slide keeps its margins, for what is inside them is not one rectangle."""
    is_content = cv2.absdiff(picture, np.full_like(picture, picture[0, 0])).max(axis=2) > BAR_NOISE
    rows, columns = (np.flatnonzero(is_content.mean(axis=axis) > 0.5) for axis in (1, 0))
    if not len(rows) or not len(columns):
        return picture
    inner = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    is_whole = is_content[inner].mean() > 0.95 and is_content[inner].sum() > 0.995 * is_content.sum()
    return picture[inner] if is_whole else picture


def _heads(shot: Shot, models: Path | None) -> list[Box]:
    faces = Faces(models)
    lines = Reader(models).find(shot.picture, 1)

    def is_face(square: Square, score: float) -> bool:
        box = shot.box(square)
        if any(map(box.likeness, lines)) and shot.ground is not None:  # letters can fool both models
            on_paper = abs(shot.patch(box, (32, 32)).astype(int) - shot.ground) < BAR_NOISE
            if on_paper.mean() > MOSTLY_PAPER:
                return False
        is_text = any(line.holds(box) and line.width > 2 * box.width for line in lines)
        is_small = square.side < TOO_SMALL_FOR_MESH_PX and score >= LIKELY
        return score >= SURE or (not is_text and (is_small or faces.mesh(shot.picture, square)[1] >= MIN_BELIEF))

    def is_worth_a_look(window: Square) -> bool:
        return bool(shot.patch(shot.box(window), (16, 16)).std() > MIN_CONTRAST)

    with workers() as spread:
        found = spread(
            partial(faces.detect, shot.picture, least=DOUBTFUL),
            filter(is_worth_a_look, windows(shot.size, SMALLEST_WINDOW_PX)),
        )
        return [shot.box(square).part(HEAD) for pairs in found for square, score in pairs if is_face(square, score)]
