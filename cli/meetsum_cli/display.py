"""What commands show: progress on stderr, and the files written on stdout."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click

from meetsum.progress import Progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show a bar with the time left for each stage; where stderr is no terminal, a line as each one starts."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False)
    if not console.is_terminal:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    columns = (rich.TextColumn("{task.description:<17}"), rich.BarColumn(), rich.TaskProgressColumn())
    left = rich.TimeRemainingColumn(elapsed_when_finished=True)
    bars = rich.Progress(*columns, left, console=console, disable=not console.is_terminal, speed_estimate_period=300)
    tasks: dict[str, rich.TaskID] = {}

    def report(stage: str, done: float, total: float) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage)
            if not console.is_terminal:
                console.print(f"{stage}...")
        bars.update(tasks[stage], completed=done, total=total or None)

    with bars if console.is_terminal else nullcontext(), log_lines():  # in this order, to write above the bars
        yield report


@contextmanager
def log_lines() -> Iterator[None]:
    log, handler = logging.getLogger("meetsum"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def show(paths: Sequence[Path], notes: Sequence[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)
    for path in paths:
        click.echo(click.format_filename(path))
        if ".edited" in path.name:
            click.echo(f"Note: your edited file is kept as {path.name}.", err=True)
