"""Run meetsum beside its peers, and print a Markdown table of every result so far."""

from __future__ import annotations

import datetime
import json
import platform
from dataclasses import asdict
from typing import Any

import click
import psutil

from benchmarks import comparisons
from benchmarks.simulate import WORK

RESULTS = WORK / "results.json"
COMPARISONS = {
    "job": comparisons.job,
    "recognition": comparisons.recognition,
    "diarization": comparisons.diarization,
    "writing": comparisons.writing,
    "memory": comparisons.memory,
    "startup": comparisons.startup,
}
COLUMNS = {
    "input": ("Input", ""),
    "system": ("System", ""),
    "seconds": ("Seconds", ".2f"),
    "ratio": ("Times ours", ".2f"),
    "load_s": ("Loading, s", ".1f"),
    "peak_mb": ("Peak MB", ".0f"),
    "result": ("Result", ""),
}


def table(results: dict[str, Any]) -> str:
    rows = [["Comparison", *(title for title, _ in COLUMNS.values())], ["---"] * (len(COLUMNS) + 1)]
    for name, result in results.items():
        for row in result["rows"]:
            rows.append([name, *("" if row[key] is None else format(row[key], f) for key, (_, f) in COLUMNS.items())])
    sources = [f"- {name}: {result['measured']}" for name, result in results.items()]
    return "\n".join([*(f"| {' | '.join(cells)} |" for cells in rows), "", *sources])


@click.command(help=__doc__)
@click.option(
    "--only",
    default=",".join(name for name in COMPARISONS if name != "memory"),
    show_default=True,
    help="The comparisons to run. There is also memory, which summarizes three hours of audio.",
)
def main(only: str) -> None:
    names = dict.fromkeys(only.split(","))
    if unknown := names.keys() - COMPARISONS.keys():
        raise click.BadParameter(f"{', '.join(unknown)}: choose from {', '.join(COMPARISONS)}.", param_hint="--only")
    WORK.mkdir(exist_ok=True)
    results = json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}
    machine = f"{platform.system()} {platform.machine()}, {psutil.cpu_count()} cores"
    for name in names:
        rows = [asdict(row) for row in COMPARISONS[name]()]
        results[name] = {"measured": f"{datetime.datetime.now():%Y-%m-%d %H:%M}, {machine}", "rows": rows}
        RESULTS.write_text(json.dumps(results, indent=1), encoding="utf-8")
    click.echo(table(results))


if __name__ == "__main__":
    main()
