"""Tell when a meeting's files have finished copying."""

import logging
from dataclasses import dataclass, field

from meetsum.characters import printable
from meetsum.jobs.batch.discovery import PARTIAL
from meetsum.jobs.batch.records import File, Found, Tree

log = logging.getLogger(__name__)

PATIENCE = 20  # in times of settling: for a download that has stopped, and for one that may be another meeting's


@dataclass
class Settling:
    settle_s: float
    _since: dict[tuple[str, str], float] = field(default_factory=dict)
    _waits: dict[str, str] = field(default_factory=dict)  # a meeting's path -> that of the file it was said to wait for

    def unsettled(self, tree: Tree, meetings: list[Found], now: float) -> set[str]:
        """Return the paths of the meetings that must wait. Files' own times are not trusted, for copies keep them."""
        files = [file for some in tree.folders.values() for file in some]
        self._since = {(file.path, file.stamp): self._since.get((file.path, file.stamp), now) for file in files}

        def rest(file: File) -> float:
            return (now - self._since[file.path, file.stamp]) / self.settle_s

        partial = [file for file in files if PARTIAL.fullmatch(file.name) and rest(file) < PATIENCE]
        unreadable = [file for found in meetings for file, traits in found.members if traits.role == "broken"]
        # Nobody can tell yet which of its folder's meetings such a file is of.
        filling = {file.folder: file.path for file in (*partial, *unreadable) if rest(file) < 1}
        awaited = {(file.folder, file.stem.strip(".").rpartition(".")[0]): file.path for file in partial}
        changing, waits = set(), {}
        for found in meetings:
            rested = min(map(rest, found.files))
            causes = [awaited.get((file.folder, file.stem)) for file in found.files]
            causes += [filling.get(file.folder) for file in found.files if rested < PATIENCE]
            if rested < 1:
                changing.add(found.path)
            elif cause := next(filter(None, causes), None):
                waits[found.path] = cause
                if self._waits.get(found.path) != cause:
                    log.info("%s waits for %s.", printable(found.path), printable(cause))
        self._waits = waits
        return changing | waits.keys()
