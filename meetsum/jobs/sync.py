"""From a platform's meetings to delivered minutes. The sync commands and the server both work through this."""

import datetime
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import meetsum
from meetsum.errors import MeetsumError, NotNow, SettingsError
from meetsum.jobs import library as shelf
from meetsum.jobs import uploads, worker
from meetsum.jobs.delivery import Delivery
from meetsum.jobs.library import LETTER, MINUTES, Library, describe_job, job_for, key_of, keys_of, meeting_of
from meetsum.jobs.local import Minuter
from meetsum.jobs.queue import Job, Withdrawn
from meetsum.jobs.scope import Scope, is_excluded
from meetsum.minutes import Minutes
from meetsum.remote import RemoteMeeting
from meetsum.settings import Settings

log = logging.getLogger(__name__)

RECENT_DAYS = 7
Days = tuple[datetime.date, datetime.date]


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)  # summarised, delivered, excluded, erased
    unlisted: list[tuple[str, Exception]] = field(default_factory=list)  # users and groups not wholly listed
    unfinished: list[Job] = field(default_factory=list)  # waiting, failed or uncertain


def recent_days(since: datetime.date | None = None, until: datetime.date | None = None) -> Days:
    last = until or datetime.datetime.now(datetime.UTC).date()
    if since and until and since > until:
        raise SettingsError("--since must not come after --until.")
    return since or last - datetime.timedelta(days=RECENT_DAYS), last


