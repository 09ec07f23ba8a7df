"""Time every command and its Python call, cold (an empty cache) and warm (the same again)."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import inputs
from benchmarks.environment import meetsum as run_command
from benchmarks.environment import output_of
from benchmarks.rows import Row
from benchmarks.simulate import WORK

FOLDER = WORK / "commands"
QUESTION = "What was decided about the next devnet?"


def command_lines(source: Path, out: Path) -> dict[str, list[str | Path]]:
    return {
        "transcribe": [source, "-o", out / "transcript"],
        "summarize": [source, "-o", out / "minutes"],
        "skim": [source, "-o", out / "skim.m4a", "--length", "20%"],
        "redact": [source, "-o", out / "shared" / "copy.m4a"],
        "batch": [source.parent, "-o", out / "archive"],
        "render": [out / "minutes", "--format", "all"],
        "search": ["devnet", out / "minutes"],
        "ask": [QUESTION, out / "minutes"],
        "evaluate": [out / "minutes" / "minutes.json", inputs.hour().with_suffix(".stm")],
    }


def python_calls(source: Path, out: Path) -> dict[str, Callable[[], Any]]:
    import meetsum

    return {
        "transcribe": lambda: meetsum.transcribe_into(source, out / "transcript"),
        "summarize": lambda: meetsum.summarize_into(source, out / "minutes"),
        "skim": lambda: meetsum.skim(source, out / "skim.m4a", "20%"),
        "redact": lambda: meetsum.redact(source, out / "shared" / "copy.m4a"),
        "search": lambda: meetsum.find("devnet", out / "minutes"),
        "ask": lambda: meetsum.ask(QUESTION, out / "minutes"),
    }


def commands(seconds: int, is_each_cold: bool) -> list[Row]:
    """Unless `is_each_cold`, one cache serves all in turn, so that a long recording is heard only once."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    (FOLDER / "in").mkdir(parents=True)
    source, label = Path(shutil.copy(inputs.opening(seconds), FOLDER / "in")), f"{seconds // 60} min, spoken"
    label += "" if is_each_cold else "; all share one cache"
    run_command("models", "pull")
    rows = []
    for name, arguments in command_lines(source, FOLDER / "cli").items():
        os.environ["MEETSUM_CACHE"] = str(FOLDER / "cache" / (name if is_each_cold else "all"))
        first, results = run_command(name, *arguments), []
        if is_each_cold or name != "redact":  # it speaks every word anew, so Python's run stands for its second
            results.append(f"again: {run_command(name, *arguments).seconds:.2f} s")
        if name in python_calls(source, FOLDER):
            os.environ["MEETSUM_CACHE"] += "-python" * is_each_cold
            call: list[str | Path] = [name, source, FOLDER / "python", str(1 + is_each_cold)]
            results.append("Python: " + ", again ".join(output_of(sys.executable, "-m", __name__, *call).splitlines()))
        rows.append(Row(label, name, first.seconds, peak_mb=first.peak_mb, result="; ".join(results)))
        print(rows[-1], file=sys.stderr)
    del os.environ["MEETSUM_CACHE"]
    others = (["--help"], ["models", "list"], ["cache", "info"], ["people", "list"], ["completion", "bash"])
    return rows + [Row("", " ".join(line), run_command(*line).seconds) for line in others]


def _print_calls(name: str, source: Path, out: Path, count: int) -> None:
    for _ in range(count):
        start = time.perf_counter()
        python_calls(source, out)[name]()
        print(f"{time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    _print_calls(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
