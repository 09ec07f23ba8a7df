"""Run one job, and record what came of it."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from meetsum.errors import MeetsumError, NotNow, Uncertain
from meetsum.jobs.queue import Job, Queue, Withdrawn

Handler = Callable[[Job], Sequence[Job]]  # it returns the jobs that follow
MIN_ATTEMPTS, PATIENCE_DAYS = 10, 7  # a job is given up once both are spent
FIRST_WAIT_S, LONGEST_WAIT_S = 5, 3600


def run(queue: Queue, job: Job, handler: Handler) -> Job | None:
    """Return the claimed job as it was settled, or None if it was withdrawn or erased."""
    following: Sequence[Job] = ()
    try:
        if job.attempts > MIN_ATTEMPTS and time.time() - job.queued_at > PATIENCE_DAYS * 86400:
            raise MeetsumError(f"Given up after {job.attempts - 1} attempts. {job.note}")
        following = handler(job)
        job = replace(job, state="done", note="")
    except Withdrawn:
        queue.drop(job.key)
        return None
    except NotNow as error:
        wait_s = error.wait_s or min(FIRST_WAIT_S * 2 ** (job.attempts - 1), LONGEST_WAIT_S)
        job = replace(job, state="waiting", not_before=time.time() + wait_s, note=explain(error))
    except Exception as error:
        job = replace(job, state="uncertain" if isinstance(error, Uncertain) else "failed", note=explain(error))
    return job if queue.settle(job, following) else None


def explain(error: Exception) -> str:
    cause = " ".join(str(error).split())
    return cause if isinstance(error, MeetsumError) else f"{type(error).__name__}: {cause}"