@dataclass
class Sync:
    folder: Path
    scopes: Sequence[Scope]
    settings: Settings = field(default_factory=lambda: Settings(attention=False))
    delivery: Delivery = field(default_factory=Delivery)
    excluded: Sequence[str] = ()
    retain_days: int | None = None
    summarize: Callable[..., Minutes] = meetsum.summarize
    report: Report = field(default_factory=Report)
    takes_uploads: bool = False
    stages: dict[str, uploads.Stages] = field(default_factory=dict)  # of the upload in hand, by its key
    _excluded_aliases: set[str] = field(default_factory=set)  # as keys; a job from before may know no later id

    @cached_property
    def library(self) -> Library:
        return Library(self.folder, create=True)

    @cached_property
    def _minuter(self) -> Minuter:
        return Minuter(self.summarize)

    def run(self, days: Days, wait_s: float = 0) -> Report:
        """Do all that can be done now, and what falls due in up to `wait_s` of idling."""
        self.tidy()
        for scope in self.scopes:
            self._resolve(scope)
            self.report.unlisted += self.collect(scope, days)
        try:
            while True:
                while self.step():
                    pass
                due = [job.not_before for job in self.library.queue.jobs("waiting") if self._accepts(job)]
                if not due or (pause_s := max(0, min(due) - time.time())) > wait_s:
                    break
                time.sleep(pause_s)
                wait_s -= pause_s
        finally:
            self.rest()
        self.report.unfinished = self.unfinished()
        return self.report

    def preview(self, days: Days) -> Iterator[str]:
        """Say what `run` would do with each meeting, and change nothing. The report names who was not listed."""
        expired = {job.key: job for job in self._expired()} if shelf.is_library(self.folder) else {}
        yield from (describe_job(replace(job, note=""), "to erase") for job in expired.values())
        for scope in self.scopes:
            self._resolve(scope)
            for found in self._listings(scope, days, self.report.unlisted):
                yield from (self._foresee(scope, each) for each in found if expired.keys().isdisjoint(keys_of(each)))

    def collect(self, scope: Scope, days: Days) -> list[tuple[str, Exception]]:
        """Queue the meetings of these days. Return the users and groups that are unknown or not wholly listed."""
        faults: list[tuple[str, Exception]] = []
        for found in self._listings(scope, days, faults):
            self.offer(scope, found)
        return faults

    def offer(self, scope: Scope, meetings: Iterable[RemoteMeeting]) -> int:
        """Commit to the queue, and count, those that are wanted and new."""
        ours = [meeting for meeting in meetings if scope.holds(meeting) and not self._follow_erasure(meeting)]
        for meeting in ours:
            if meeting.aliases and self._is_unwanted(meeting):
                self._excluded_aliases.update(keys_of(meeting))
        wanted = [job_for(meeting) for meeting in ours if not self._is_unwanted(meeting)]
        self.report.counts["excluded"] += len(ours) - len(wanted)
        return self.library.queue.add(wanted) if wanted else 0

    def step(self) -> bool:
        """Do the next job that is due, if there is one."""
        queue = self.library.queue
        if not (job := queue.claim(self._accepts)):
            return False
        if job.kind == LETTER:
            with self.delivery.under_way:
                settled = worker.run(queue, job, self._send)
        else:
            settled = worker.run(queue, job, self._write_upload if uploads.is_upload(job) else self._write)
        if settled is None:
            self.library.sweep()
        elif settled.state == "done":
            self.report.counts["summarised" if job.kind == MINUTES else "delivered"] += 1
        if settled and (current := queue.get(job.key)) and current.state != "erased":
            log.info("%s", describe_job(current))
        return True

    def tidy(self) -> None:
        self.library.sweep()
        uploads.sweep(self.library)
        if expired := self._expired():
            self.library.erase([job.key for job in expired])
            self.report.counts["erased"] += len(expired)

    def unfinished(self) -> list[Job]:
        self.library.queue.recover()
        return [job for job in self.library.queue.jobs("waiting", "failed", "uncertain") if self._is_ours(job)]

    def rest(self) -> None:
        """Give back the models' memory and the lease. The next `step` takes them again."""
        self.library.queue.close()  # first, so that a job which is cut short does not count as failed
        self._minuter.close()

    def _resolve(self, scope: Scope) -> None:
        try:
            scope.resolve()
        except NotNow as error:
            self.report.unlisted.append((scope.platform.name, error))

    def _listings(self, scope: Scope, days: Days, faults: list[tuple[str, Exception]]) -> Iterator[list[RemoteMeeting]]:
        """Yield each user's meetings, and add to `faults` whatever is missing from them."""
        faults += scope.unknown
        for user in sorted(scope.ids or ()):
            found: list[RemoteMeeting] = []
            try:
                found.extend(scope.platform.list_meetings(user, *days))
            except SettingsError:  # it is the same for every user
                raise
            except Exception as error:
                faults.append((user, error))
            yield found

    def _follow_erasure(self, meeting: RemoteMeeting) -> bool:
        """If a meeting with several ids was erased under one, erase it under all, and say so."""
        keys = keys_of(meeting) if meeting.aliases else []
        erased = list(filter(self.library.is_erased, keys))
        if erased and erased != keys:
            self.library.mark_erased(keys)
            self.library.sweep()
        return bool(erased)

    def _expired(self) -> list[Job]:
        oldest = self._oldest()
        platforms = [scope.platform.name for scope in self.scopes] + [uploads.PLATFORM] * self.takes_uploads
        return self.library.older_than(oldest, platforms) if oldest else []

    def _foresee(self, scope: Scope, meeting: RemoteMeeting) -> str:
        if shelf.is_library(self.folder):
            if any(map(self.library.is_erased, keys_of(meeting))):
                return f"erased    {key_of(meeting)}"
            if known := self.library.queue.get(key_of(meeting)):
                is_dropped = known.state == "waiting" and any(map(self._is_unwanted, (meeting, meeting_of(known))))
                return describe_job(replace(known, note=""), "excluded") if is_dropped else describe_job(known)
        try:
            if not meeting.title and not self._is_unwanted(meeting):
                meeting = scope.platform.describe(meeting)
        except MeetsumError as error:
            return describe_job(replace(job_for(meeting), note=str(error)), "unknown")
        return describe_job(job_for(meeting), "excluded" if self._is_unwanted(meeting) else "new")

    def _oldest(self) -> datetime.datetime | None:
        days = self.retain_days
        return None if days is None else datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days)

    def _is_unwanted(self, meeting: RemoteMeeting) -> bool:
        is_old = (oldest := self._oldest()) and meeting.start and meeting.start < oldest
        is_named = any(key in self.excluded or key in self._excluded_aliases for key in keys_of(meeting))
        return bool(is_old) or is_named or is_excluded(meeting, self.excluded)

    def _is_ours(self, job: Job) -> bool:
        """Another command may share the library, with other users and other destinations."""
        if uploads.is_upload(job):
            return self.takes_uploads
        return job.kind in (MINUTES, LETTER) and any(scope.holds(meeting_of(job)) for scope in self.scopes)

    def _accepts(self, job: Job) -> bool:
        return self._is_ours(job) and (job.kind == MINUTES or job.payload["destination"] in self.delivery.senders)

    def _write(self, job: Job) -> list[Job]:
        queue, downloads, meeting = self.library.queue, self.library.downloads(job.key), meeting_of(job)
        platform = next(scope.platform for scope in self.scopes if scope.holds(meeting))
        if not self._is_unwanted(meeting):
            meeting = platform.describe(meeting)
        if self._is_unwanted(meeting):
            shelf.remove(downloads)
            self.report.counts["excluded"] += 1
            raise Withdrawn
        if key_of(meeting) != job.key:  # a webhook announced one piece of a meeting that goes by another id
            queue.add([job_for(meeting)])
            shelf.remove(downloads)
            raise Withdrawn
        job = replace(job, payload=job.payload | {"meeting": shelf.stored(meeting)})
        job.payload.setdefault("folder", self.library.earlier_folder(job) or shelf.folder_name(job))
        queue.update(job)
        if self._follow_erasure(meeting):  # only now, so that a later erasure finds the aliases in the queue
            raise Withdrawn
        downloads.mkdir(parents=True, exist_ok=True)
        platform.download(meeting, downloads)
        date = meeting.start.astimezone().date() if meeting.start else None
        settings = replace(self.settings, title=meeting.title or None, date=date, cache=False)
        self._minuter.write(downloads, self.folder / job.payload["folder"], settings, partial(self._is_running, job))
        self.delivery.withdraw_earlier(self.library, job)
        return self.delivery.jobs_after(job)

    def _write_upload(self, job: Job) -> list[Job]:
        stages = self.stages[job.key] = uploads.Stages()
        folder, settings = self.folder / job.payload["folder"], replace(self.settings, cache=False)
        try:
            with uploads.source_of(self.library, job) as source:
                self._minuter.write(source, folder, settings, partial(self._is_running, job), stages.note)
        finally:
            del self.stages[job.key]
        return []

    def _is_running(self, job: Job) -> bool:
        return (current := self.library.queue.get(job.key)) is not None and current.state == "running"

    def _send(self, job: Job) -> list[Job]:
        if self._is_unwanted(meeting_of(job)):
            raise Withdrawn
        self.delivery.send(self.library, job)
        return []
