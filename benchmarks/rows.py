"""The table of results."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

COLUMNS = {
    "input": ("Input", ""),
    "system": ("System", ""),
    "seconds": ("Seconds", ".2f"),
    "ratio": ("Times ours", ".2f"),
    "load_s": ("Loading, s", ".1f"),
    "peak_mb": ("Peak MB", ".0f"),
    "result": ("Result", ""),
}


@dataclass(frozen=True)
class Row:
    input: str
    system: str
    seconds: float
    ratio: float | None = None  # a peer's time over ours
    load_s: float | None = None
    peak_mb: float | None = None
    result: str = ""


def table(results: dict[str, Any]) -> str:
    rows = [["Comparison", *(title for title, _ in COLUMNS.values())], ["---"] * (len(COLUMNS) + 1)]
    for name, result in results.items():
        for row in result["rows"]:
            rows.append([name, *("" if row[key] is None else format(row[key], f) for key, (_, f) in COLUMNS.items())])
    sources = [f"- {name}: {result['measured']}" for name, result in results.items()]
    return "\n".join([*(f"| {' | '.join(cells)} |" for cells in rows), "", *sources])
