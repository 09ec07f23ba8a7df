"""One meeting's job, from its files wherever they are to its minutes wherever they go."""

import errno
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from meetsum.characters import printable
from meetsum.errors import MeetsumError, NotNow, OutputError
from meetsum.jobs.apart import Apart, Died
from meetsum.jobs.batch import omissions
from meetsum.jobs.batch.indexing import entry_in
from meetsum.jobs.batch.keeping import bring_back, is_redacted
from meetsum.jobs.batch.places import STATE, Place
from meetsum.jobs.batch.records import Found, Task
from meetsum.jobs.batch.state import Aim, finished, half_written
from meetsum.jobs.local import Minuter
from meetsum.jobs.queue import Job, Queue, Withdrawn
from meetsum.jobs.worker import explain
from meetsum.minutes import Minutes
from meetsum.progress import Progress, ignore
from meetsum.review.given import is_known_as_batch_work
from meetsum.review.publishing import LOCK
from meetsum.settings import Settings

TRIES = 2  # in one run, for a meeting whose worker dies
AT_ONCE_S = 0.01
UNTOLD = "It could not be summarised. The run that tried it printed why."

Summarize = Callable[[Any, Settings, Progress], Minutes]


def summarize(source: Any, settings: Settings, progress: Progress) -> Minutes:
    """The source is a path or an `exports.Bundle`."""
    from meetsum import pipeline

    return pipeline.summarize(source, settings, progress)


@dataclass
class Writing:
    source: Place
    out: Place
    aim: Aim
    settings: Settings
    formats: Sequence[str] | None
    templates: Sequence[str]
    summarize: Summarize
    max_attempts: int | None  # by all runs together, in case it is the meeting that brings each down
    stopping: threading.Event = field(default_factory=threading.Event)
    reasons: dict[str, str] = field(default_factory=dict)  # of failures, with the names that the queue may not hold
    full_disk: OutputError | None = None
    _setbacks: Counter[str] = field(default_factory=Counter)

    def handle(self, queue: Queue, task: Task, worker: Apart, job: Job) -> list[Job]:
        """A handler for `worker.run`."""
        try:
            if self.max_attempts and job.attempts > self.max_attempts:
                raise MeetsumError(f"meetsum was stopped {job.attempts - 1} times during it. Check the memory.")
            self._write(queue, task, worker, job)
        except Exception as error:
            if isinstance(error, OutputError) and _is_full_disk(error):
                self.full_disk = error  # every other meeting's work would be lost in the same way
                self.stopping.set()
            self._setbacks[job.key] += isinstance(error, Died | NotNow)
            may_pass = isinstance(error, Died | NotNow) and self._setbacks[job.key] < TRIES
            if may_pass or self.stopping.is_set() or isinstance(error, Withdrawn):
                raise NotNow("It was interrupted.", AT_ONCE_S) from error
            self.reasons[job.key] = reason = self._worded(error, task.found)
            del self._setbacks[job.key]
            raise MeetsumError(UNTOLD if self.settings.redact else reason) from error
        return []

    def _write(self, queue: Queue, task: Task, worker: Apart, job: Job) -> None:
        found, settings = task.found, self.settings
        if settings.redact:  # a title would be the input's name
            settings = replace(settings, title=task.folder.capitalize().replace("-", " "))
        played: Any = None  # a page can link only to a recording on its own disk
        if self.source.local and self.out.local:
            played = self.source.local / (found.folder if len(found.members) > 1 else found.files[0].path)
        if settings.redact:
            bring_back(self.out, task.folder)  # for its edits
        unstamp = partial(queue.update, replace(job, payload=half_written(job.payload, self.aim)))
        minuter = Minuter(partial(_minutes, self.summarize, self.source, found), self.formats, self.templates, worker)
        with self.out.editing(task.folder) as folder:
            if is_redacted(folder) and not (settings.redact and is_known_as_batch_work(folder)):
                raise MeetsumError(
                    f"'summarize' has redacted its minutes in {task.folder}. Move them out, or --exclude it."
                )
            spans = omissions.inherited(folder, job.payload)
            settings = omissions.with_omitted(settings, spans)
            minuter.write(played, folder, settings, lambda: not self.stopping.is_set(), ignore, unstamp)
            (folder / LOCK).touch()  # a second write leaves it, and a resumed run is to equal a clean one
            left_out = omissions.noted(folder, spans)
        payload = finished(job.payload, task, self.aim) | entry_in(self.out, task.folder) | left_out
        self.out.keep_receipt(job.key, payload)
        receipt = f"{STATE}/{job.key}.json"
        queue.update(replace(job, payload=payload | {"receipt": self.out.stamps([receipt]).get(receipt)}))

    def _worded(self, error: Exception, found: Found) -> str:
        """It is shown after the meeting's path, and in an index that others may read."""
        reason = explain(error)
        for separator in "/\\":
            reason = reason.replace(" ".join(self.source.address.split()) + separator, "")
        return printable(reason.removeprefix(f"{found.path}: "))


def _minutes(
    summarize: Summarize, source: Place, found: Found, played: object, settings: Settings, progress: Progress
) -> Minutes:
    from meetsum.exports import Bundle

    with source.fetched(found.files, partial(progress, "Copying")) as root:
        files = tuple(root / path for path in sorted(file.path for file in found.files))
        bundle = Bundle(root / found.folder, files, root / found.path, found.is_alone)
        return summarize(bundle if len(files) > 1 or found.is_alone else files[0], settings, progress)


def _is_full_disk(error: Exception) -> bool:
    return isinstance(error.__cause__, OSError) and error.__cause__.errno in (errno.ENOSPC, errno.EDQUOT)
