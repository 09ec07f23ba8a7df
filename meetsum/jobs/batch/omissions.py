"""What someone left out of a meeting's minutes stays out when a batch makes them again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from meetsum.errors import InputError
from meetsum.meeting import Span
from meetsum.review.recipe import COMPUTED
from meetsum.settings import Settings
from meetsum.stored import from_json

Spans = list[list[Any]]  # start and end, as JSON holds them; an end of None is the meeting's, however it grows


def inherited(folder: Path, payload: Mapping[str, Any]) -> Spans:
    """Return what the minutes here leave out, unless it was the batch's own options that asked for it."""
    found, last = _left_out_in(folder), payload.get("left_out", {"all": [], "inherited": []})
    return list(last["inherited"]) if found is None or found == last["all"] else found


def with_omitted(settings: Settings, spans: Spans) -> Settings:
    omit = (Span(start, inf if end is None else end) for start, end in spans)
    return replace(settings, omit=(*settings.omit, *omit))


def noted(folder: Path, spans: Spans) -> dict[str, Any]:
    """What a job's payload gains once its minutes are written."""
    return {"left_out": {"all": _left_out_in(folder), "inherited": spans}}


def _left_out_in(folder: Path) -> Spans | None:
    for path in (folder / "minutes.json", folder / COMPUTED):
        with suppress(InputError, OSError):
            minutes = from_json(path.read_text(encoding="utf-8-sig", errors="replace"))
            return [[span.start, span.end if span.end < minutes.duration else None] for span in minutes.left_out]
    return None
