"""What a batch is asked to do: checked, forecast or started."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from meetsum.errors import InputError, OutputError, SettingsError
from meetsum.jobs.batch import planning, state, writing
from meetsum.jobs.batch.discovery import Discovery
from meetsum.jobs.batch.memo import Memo
from meetsum.jobs.batch.places import Place
from meetsum.jobs.batch.records import Forecast, Summary
from meetsum.jobs.batch.running import MAX_WORKERS, Run
from meetsum.jobs.batch.settling import Settling
from meetsum.jobs.batch.sizing import Hardware, cost_s, length_s
from meetsum.jobs.batch.workers import Crew, Machine
from meetsum.jobs.queue import FILE, Queue
from meetsum.render import check_output
from meetsum.settings import Settings

STALL_S = 900


@dataclass(frozen=True)
class Batch:
    source: Place
    out: Place
    settings: Settings
    formats: Sequence[str] | None = None
    templates: Sequence[str] = ()
    workers: int | None = None
    scheduler: str | None = None
    stall_s: float = STALL_S
    summarize: writing.Summarize = writing.summarize
    exclude: Sequence[str] = ()
    again: bool = False

    def __post_init__(self) -> None:
        if self.settings.redact and self.settings.redact.key:
            advice = "For pseudonyms that hold across meetings, write a plan with 'redact --plan', and --apply it."
            raise SettingsError(f"--key cannot serve a batch, for each meeting has its own pseudonyms. {advice}")
        if self.source.address == self.out.address:
            raise SettingsError(f"{self.out.address}: minutes need a folder of their own. It may lie inside this one.")
        if Path(self.source.address).is_relative_to(self.out.address):
            advice = "Choose one beside the meetings' folder, or inside it."
            raise SettingsError(f"{self.out.address}: minutes could land among the meetings in it. {advice}")
        if self.workers is not None and not 1 <= self.workers <= MAX_WORKERS:
            raise SettingsError(f"--workers {self.workers}: give a number from 1 to {MAX_WORKERS}.")
        if not self.stall_s > 0:
            raise SettingsError(f"--stall {self.stall_s:g}: give a time above 0.")

    def forecast(self) -> Forecast:
        """Nothing is written."""
        self._check_source()
        queue = Queue(self.out.state) if (self.out.state / FILE).is_file() else None
        tree = self.source.tree(self.out)
        meetings = self.discovery(is_kept=False).meetings(tree)
        known = state.jobs_in(queue, self.out) if queue else {}
        known |= {job.key: job for job in state.received(self.out, known)}
        plan = planning.plan(meetings, known, self.source, self.out, self.aim(), {})
        tasks, hardware = list(plan.tasks.values()), Hardware.here(self.settings)
        costs_s, hours = [cost_s(task.found) for task in tasks], sum(length_s(task.found) for task in tasks) / 3600
        workers, threads = hardware.shape(costs_s, self.workers)
        skipped, seconds = [*tree.skipped, *plan.copies, *tree.unreadable], hardware.seconds(costs_s, workers)
        return Forecast(tasks, plan.unchanged, skipped, hours, workers, threads, seconds, plan.gone)

    def run(self, settle_s: float | None = None) -> Summary:
        """With `settle_s`, go on watching until interrupted."""
        crew: Crew = Machine(self.stall_s, self.workers, self.settings)
        if self.scheduler is not None:
            from meetsum.jobs.batch.cluster import Cluster

            crew = Cluster(self.scheduler, self.stall_s, self.workers)
        self._check_source()
        self._check()
        return Run(self, crew, None if settle_s is None else Settling(settle_s)).to_the_end()

    def discovery(self, is_kept: bool) -> Discovery:
        return Discovery(self.source, Memo(self.out.state / "seen.json", is_kept), self.exclude)

    def aim(self) -> state.Aim:
        return state.aim_of(self.source, self.settings, self.formats, self.templates, self.again)

    def _check_source(self) -> None:
        if self.source.local and not self.source.local.exists():
            raise InputError(f"{self.source.address}: there is no such folder. Check the path.")
        if self.source.local and not self.source.local.is_dir():
            raise InputError(f"{self.source.address}: this is not a folder. For one meeting, use 'meetsum summarize'.")

    def _check(self) -> None:
        """Find now what would fail every meeting."""
        if self.settings.redact and self.settings.redact.plan:
            from meetsum.privacy.plan_file import read_plan

            read_plan(self.settings.redact.plan, "")
        if self.scheduler is None:  # a cluster's workers have folders and keys of their own
            _check_models(self.settings)
        try:
            self.out.state.parent.mkdir(mode=0o777 if self.out.local else 0o700, parents=True, exist_ok=True)
            self.out.state.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise OutputError(
                f"{error.filename}: cannot make this folder ({error.strerror}). Choose another."
            ) from error
        with self.lock():
            check_output(self.out.state, (), self.formats, self.templates)

    def lock(self) -> FileLock:
        """Held while a run plans or writes the index."""
        return FileLock(self.out.state / "planning.lock")


def _check_models(settings: Settings) -> None:
    """By their names alone: nothing is loaded, and no server is asked."""
    if settings.writer_url:
        from meetsum.writing.server import ServerWriter

        ServerWriter(settings.writer_url, settings.writer)
    elif settings.writer:
        from meetsum.writing.writers import choose_writer

        choose_writer(settings)
    if not Path(settings.recogniser).expanduser().is_dir():
        from meetsum.engines.table import whisper

        whisper(settings.recogniser)
