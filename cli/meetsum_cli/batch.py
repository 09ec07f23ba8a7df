"""meetsum batch"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from meetsum_cli.config import config_option, with_configured
from meetsum_cli.display import log_lines, say
from meetsum_cli.formats import FORMAT_OPTIONS
from meetsum_cli.options import (
    HEARING_OPTIONS,
    WRITING_OPTIONS,
    attention_option,
    cache_option,
    dry_run_option,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.redaction import REDACTION_OPTIONS
from meetsum_cli.settings import settings_of
from meetsum_cli.values import FOLDER_OR_ADDRESS

if TYPE_CHECKING:
    from meetsum.jobs.batch import Forecast, Summary

_SECONDS = click.FloatRange(0, min_open=True)


@command()
@click.argument("folder", type=FOLDER_OR_ADDRESS)
@option(
    "-o",
    "--out",
    type=FOLDER_OR_ADDRESS,
    required=True,
    metavar="DIR",
    help="Where to write: a folder, or an address like FOLDER.",
)
@with_options(*FORMAT_OPTIONS)
@dry_run_option
@option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Skip files and folders with this name or path.",
)
@option("--again", is_flag=True, help="Do finished meetings too. Edits are kept.")
@option("--watch", is_flag=True, help="Keep running, and take meetings as they arrive.")
@option(
    "--settle",
    type=_SECONDS,
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long a watched file must rest.",
)
@option(
    "--stall", type=_SECONDS, default=900, show_default=True, metavar="SECONDS", help="Give up a meeting stuck so long."
)
@option("--workers", type=int, metavar="N", show_default="by cores, memory and GPUs", help="Meetings at once.")
@option("--scheduler", metavar="ADDRESS", help="Run the meetings on this Dask cluster.")
@with_options(*HEARING_OPTIONS, attention_option(default=True), *WRITING_OPTIONS, *REDACTION_OPTIONS)
@with_options(cache_option, config_option)
def batch(
    folder: str,
    out: str,
    dry_run: bool,
    exclude: Sequence[str],
    again: bool,
    watch: bool,
    settle: float,
    workers: int | None,
    scheduler: str | None,
    stall: float,
    formats: Sequence[str] | None,
    templates: Sequence[str],
    **given: Any,
) -> None:
    """Write the minutes of every meeting in a folder, and an index.

    FOLDER is a tree of recordings, transcripts, zips and export folders, or an address such as s3://bucket/calls.
    A second run does only what is new, changed or failed; --dry-run also estimates the time. The exit
    code is 1 if any meeting failed.

    \b
    Examples:
      meetsum batch recordings -o minutes --dry-run
      meetsum batch inbox -o minutes --watch
      meetsum batch s3://calls/2026 -o s3://minutes/2026 --scheduler tcp://head:8786
    """
    from meetsum.jobs.batch import Batch, place_of
    from meetsum.jobs.batch.indexing import INDEX

    options = formats, templates, workers, scheduler, stall
    exclude = with_configured("exclude", exclude)
    work = Batch(place_of(folder), place_of(out), settings_of(given), *options, exclude=exclude, again=again)
    with log_lines():
        if dry_run:
            return _show_forecast(work.forecast(), bool(work.settings.redact))
        summary = work.run(settle if watch else None)
    _show_summary(summary, f"{work.out.address}/{INDEX}")
    sys.exit(1 if summary.failed or summary.withheld else 0)


def _show_forecast(forecast: Forecast, is_redacted: bool) -> None:
    for path, folder in forecast.unchanged.items() if is_redacted else ():  # nothing else tells which is which
        say(f"{'unchanged':<11}{path} -> {folder}")
    for task in forecast.tasks:
        files = f" ({len(task.found.members)} files)" if len(task.found.members) > 1 else ""
        say(f"{task.why:<11}{task.found.path}{files} -> {task.folder}")
    for folder in forecast.gone:
        say(f"{'no input':<11}{folder}")
    for path, reason in forecast.skipped:
        say(f"{'skipped':<11}{path}: {reason}")
    say(f"{len(forecast.tasks):,} to do, {len(forecast.unchanged):,} unchanged, {len(forecast.skipped):,} skipped.")
    if forecast.tasks:
        machine = f"workers: {forecast.workers}, threads for each: {forecast.threads}"
        work = f"{_duration(forecast.seconds)} for {_duration(forecast.hours * 3600)} of meetings"
        say(f"Estimate: about {work}, on this machine's processor ({machine}).")


def _show_summary(summary: Summary, index: str) -> None:
    for path, reason in summary.failed:
        say(f"Failed: {path}: {reason}")
    for folder in summary.withheld:
        say(f"Withheld: {folder}: it has another redaction, and cannot be made again. Move it out before sharing.")
    counts = [
        f"{len(summary.written):,} written",
        f"{summary.unchanged:,} unchanged",
        f"{len(summary.failed):,} failed",
    ]
    counts += [f"{summary.shared:,} done by another run"] * bool(summary.shared)
    counts += [f"{len(summary.gone):,} kept whose input has gone"] * bool(summary.gone)
    counts += [f"{len(summary.skipped):,} skipped (--dry-run lists them)"] * bool(summary.skipped)
    say(f"{', '.join(counts)}.")
    say(index)


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} h" if seconds >= 5400 else f"{max(1, round(seconds / 60))} min"
