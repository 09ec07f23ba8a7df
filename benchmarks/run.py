"""Run meetsum beside its peers, and print a Markdown table of every result so far."""

from __future__ import annotations

import datetime
import json
import platform
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import get_args

import click
import psutil

from benchmarks import commands, comparisons, presets
from benchmarks.rows import Row, table
from benchmarks.simulate import WORK
from meetsum.settings import Preset

RESULTS = WORK / "results.json"
COMPARISONS: dict[str, Callable[[], list[Row]]] = {
    "job": comparisons.job,
    "diarization": comparisons.diarization,
    "recognition": partial(comparisons.recognition, 600),
    "avx2": partial(comparisons.recognition, 300, comparisons.AVX2_ALONE),
    "presets": presets.presets,
    **{f"items-{name}": partial(presets.items, name) for name in get_args(Preset)},
    "bart": presets.bart,
    "calls": presets.calls,
    "minute": partial(commands.commands, 60, is_each_cold=True),
    "hour": partial(commands.commands, 3600, is_each_cold=False),
    "scale": partial(comparisons.scale, "balanced"),
    "scale-fast": partial(comparisons.scale, "fast"),
}


@click.command(help=__doc__)
@click.option("--only", default="job,diarization,recognition", show_default=True, help=f"Of {', '.join(COMPARISONS)}.")
def main(only: str) -> None:
    names = dict.fromkeys(only.split(","))
    if unknown := names.keys() - COMPARISONS.keys():
        raise click.BadParameter(f"{', '.join(unknown)}: choose from {', '.join(COMPARISONS)}.", param_hint="--only")
    WORK.mkdir(exist_ok=True)
    machine = f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores"
    for name in names:
        rows = [asdict(row) for row in COMPARISONS[name]()]
        results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
        results[name] = {"measured": f"{datetime.datetime.now():%Y-%m-%d %H:%M}, {machine}", "rows": rows}
        RESULTS.write_text(json.dumps(results, indent=1), encoding="utf-8")
    click.echo(table(results))


if __name__ == "__main__":
    main()
