"""What all the scorers return, and how they load their optional libraries."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from meetsum.errors import MeetsumError

# Counts stand beside each share, so that meetings can be pooled.
Scores = dict[str, Any]


def share(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise MeetsumError(
            f'This score needs {name}, which is not installed. In meetsum\'s folder, run: pip install ".[evaluate]"'
        ) from error
