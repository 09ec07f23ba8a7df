"""Find the meetings in a tree. A file is opened once, and again only after it has changed."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from meetsum.errors import MeetsumError, ServiceError
from meetsum.exports.files import is_hidden, is_our_output
from meetsum.hooks import hooks
from meetsum.jobs.apart import Died
from meetsum.jobs.batch import examining
from meetsum.jobs.batch.grouping import meetings_in
from meetsum.jobs.batch.memo import Memo
from meetsum.jobs.batch.places import HIDDEN, Place
from meetsum.jobs.batch.records import DOUBTFUL, File, Found, Member, Remark, Traits, Tree
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.batch.workers import Worker
from meetsum.render.folder import DIGESTS, listed_digests

log = logging.getLogger(__name__)

RULES = 2  # raise it when `examining` would answer otherwise
STALL_S = 60  # for opening one file
TELL_EVERY_S = 30
PARTIAL = re.compile(r"(?i).+\.(?:part|partial|filepart|crdownload|download|tmp)|\..+\.\w+\.\w{6}")  # the last: rsync's


@dataclass
class Discovery:
    source: Place
    memo: Memo
    exclude: Sequence[str] = ()
    _broken: dict[str, Traits] = field(default_factory=dict)  # the next run looks again, for the cause may pass

    def meetings(self, tree: Tree) -> list[Found]:
        """Add what is no meeting to `tree.skipped`."""
        self._rules = opaque(RULES, *sorted(each.plugin_name for each in hooks().read_source.get_hookimpls()))
        self._told_at = time.monotonic()
        self.memo.load()
        with closing(Worker(STALL_S)) as self._worker:
            members = {folder: self._members(files, tree.skipped) for folder, files in tree.folders.items()}
            _lift_tracks(members)
            meetings = []
            for folder, some in members.items():
                found, left = meetings_in(folder, some, self._agree)
                meetings += found
                tree.skipped += [Remark(file.path, "no recording or transcript goes with it") for file in left]
        self.memo.save()
        tree.unreadable = [remark for remark in tree.unreadable if not self.is_excluded(remark.path)]
        tree.skipped.sort()
        return sorted(meetings, key=lambda found: found.path)

    def is_excluded(self, path: str) -> bool:
        """A pattern may fit the file or a folder above it, by name or by path."""
        parts = path.split("/") if self.exclude else []
        names = [*parts, *("/".join(parts[:depth]) for depth in range(2, len(parts) + 1))]
        return any(fnmatchcase(name, pattern.strip("/")) for pattern in self.exclude for name in names)

    def _members(self, files: Sequence[File], skipped: list[Remark]) -> list[Member]:
        mark = next((file for file in files if file.name == DIGESTS), None)
        ours = set(self.memo.get(opaque(*mark), partial(self._names_in, mark)) or ()) if mark else set()
        members = []
        for file in files:
            if is_hidden(file.name):
                skipped.append(Remark(file.path, HIDDEN))
            elif self.is_excluded(file.path):
                skipped.append(Remark(file.path, "excluded"))
            elif mark and is_our_output(file.name, opaque(file.name) in ours):
                skipped.append(Remark(file.path, "meetsum wrote it"))
            elif PARTIAL.fullmatch(file.name):
                skipped.append(Remark(file.path, "an unfinished download"))
            elif (traits := self._traits(file, files)).role == "other":
                skipped.append(Remark(file.path, "not a recording or a transcript"))
            elif traits.role == "doubtful":
                skipped.append(Remark(file.path, DOUBTFUL))
            else:
                members.append(Member(file, traits))
        return members

    def _names_in(self, mark: File) -> list[str] | None:
        with suppress(MeetsumError):
            return [opaque(name) for name, _ in listed_digests(self.source.read(mark.path).decode(errors="replace"))]
        return None

    def _traits(self, file: File, siblings: Sequence[File]) -> Traits:
        key = opaque(self._rules, *file)

        def examine() -> Traits | None:
            if time.monotonic() - self._told_at > TELL_EVERY_S:
                log.info("Still looking for meetings, now at %r", file.path)
                self._told_at = time.monotonic()
            try:
                with self.source.glimpsed(file, siblings) as root:
                    traits = self._apart(partial(examining.traits_of, root / file.path, file))
            except ServiceError:
                traits = None
            self._broken |= {key: traits or Traits("broken")} if not traits or traits.role == "broken" else {}
            return None if key in self._broken else traits

        stored = None if key in self._broken else self.memo.get(key, examine)
        return Traits(*stored) if stored else self._broken[key]

    def _agree(self, one: File, other: File) -> bool:
        def compare() -> Any:
            with self.source.fetched([one, other]) as root:
                return self._apart(partial(examining.say_the_same, root / one.path, root / other.path))

        return bool(self.memo.get(opaque(self._rules, *one, *other), compare))

    def _apart(self, function: Callable[..., Any]) -> Any:
        """None if it fails. The file's own job will say why."""
        with suppress(MeetsumError):
            with suppress(Died):
                return self._worker.call(function, lambda: True)
            return self._worker.call(function, lambda: True)
        return None


def _lift_tracks(members: dict[str, list[Member]]) -> None:
    """A folder of people's microphones belongs to the export that it lies in."""
    for folder, some in members.items():
        roles, above = {member.traits.role for member in some}, members.get(folder.rpartition("/")[0], [])
        if folder and "track" in roles and roles <= {"track", "side", "broken"}:
            meeting = some[0].traits.meeting
            if any(t.is_claimed and t.meeting == meeting and (meeting or t.role != "words") for _, t in above):
                above += some
                some.clear()
