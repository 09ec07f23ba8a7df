"""Look for new faces, only where the picture changed, and never for long at one step."""

from collections.abc import Iterable, Sequence

import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Square
from meetsum.vision.shot import Shot, figure
from meetsum.vision.windows import edges_in, sums_within, windows

SMALLEST_WINDOW_PX = 128  # in which a face of 32 is sure to be found
SCALE_RATIO, OVERLAP = 2.1, 0.35
MIN_CHANGE = 0.03  # of a window
MIN_CONTRAST = 4.0  # grey levels; a flatter window holds no face
AT_A_CUT, AFTER_A_CUT, STEPS_PER_LOOK = 24, 6, 3  # windows at once; then at each step; and the usual pace


class Search:
    """The windows of one size of picture that wait to be looked at."""

    def __init__(self, shot: Shot) -> None:
        width, height = shot.size
        squares = windows(shot.size, SMALLEST_WINDOW_PX, SCALE_RATIO, OVERLAP)
        # Within each scale the rim comes first, for thumbnails stand there.
        self._windows = sorted(squares, key=lambda w: (-w.side, min(w.x, w.y, width - w.x, height - w.y)))
        self._edges = edges_in(shot.small, self._windows, shot)
        self._waiting_since = np.full(len(self._windows), np.inf)
        self._urgent = np.ones(len(self._windows), bool)
        self._allowance = len(self._windows)

    def due(self, shot: Shot, changed: np.ndarray, is_cut: bool, faces: Iterable[Box]) -> list[Square]:
        """Note this step's changes, and return the windows to look at now."""
        changed = changed.astype(np.uint8)
        for face in () if is_cut else faces:
            changed[figure(face).pixels(changed)] = 0
        stirred = self._means(changed) > MIN_CHANGE
        self._waiting_since[stirred & np.isinf(self._waiting_since)] = shot.step
        self._urgent |= stirred & is_cut
        chosen: Sequence[int] = ()
        if self._urgent.any():
            grey = shot.small.astype(np.float32)
            self._urgent &= self._means(grey**2) - self._means(grey) ** 2 > MIN_CONTRAST**2
            chosen = np.flatnonzero(self._urgent)[: max(self._allowance, AT_A_CUT if is_cut else AFTER_A_CUT)].tolist()
        elif shot.step % STEPS_PER_LOOK == 0 and np.isfinite(self._waiting_since).any():
            chosen = [int(self._waiting_since.argmin())]
        self._allowance = 0
        self._urgent[list(chosen)], self._waiting_since[list(chosen)] = False, np.inf
        return [self._windows[index] for index in chosen]

    def settle(self, shot: Shot, tile: Box) -> None:
        """A tile with a face and a name holds nobody new, so its windows can wait."""
        rows, columns = tile.pixels(shot.small)
        top, bottom, left, right = self._edges
        x, y = (left + right) / 2, (top + bottom) / 2
        self._urgent &= ~((columns.start <= x) & (x < columns.stop) & (rows.start <= y) & (y < rows.stop))

    def _means(self, values: np.ndarray) -> np.ndarray:
        top, bottom, left, right = self._edges
        return sums_within(values, self._edges) / np.maximum(1, (bottom - top) * (right - left))
