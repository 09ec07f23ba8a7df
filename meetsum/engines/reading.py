"""PP-OCR, from RapidOCR's wheel: find the level lines of text in an RGB picture, and read them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from meetsum.box import WHOLE, Box
from meetsum.engines.device import onnx_session
from meetsum.engines.store import fetch
from meetsum.engines.table import READING

LINE_HEIGHT = 48
MAX_LINE_WIDTH = 2400
UNCLIP = 1.6  # the finder marks only a line's core


@dataclass(frozen=True)
class Text:
    text: str
    box: Box
    confidence: float


class Reader:
    def __init__(self, models: Path | None) -> None:
        self._models = models

    @cached_property
    def _sessions(self) -> list[Any]:
        folder = fetch(READING, self._models)
        return [onnx_session(folder / name) for name in READING.files]

    @cached_property
    def _alphabet(self) -> list[str]:
        return ["", *self._sessions[1].get_modelmeta().custom_metadata_map["character"].splitlines(), " "]

    def find(self, picture: np.ndarray, scale: float) -> list[Box]:
        """Return the lines' boxes from the top down. At `scale`, letters should be 10 to 60 pixels high."""
        height, width = (max(32, round(side * scale / 32) * 32) for side in picture.shape[:2])
        marks = self._sessions[0].run(None, {"x": _as_input(picture, width, height)})[0][0, 0]
        _, _, cores, _ = cv2.connectedComponentsWithStats((marks > 0.3).astype(np.uint8))
        boxes = []
        for x, y, w, h, area in cores[1:].tolist():
            if h >= 3 and w >= h and area > 0.5 * w * h and marks[y : y + h, x : x + w].mean() > 0.5:
                pad = UNCLIP * w * h / (2 * (w + h))
                boxes.append(Box((x - pad) / width, (y - pad) / height, (x + w + pad) / width, (y + h + pad) / height))
        return sorted(boxes, key=lambda box: box.top)

    def read(self, picture: np.ndarray, box: Box = WHOLE) -> Text:
        line = picture[box.pixels(picture)]
        width = int(np.clip(LINE_HEIGHT * line.shape[1] / len(line), LINE_HEIGHT, MAX_LINE_WIDTH))
        scores = self._sessions[1].run(None, {"x": _as_input(line, width, LINE_HEIGHT)})[0][0]
        best = scores.argmax(axis=1)
        kept = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        text = " ".join("".join(self._alphabet[letter] for letter in best[kept]).split())
        return Text(text, box, float(scores[kept, best[kept]].mean()) if text else 0.0)


def _as_input(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    method = cv2.INTER_AREA if height < len(picture) else cv2.INTER_CUBIC
    resized = cv2.resize(picture, (width, height), interpolation=method)
    return cv2.dnn.blobFromImage(resized, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True)
