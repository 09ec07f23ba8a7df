"""The processes that hold the models on this machine, each watched for a hang."""

import logging
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Protocol

from meetsum.errors import MeetsumError
from meetsum.jobs.apart import Apart
from meetsum.jobs.batch.sizing import Hardware
from meetsum.jobs.queue import Withdrawn
from meetsum.progress import Progress
from meetsum.settings import Settings

log = logging.getLogger(__name__)

FETCH_S = 6 * 3600  # a model's download reports no progress


class Stalled(MeetsumError):
    pass


class _Download(str):
    """As a stage of progress, it says which model is being fetched."""


class Crew(Protocol):
    """One thread calls it. What `take` gives may be used by another, until it is given back."""

    def size_for(self, costs_s: Sequence[float]) -> None: ...

    def capacity(self) -> int:
        """How many meetings may be under way now."""

    def take(self) -> Apart: ...

    def give_back(self, worker: Apart) -> None: ...

    def rest(self) -> None:
        """Free the memory of those that were given back."""


class Worker(Apart):
    """Its functions always get a `Progress`. With `threads`, it keeps every model that it loads."""

    def __init__(self, stall_s: float, threads: int | None = None, gpu: int | None = None) -> None:
        super().__init__()
        self.stall_s, self.threads, self.gpu = stall_s, threads, gpu
        self._scratch: tempfile.TemporaryDirectory[str] | None = None  # a killed process cannot tidy up

    def call(
        self, function: Callable[..., Any], is_wanted: Callable[[], bool], progress: Progress | None = None
    ) -> Any:
        deadline, reached = time.monotonic() + self.stall_s, dict[str, float]()

        def note(stage: str, done: float, total: float) -> None:
            nonlocal deadline
            if is_download := isinstance(stage, _Download):
                log.info("%s", stage)
            if reached.get(stage) != done:
                deadline, reached[stage] = time.monotonic() + max(self.stall_s, FETCH_S * is_download), done

        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="meetsum-", ignore_cleanup_errors=True)
        prepared = partial(_prepared, function, self.threads, self.gpu, self._scratch.name)
        try:
            return super().call(prepared, lambda: is_wanted() and time.monotonic() < deadline, note)
        except Withdrawn:
            if time.monotonic() < deadline:
                raise
            advice = "Check that the file plays, or raise --stall."
            raise Stalled(f"It made no progress for {self.stall_s:g} s, and was stopped. {advice}") from None

    def close(self) -> None:
        super().close()
        scratch, self._scratch = self._scratch, None
        if scratch:
            scratch.cleanup()


class Machine:
    def __init__(self, stall_s: float, workers: int | None, settings: Settings) -> None:
        self._stall_s, self._asked, self._settings = stall_s, workers, settings
        self._hardware: Hardware | None = None
        self._workers = self._threads = 0
        self._idle: list[Worker] = []
        self._on_gpu = Counter[int | None]()

    def size_for(self, costs_s: Sequence[float]) -> None:
        """It shrinks only for want of memory, since a worker with other threads must load its models again."""
        self._hardware = self._hardware or Hardware.here(self._settings)
        workers, threads = self._hardware.shape(costs_s, self._asked)
        fitting = self._hardware.fitting(costs_s)
        if workers > self._workers or (not self._asked and fitting < self._workers):
            if workers > fitting:
                log.warning("Note: the free memory holds %d of the %d workers. Lower --workers.", fitting, workers)
            log.info("Workers: %d. Threads for each: %d.", workers, threads)
            self.rest()
            self._workers, self._threads = workers, threads

    def capacity(self) -> int:
        return self._workers

    def take(self) -> Apart:
        if self._idle:
            return self._idle.pop()
        gpu = min(self._hardware.gpus if self._hardware else (), key=lambda gpu: self._on_gpu[gpu], default=None)
        self._on_gpu[gpu] += 1
        return Worker(self._stall_s, self._threads, gpu)

    def give_back(self, worker: Apart) -> None:
        assert isinstance(worker, Worker)
        if worker.threads == self._threads:
            self._idle.append(worker)
        else:
            self._dismiss(worker)

    def rest(self) -> None:
        while self._idle:
            self._dismiss(self._idle.pop())
        self._workers = 0

    def _dismiss(self, worker: Worker) -> None:
        worker.close()
        self._on_gpu[worker.gpu] -= 1


class _Downloads(logging.Handler):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def emit(self, record: logging.LogRecord) -> None:
        if getattr(record, "is_download", False):
            self._progress(_Download(record.getMessage()), 0, 0)


def _prepared(
    function: Callable[..., Any], threads: int | None, gpu: int | None, scratch: str, progress: Progress
) -> Any:
    tempfile.tempdir = scratch
    if threads:
        from meetsum.engines.device import become_worker

        become_worker(threads, gpu)
    store = logging.getLogger("meetsum.engines.store")
    store.setLevel(logging.INFO)
    store.handlers = [_Downloads(progress)]
    return function(progress)
