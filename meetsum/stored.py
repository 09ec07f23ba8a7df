"""The stored format: transcript.json and minutes.json."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import from_json as parse_json

from meetsum.errors import InputError
from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.text import MAX_TIME_S

FORMAT = 1

_TIME_KEYS = {"start", "end", "duration", "talk_time", "time"}
_MINUTES_KEYS = {field.name for field in fields(Minutes)} - {field.name for field in fields(Meeting)}


def to_json(meeting: Meeting) -> str:
    """Write a meeting, or its minutes, with one turn or item on each line."""
    [record] = _adapter(type(meeting)).dump_python([meeting], mode="json", fallback=float)
    lines = [f'  "{key}": {_layout(value)}' for key, value in {"format": FORMAT, **_rounded(record)}.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def from_json(text: str, advice: str | None = None) -> Meeting | Minutes:
    """Read what `to_json` wrote. The caller adds the file's name to an `InputError`, and may give its advice."""
    try:
        record = parse_json(text)
    except ValueError as error:
        raise InputError(f"The JSON is damaged ({error}). {advice or 'Export it again.'}") from error
    if not isinstance(record, dict) or "format" not in record or "turns" not in record:
        raise InputError('This JSON is not a meetsum transcript: it needs the keys "format" and "turns".')
    if record["format"] not in (FORMAT, str(FORMAT)):
        found = repr(record["format"])[:20]
        raise InputError(f"This is format {found}, and this meetsum reads format {FORMAT}. Upgrade meetsum.")
    try:
        [meeting] = _adapter(Minutes if _MINUTES_KEYS & record.keys() else Meeting).validate_python([record])
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(".".join(map(str, fault["loc"][1:])).split())
        raise InputError(f"{place}: {fault['msg']}. {advice or 'Correct it, or export the file again.'}") from error
    _check(meeting)
    return meeting


def schema(kind: type[Meeting]) -> dict[str, Any]:
    """Return the JSON Schema of a stored `Meeting` or `Minutes`."""
    definitions = _adapter(kind).json_schema()["$defs"]
    root = definitions.pop(kind.__name__)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **root,
        "properties": {"format": {"const": FORMAT}, **root["properties"]},
        "required": ["format", *root["required"]],
        "$defs": definitions,
    }


def _new_adapter(kind: type[Meeting]) -> TypeAdapter[list[Meeting]]:
    # pydantic takes settings for plain dataclasses only through a container.
    config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
    return TypeAdapter(list[kind], config=config)  # type: ignore[valid-type]


_adapter: Callable[[type[Meeting]], TypeAdapter[list[Meeting]]] = cache(_new_adapter)  # type: ignore[assignment]


def _rounded(record: dict[str, Any]) -> dict[str, Any]:
    for key, value in record.items():
        if key in _TIME_KEYS:
            record[key] = round(value, 3)
        elif isinstance(value, list):
            record[key] = [_rounded(row) if isinstance(row, dict) else row for row in value]
    return record


def _layout(value: Any) -> str:
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(f"    {json.dumps(row, ensure_ascii=False)}" for row in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)


def _check(meeting: Meeting) -> None:
    ids = Counter([turn.id for turn in meeting.turns] + [message.id for message in meeting.chat])
    if repeated := [name for name, count in ids.items() if count > 1]:
        raise InputError(f"The id {repeated[0]!r} is used twice. Give each turn and chat message its own.")
    spans = [(f"turn {turn.id!r}", turn.start, turn.end) for turn in meeting.turns]
    spans += [("a stretch of speech", speech.start, speech.end) for speech in meeting.speech]
    spans += [(f"chat message {message.id!r}", 0.0, abs(message.start)) for message in meeting.chat]
    for name, start, end in [*spans, ("the meeting", 0.0, meeting.duration)]:
        if not 0 <= start <= end <= MAX_TIME_S:
            raise InputError(f"The times of {name} run from {start:g} to {end:g}. Give seconds from the start.")
    if (furthest := max(map(abs, _other_times(meeting)), default=0)) > MAX_TIME_S:
        raise InputError(f"It holds a time of {furthest:g}. Give seconds from the start.")


def _other_times(meeting: Meeting) -> Iterator[float]:
    spans = [*meeting.left_out, *(span for slide in meeting.slides for span in slide.shown)]
    spans += [word for turn in meeting.turns for word in turn.words]
    yield from (time for span in spans for time in (span.start, span.end))
    yield from (slide.time for slide in meeting.slides)
    yield from (event.time for event in meeting.events)
    if isinstance(meeting, Minutes):
        yield from (time for topic in meeting.topics for time in (topic.start, topic.end))
        yield from (frame.time for frame in meeting.frames)


if __name__ == "__main__":
    for stem, record_type in (("transcript", Meeting), ("minutes", Minutes)):
        published = json.dumps(schema(record_type), indent=2) + "\n"
        Path(sys.argv[1], f"{stem}.schema.json").write_text(published, encoding="utf-8", newline="\n")
