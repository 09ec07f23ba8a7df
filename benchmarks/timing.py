"""Time and memory, measured the same way for meetsum and for its peers."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

SAMPLING_S = 0.1


@dataclass
class Usage:
    seconds: float = 0.0
    peak_mb: float = 0.0


@contextmanager
def watched(pid: int | None = None) -> Iterator[Usage]:
    """Time a block, and sample the resident memory of a process (this one by default) with its children."""
    usage, done, process = Usage(), threading.Event(), psutil.Process(pid)

    def sample() -> None:
        while not done.wait(SAMPLING_S):
            with suppress(psutil.Error):  # it may have just ended
                resident = sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
                usage.peak_mb = max(usage.peak_mb, round(resident / 1e6))

    threading.Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        done.set()


def print_timings(load: Callable[[], Callable[[str], Any]], paths: list[str]) -> None:
    """Load a system, imports included, then run it on each file. A short first file makes the others warm."""
    with watched() as usage:
        start = time.perf_counter()
        system = load()
        load_s = time.perf_counter() - start
        runs = {}
        for path in paths:
            start = time.perf_counter()
            output = system(path)
            runs[path] = {"seconds": time.perf_counter() - start, "output": output}
    print("\n" + json.dumps({"load_s": load_s, "peak_mb": usage.peak_mb, "runs": runs}))
