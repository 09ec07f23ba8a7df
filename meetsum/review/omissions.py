"""Tell where the results in one folder do not leave out the same spans."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from meetsum.errors import InputError
from meetsum.meeting import Meeting, Span
from meetsum.minutes import Minutes
from meetsum.spans import Timeline
from meetsum.stored import from_json
from meetsum.text import clock, read_text


def omission_notes(result: Meeting, folder: Path) -> Iterator[str]:
    """Call it before the result is written."""
    own, other = ("minutes", "transcript") if isinstance(result, Minutes) else ("transcript", "minutes")
    if (before := _same_meeting(result, folder / f"{own}.json")) and (spans := _shown_in(result, before.left_out)):
        yield f"{folder}: {spans} was left out before, and is now in the {own}. To leave it out, give --omit again."
    if (
        result.left_out
        and (beside := _same_meeting(result, folder / f"{other}.json"))
        and (spans := _shown_in(beside, result.left_out))
    ):
        yield f"{folder}: {spans} is still in the earlier {other}.* files. Delete them before you share the folder."


def _same_meeting(result: Meeting, path: Path) -> Meeting | None:
    with suppress(InputError):
        stored = from_json(read_text(path))
        return stored if abs(stored.duration - result.duration) < 1 else None
    return None


def _shown_in(meeting: Meeting, spans: tuple[Span, ...]) -> str:
    shown = (Timeline(spans) & Timeline([Span(0, meeting.duration)])) - Timeline(meeting.left_out)
    return ", ".join(f"{clock(span.start)}-{clock(span.end)}" for span in shown if span.duration >= 1)
