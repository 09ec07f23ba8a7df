"""Choose the windows to search in each frame: all that changed, and none that is still."""

from collections.abc import Iterable, Sequence

import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Square
from meetsum.vision.exposure.motion import CELL_PX, Motion
from meetsum.vision.windows import edges_in, sums_within

SMALLEST_FACE = 1 / 14  # of a window's side
MIN_RANGE = 12  # grey levels; a flatter window holds no face


class Watchlist:
    def __init__(self, motion: Motion, windows: Sequence[Square]) -> None:
        self._motion, self._windows = motion, windows
        self._edges = edges_in(motion.changed, windows, motion.now)
        self._least = np.array([max(2, (SMALLEST_FACE * window.side / CELL_PX) ** 2 / 2) for window in windows])
        self._waiting_since = np.full(len(windows), np.inf)
        self._changes = np.zeros(len(windows))

    def due(self, known: Iterable[Box], patience_s: float) -> list[Square]:
        """What appears at once is searched at once, for it may be gone as soon. What moves can wait."""
        motion, now = self._motion, self._motion.now
        unknown = ~motion.under(known)
        self._changes += self._counts(motion.changed & unknown)
        is_stirred = self._changes >= self._least
        self._waiting_since[is_stirred & np.isinf(self._waiting_since)] = now.at
        has_appeared = self._counts(motion.sudden & unknown & (motion.shares > 0.5)) >= 2 * self._least
        is_due = is_stirred & (has_appeared | motion.is_upheaval | (self._waiting_since <= now.at - patience_s))
        self._waiting_since[is_due], self._changes[is_due] = np.inf, 0
        chosen = (self._windows[index] for index in np.flatnonzero(is_due).tolist())
        return [window for window in chosen if np.ptp(now.grey[now.box(window).pixels(now.grey)]) > MIN_RANGE]

    def _counts(self, cells: np.ndarray) -> np.ndarray:
        return sums_within(cells.view(np.uint8), self._edges)
