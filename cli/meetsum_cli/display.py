"""What commands show: results on stdout; progress and notes on stderr."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from meetsum.progress import Progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def say(line: str, **style: Any) -> None:
    """Print one line. Meetings and the names of files may hold anything, and must not steer the terminal."""
    click.secho(_CONTROLS.sub(" ", line), **style)


def note(*texts: str) -> None:
    for text in texts:
        say(f"Note: {text}", err=True)


def print_json(record: object) -> None:
    click.echo(json.dumps(record, indent=2, default=str))


def show(paths: Sequence[Path], notes: Sequence[str]) -> None:
    note(*notes, *(f"Your edited file is kept as {path.name}." for path in paths if ".edited" in path.name))
    for path in paths:
        say(click.format_filename(path))


class _LogLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        record = logging.makeLogRecord(vars(record) | {"msg": _CONTROLS.sub(" ", record.getMessage()), "args": None})
        logging.StreamHandler().emit(record)  # to the stderr of the moment, which is above the bars while they show


@contextmanager
def log_lines() -> Iterator[None]:
    log, handler = logging.getLogger("meetsum"), _LogLines()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show a bar with the time left for each stage; where stderr is no terminal, a line as each one starts."""
    is_terminal = bool(sys.stderr and sys.stderr.isatty())
    if not is_terminal:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    stages: dict[str, Callable[..., None] | None] = {}
    lock = threading.Lock()  # stages overlap
    bars = cache(lambda: stack.enter_context(_bars()))  # most searches report nothing, and should not wait for rich

    def report(stage: str, done: float, total: float) -> None:
        with lock:
            if stage not in stages:
                stages[stage] = partial(bars().update, bars().add_task(stage)) if is_terminal else None
                if not is_terminal:
                    say(f"{stage}...", err=True)
        if update := stages[stage]:
            update(completed=done, total=total or None)

    with log_lines(), ExitStack() as stack:
        yield report


def _bars() -> Any:
    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description:<17}"), rich.BarColumn(), rich.TaskProgressColumn())
    left = rich.TimeRemainingColumn(elapsed_when_finished=True)
    console = Console(stderr=True, markup=False, highlight=False)
    return rich.Progress(*columns, left, console=console, speed_estimate_period=300)
