"""The short form in which our own trained writers answer."""

from collections.abc import Sequence
from typing import cast, get_args

from meetsum.minutes import Status
from meetsum.writing.requests import Entry, Task

NOTHING = "none"
_MARKS = str.maketrans({"|": "/", "*": "", "#": "", "“": '"', "”": '"', "‘": "'", "~": "about "})


def answer_for(task: Task, entries: Sequence[Entry]) -> str:
    def fields(entry: Entry) -> list[str | None]:
        extra = [entry.status or entry.title] if task in ("decision", "topic") else []
        return [*extra, entry.text, *([entry.owner, entry.due] if task == "action" else [])]

    return (
        " # ".join(" | ".join(without_marks(field or "-") for field in fields(entry)) for entry in entries) or NOTHING
    )


def parse(task: Task, answer: str) -> tuple[Entry, ...]:
    entries = []
    for part in answer.split("#"):
        match task, [field.strip() for field in part.split("|")]:
            case "decision", [status, text] if status in get_args(Status):
                entries.append(Entry(text, status=cast(Status, status)))
            case "action", [text, owner, due]:
                entries.append(Entry(text, owner=_given(owner), due=_given(due)))
            case "topic", [title, text]:
                entries.append(Entry(text, title=title))
            case "problem" | "next" | "point", [text]:
                entries.append(Entry(text))
    return tuple(entry for entry in dict.fromkeys(entries) if entry.text)


def _given(field: str) -> str | None:
    return None if field.lower() == NOTHING else field.strip("- ") or None


def without_marks(text: str) -> str:
    """Drop the marks that prompts and answers use."""
    return text.translate(_MARKS)
