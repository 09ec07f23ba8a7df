"""A run: look, queue, hand out the jobs, and keep the index up to date."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from meetsum.characters import printable
from meetsum.errors import InputError, OutputError, ServiceError
from meetsum.jobs import worker
from meetsum.jobs.apart import Apart
from meetsum.jobs.batch import keeping, planning, state, writing
from meetsum.jobs.batch.indexing import update_index
from meetsum.jobs.batch.records import DOUBTFUL, Remark, Summary, Task, Tree
from meetsum.jobs.batch.settling import Settling
from meetsum.jobs.batch.sizing import cost_s
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.batch.workers import Crew
from meetsum.jobs.leases import Lease, is_any_held
from meetsum.jobs.queue import Job, Queue

if TYPE_CHECKING:
    from meetsum.jobs.batch.order import Batch

log = logging.getLogger(__name__)

POLL_S = 0.25
INDEX_EVERY_S = 300
REST_AFTER_S = 600
DUTY = 20  # a watch waits at least so many times as long as it takes to list the files
MAX_RESTARTS = 5
MAX_WORKERS = 2000


class Run:
    def __init__(self, batch: "Batch", crew: Crew, settling: Settling | None) -> None:
        self.batch, self.crew, self.settling = batch, crew, settling
        self.queue, self.lock, self.aim = Queue(batch.out.state), batch.lock(), batch.aim()
        self.discovery, self.tree = batch.discovery(is_kept=True), Tree()
        self.writing = writing.Writing(
            batch.source, batch.out, self.aim, batch.settings, batch.formats, batch.templates, batch.summarize,
            max_attempts=MAX_RESTARTS if settling else None,
        )  # fmt: skip
        self.tasks: dict[str, Task] = {}  # not yet ended by this run
        self.tried: dict[str, str] = {}
        self.under_way: dict[Future[Job | None], tuple[Task, Apart]] = {}
        self.written: list[str] = []
        self.failed: dict[str, Remark] = {}
        self.plan, self.listing_s = planning.Plan(), 0.0
        self.withheld: list[str] = []
        self.told: set[Remark] = set()

    def to_the_end(self) -> Summary:
        with ExitStack() as stack:
            stack.callback(self._entered().end)
            stack.callback(self.queue.close)
            stack.callback(self._dismiss)
            self.threads = stack.enter_context(ThreadPoolExecutor(MAX_WORKERS))
            stack.callback(self.writing.stopping.set)
            if self.settling:
                self._watch(self.settling.settle_s)
            self._look()
            indexed_at = time.monotonic()
            while self._step():
                if time.monotonic() - indexed_at > INDEX_EVERY_S:
                    self._index()
                    indexed_at = time.monotonic()
            self._index()
            return self._summary()

    def _entered(self) -> Lease:
        """Runs share their jobs, so they must want the same of them."""
        runs, mine = self.batch.out.state / "runs", opaque(self.aim, sorted(self.batch.exclude))
        with self.lock:
            try:
                if any(is_any_held(theirs) for theirs in runs.glob("*") if theirs.name != mine):
                    advice = "Wait for it to end, or choose another output folder."
                    cause = "a run with other options or another input is writing here"
                    raise OutputError(f"{self.batch.out.address}: {cause}. {advice}")
                (runs / mine).mkdir(parents=True, exist_ok=True)
                return Lease(runs / mine)
            except OSError as error:
                advice = "Check the folder's permissions and the free space."
                raise OutputError(f"{runs}: cannot write here ({error.strerror}). {advice}") from error

    def _watch(self, settle_s: float) -> None:
        busy_at, has_looked = time.monotonic(), False
        log.info("Watching %s. Ctrl-C stops.", self.batch.source.address)
        while True:
            try:
                self._look()
                self._index()
            except (ServiceError, InputError) as error:
                if not has_looked:
                    raise
                log.warning("Note: %s", error)  # a share or a store may come back
            has_looked, next_look = True, time.monotonic() + max(settle_s / 3, DUTY * self.listing_s)
            while time.monotonic() < next_look:
                if self._step():
                    busy_at = time.monotonic()
                    continue
                if time.monotonic() - busy_at > REST_AFTER_S:
                    self.crew.rest()
                time.sleep(POLL_S)

    def _look(self) -> None:
        source, out = self.batch.source, self.batch.out
        with self.lock:
            start, self.tree, seen_at = time.monotonic(), source.tree(out), time.monotonic()
            self.listing_s, meetings = seen_at - start, self.discovery.meetings(self.tree)
            unsettled = self.settling.unsettled(self.tree, meetings, seen_at) if self.settling else ()
            self.queue.recover()
            known = state.jobs_in(self.queue, out)
            if not meetings and not known and not self.settling:
                raise InputError(f"{source.address}: no meeting was found in it. --dry-run lists what was skipped.")
            self.queue.put(adopted := state.received(out, known))
            known |= {job.key: job for job in adopted}
            plan = planning.plan(meetings, known, source, out, self.aim, self.tried, unsettled)
            self.queue.put(plan.queued)
            self._forget(plan.dropped)
        self.plan, self.tasks = plan, plan.tasks
        for remark in self.tree.skipped:
            if remark.reason == DOUBTFUL and remark not in self.told:
                self.told.add(remark)
                log.warning("Note: %s was skipped: %s.", printable(remark.path), remark.reason)
        self.tried |= {job.key: plan.tasks[job.key].stamp for job in plan.queued if job.key in plan.tasks}
        if plan.tasks:
            self.crew.size_for([cost_s(task.found) for task in plan.tasks.values()])

    def _step(self) -> bool:
        """Start what can be started, and wait a little. False once nothing is left, with this run or another."""
        if self.writing.full_disk:
            raise self.writing.full_disk
        room = self.crew.capacity() if self.tasks else 0
        while len(self.under_way) < room and (job := self.queue.claim(lambda job: job.key in self.tasks)):
            task, process = self.tasks[job.key], self.crew.take()
            self.tried[job.key] = task.stamp
            handler = partial(self.writing.handle, self.queue, task, process)
            self.under_way[self.threads.submit(worker.run, self.queue, job, handler)] = task, process
        if self.under_way:
            for future in wait(self.under_way, POLL_S * 4, FIRST_COMPLETED).done:
                task, process = self.under_way.pop(future)
                self.crew.give_back(process)
                self._note(task, future.result())
            return True
        if self.tasks and any(job.key in self.tasks for job in self.queue.jobs("waiting", "running")):
            time.sleep(POLL_S)
            return True
        return False

    def _note(self, task: Task, job: Job | None) -> None:
        if not job or job.state == "waiting":
            return
        self.tasks.pop(job.key, None)
        name, left = printable(task.found.path), f"{len(self.tasks):,} to go"
        if job.state == "done":
            self.written += [] if self.settling else [task.folder]
            log.info("Done: %s -> %s (%s)", name, task.folder, left)
        else:
            self.failed[job.key] = Remark(task.found.path, self.writing.reasons.pop(job.key, job.note))
            log.warning("Failed: %s: %s (%s)", name, self.failed[job.key].reason, left)

    def _index(self) -> None:
        unreadable = [] if self.batch.settings.redact else self.tree.unreadable
        with self.lock:
            for key, heir_key in list(self.plan.merged.items()):
                self._retire(key, heir_key)
            if self.aim.redaction:
                before, jobs = set(self.withheld), self.queue.jobs(*state.STATES)
                self.withheld = keeping.withhold(self.batch.out, jobs, self.aim.redaction)
                for folder in sorted(set(self.withheld) - before) if self.settling else ():
                    log.warning("Note: minutes of another redaction were moved to %s.", folder)
            update_index(self.batch.out, self.queue, self.aim.redaction, unreadable)

    def _retire(self, key: str, heir_key: str) -> None:
        """Its files are of another meeting now. That one's minutes must be written first."""
        job, heir = self.queue.get(key), self.queue.get(heir_key)
        if (
            not job
            or not heir
            or heir.state != "done"
            or not job.payload["prints"].keys() <= heir.payload["prints"].keys()
        ):
            return
        del self.plan.merged[key]
        if keeping.remove_unless_edited(self.batch.out, job.payload["folder"]):
            self._forget([key])
        else:
            self.queue.put([replace(job, state="done", note="", payload=job.payload | {"seen_in": None})])
            folders = job.payload["folder"], heir.payload["folder"]
            log.warning("Note: %s is now a part of %s. It is kept, for it holds your edits or files.", *folders)

    def _forget(self, keys: Sequence[str]) -> None:
        self.queue.remove(keys)
        for key in keys:
            self.batch.out.keep_receipt(key, {})

    def _dismiss(self) -> None:
        for _, process in self.under_way.values():
            self.crew.give_back(process)
        self.crew.rest()

    def _summary(self) -> Summary:
        still = {job.key: job.note for job in self.queue.jobs("failed")}
        theirs = [Remark(task.found.path, still[key]) for key, task in self.tasks.items() if key in still]
        failed = sorted([*self.failed.values(), *theirs, *self.tree.unreadable])
        skipped, shared = sorted([*self.tree.skipped, *self.plan.copies]), len(self.tasks) - len(theirs)
        unchanged = len(self.plan.unchanged)
        return Summary(sorted(self.written), unchanged, shared, failed, skipped, self.plan.gone, self.withheld)
