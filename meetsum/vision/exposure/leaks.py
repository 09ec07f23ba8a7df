"""A second opinion on a written recording, by other means than those that placed the masks.

Faces are sought as for the minutes: by the short-range detector in small windows, with the mesh to confirm them.
There is one reader only; here it sees the text at another size.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from meetsum.box import Box
from meetsum.engines.faces import Faces
from meetsum.engines.reading import Reader
from meetsum.vision.exposure.lettering import Lettering
from meetsum.vision.exposure.motion import moments
from meetsum.vision.exposure.sighting import Exposure, ScreenRules, Sighting
from meetsum.vision.exposure.watchlist import Watchlist
from meetsum.vision.running import workers
from meetsum.vision.tracking import Tracker
from meetsum.vision.windows import windows

WINDOW_PX, SCALE_RATIO, OVERLAP = 144, 2.5, 0.25
ZOOM = 0.85
AROUND = Box(-0.4, -0.5, 1.4, 1.3)  # of the mesh: wide, for the face is not followed between looks

Boxes = Callable[[float], list[Box]]


class LeakFinder:
    def __init__(self, rules: ScreenRules, models: Path | None) -> None:
        self._rules, self._faces, self._reader = rules, Faces(models), Reader(models)

    def exposures(
        self, pictures: Iterable[tuple[float, np.ndarray]], masks: Boxes, spared: Boxes
    ) -> Iterator[tuple[float, Exposure]]:
        """Yield the faces and private lines in some frames, other than masks that look like faces, and the spared."""
        with workers() as spread:
            for motion, is_first in moments(pictures):
                now = motion.now
                if is_first:
                    tracker, lettering = (
                        Tracker(self._faces, spread),
                        Lettering(self._reader, self._rules, motion, ZOOM),
                    )
                    watchlist = Watchlist(motion, windows(now.size, WINDOW_PX, SCALE_RATIO, OVERLAP))
                covered = masks(now.at)
                allowed = [*covered, *spared(now.at)]
                tracker.follow(now, motion.is_cut)
                tracker.search(now, watchlist.due(allowed, 0))
                lettering.update(covered, 0)
                faces = ((face, now.box(face.square)) for face in tracker.visible(now))
                bare = [(face, box) for face, box in faces if not any(one.holds(box) for one in allowed)]
                private = [line for line in lettering.lines if line.is_private]
                yield (
                    now.at,
                    Exposure(
                        motion.is_cut,
                        faces=[Sighting(face, now.at, box.part(AROUND)) for face, box in bare],
                        names=[Sighting(line.key, now.at, line.padded(line.box, now.size)) for line in private],
                    ),
                )
