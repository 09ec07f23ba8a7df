"""What the server does beside answering: work, renew, look for missed meetings, and erase old ones."""

import datetime
import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from meetsum.errors import MeetsumError, NotNow
from meetsum.jobs import Scope, Sync, describe_job, explain, recent_days

log = logging.getLogger(__name__)

ROUND_S = 3600
FIRST_RETRY_S = 5
POLL_S = 0.5
IDLE_S = 60  # after which the models are unloaded
LAST_LETTER_S = 30


class Upkeep:
    def __init__(self, sync: Sync, public_url: str | None = None, since: datetime.date | None = None) -> None:
        self._sync, self._public_url, self._since = sync, public_url, since
        self._renewals = {scope.platform.name: threading.Event() for scope in sync.scopes}
        self._caught_up: set[str] = set()
        self._worked_at = 0.0
        self._stopped = threading.Event()

    def start(self) -> None:
        rounds: list[tuple[str, Callable[[], object], float, threading.Event]] = [
            ("Working", self._work, POLL_S, self._stopped),
            ("Erasing old meetings", self._sync.tidy, ROUND_S, self._stopped),
        ]
        for scope in self._sync.scopes:
            name = scope.platform.name
            rounds.append((f"Listing {name} meetings", partial(self._collect, scope), ROUND_S, self._stopped))
            if self._public_url:
                rounds.append((f"Renewing {name}", partial(self._renew, scope), ROUND_S, self._renewals[name]))
        for arguments in rounds:
            threading.Thread(target=self._repeat, args=arguments, daemon=True).start()

    def renew_soon(self, name: str) -> None:
        self._renewals[name].set()

    def stop(self) -> None:
        """Let a letter that is on its way arrive. Any other job is taken up again at the next start."""
        for event in (self._stopped, *self._renewals.values()):
            event.set()
        self._sync.delivery.under_way.acquire(timeout=LAST_LETTER_S)

    def _repeat(self, name: str, task: Callable[[], object], every_s: float, wake: threading.Event) -> None:
        retry_s: float = FIRST_RETRY_S
        while not self._stopped.is_set():
            try:
                task()
            except Exception as error:
                log.error("%s: %s", name, explain(error))
                asked_s = error.wait_s if isinstance(error, NotNow) else None
                self._stopped.wait(max(retry_s, asked_s or 0))
                retry_s = min(2 * retry_s, ROUND_S)
                continue
            retry_s = FIRST_RETRY_S
            if wake.wait(every_s) and wake is not self._stopped:
                self._stopped.wait(1)  # a burst of requests makes one renewal
                wake.clear()

    def _work(self) -> None:
        try:
            while not self._stopped.is_set() and self._sync.step():
                self._worked_at = time.monotonic()
        except BaseException:
            self._sync.rest()  # ending the lease frees a job that could not be settled
            raise
        if time.monotonic() - self._worked_at > IDLE_S and self._worked_at:
            self._worked_at = 0.0
            self._sync.rest()

    def _collect(self, scope: Scope) -> None:
        name = scope.platform.name
        try:
            scope.resolve()
        except MeetsumError as error:
            if scope.ids is None:
                raise
            log.error("Keeping the earlier list of %s users: %s", name, error)
        first, last = recent_days()
        if self._since:
            first = max(first, self._since) if name in self._caught_up else self._since
        faults = self._sync.collect(scope, (first, last)) if first <= last else scope.unknown
        for job in self._sync.unfinished():
            if job.state == "uncertain":
                log.warning("%s", describe_job(job))
        for user, fault in faults:
            log.error("Listing %s meetings of %s: %s", name, user, explain(fault))
        if waits := [fault.wait_s or 0 for _, fault in faults if isinstance(fault, NotNow)]:
            raise NotNow("Some are not listed yet.", max(waits))
        self._caught_up.add(name)

    def _renew(self, scope: Scope) -> None:
        if scope.ids is None:
            scope.resolve()
        scope.platform.renew(f"{self._public_url}/webhooks/{scope.platform.name}", sorted(scope.ids or ()))
