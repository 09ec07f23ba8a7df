"""pyannote's segmentation-3.0: who of up to three people speaks, frame by frame, in ten seconds of sound."""

from pathlib import Path

import numpy as np

from meetsum.engines.device import onnx_session
from meetsum.engines.store import fetch
from meetsum.engines.table import SEGMENTATION

FRAME_SAMPLES = 270
FIRST_FRAME_SAMPLE = 360  # a frame sees 991 samples and stands for the middle 270
WINDOW_SAMPLES = 160_000
WINDOW_FRAMES = 589
# The model's classes are the sets of at most two speakers.
_CLASSES = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)


class Segmenter:
    def __init__(self, models: Path | None) -> None:
        self._session = onnx_session(fetch(SEGMENTATION, models) / SEGMENTATION.files[0])

    def activity(self, windows: np.ndarray) -> np.ndarray:
        """Map (windows, samples) to each local speaker's probability, (windows, frames, 3)."""
        (scores,) = self._session.run(None, {self._session.get_inputs()[0].name: windows[:, None]})
        return np.exp(scores) @ _CLASSES
