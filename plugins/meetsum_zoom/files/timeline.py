"""The cloud's timeline: at each change, who is speaking from then on."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from meetsum.plugin import Part, Speech, text_lines
from meetsum_zoom.files.names import is_cloud

LAST_SPEECH_S = 5.0  # nothing marks the end of the last entry

_TIME = re.compile(r"(\d{1,3}):(\d\d):(\d\d(?:\.\d+)?)")
_ALONE = "This Zoom timeline says who spoke when, but has no words. Put the transcript or the recording beside it."


def read_timeline(text: str, path: Path) -> Part | None:
    try:
        changes = sorted(map(_change, json.loads(text)["timeline"]), key=lambda change: change[0])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        is_zooms = is_cloud(path) or '"zoom_userid"' in text
        return Part(alone=_ALONE, notes=(f"{path.name} is damaged, and was left out.",)) if is_zooms else None
    speech: list[Speech] = []
    latest: dict[str, int] = {}
    closing = [(time + LAST_SPEECH_S, names) for time, names in changes[-1:]]
    for (start, names), (end, _) in pairwise(changes + closing):
        for name in names:
            if name in latest and speech[latest[name]].end >= start:
                speech[latest[name]] = replace(speech[latest[name]], end=end)
            elif end > start:
                latest[name] = len(speech)
                speech.append(Speech(start, end, name))
    return Part(speech=tuple(speech), alone=_ALONE)


def _change(entry: Any) -> tuple[float, list[str]]:
    if not (time := _TIME.fullmatch(entry["ts"])):
        raise ValueError
    names = (" ".join(text_lines(user.get("username") or "")) for user in entry.get("users") or ())
    return int(time[1]) * 3600 + int(time[2]) * 60 + float(time[3]), list(filter(None, names))
