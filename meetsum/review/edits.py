"""The records of edits, and their file. An edit says when a thing was said, for ids and labels change between runs."""

import datetime
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from meetsum.characters import one_line
from meetsum.errors import InputError, OutputError
from meetsum.meeting import Span
from meetsum.minutes import Status
from meetsum.text import read_text

FILE = "edits.json"
FORMAT = 1
MAX_TEXT = 20_000

Kind = Literal["rename", "speaker", "text", "add", "change", "strike", "topic", "title"]
Section = Literal["headline", "summary", "decisions", "actions", "problems", "points", "next_meeting", "links"]
Times = tuple[tuple[float, float], ...]


class Misfit(Exception):
    """An edit has no sure place in these minutes. The message says why."""


Typed = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(one_line)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Moment(Record):
    """A stretch of the meeting, with the words that were computed for it, by which it is known again."""

    start: float
    end: float
    said: str
    chat: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Voice(Record):
    name: str  # at the time of the edit
    spoke: Times


class Values(Record):
    """What a person typed. Only the fields that are set count."""

    text: Typed = ""  # also a name or a title
    owner: Typed | None = None
    due: Typed | None = None
    due_date: datetime.date | None = None
    status: Status = "agreed"


class Edit(Record):
    id: str
    kind: Kind
    made: datetime.datetime
    redacted: bool  # whether the minutes were
    left_out: Times = ()  # what --from, --to and --omit had removed by then
    moments: tuple[Moment, ...]  # a turn, an item's evidence, or samples of a speaker, a topic or the meeting
    times: Times = ()  # when a renamed speaker spoke, or a topic ran
    section: Section | None = None
    was: str = ""
    beside: tuple[str, ...] = ()  # other items of the same moments, so that none is taken for this one
    values: Values = Values()
    people: tuple[Voice, ...] = ()  # the speakers whom the values name

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        needs_text = self.kind not in ("change", "strike") or "text" in self.values.model_fields_set
        if needs_text and not self.values.text:
            raise ValueError("the text is empty")
        if self.kind in ("add", "change", "strike") and not self.section:
            raise ValueError("the section is missing")
        if (self.kind in ("speaker", "text", "add") and not self.moments) or (self.kind == "topic" and not self.times):
            raise ValueError("the moment is missing")
        return self


class _File(Record):
    format: Literal[1]
    edits: tuple[Edit, ...]


def read_edits(folder: Path) -> tuple[Edit, ...]:
    path = folder / FILE
    if not os.path.lexists(path):
        return ()
    try:
        return _File.model_validate_json(read_text(path)).edits
    except ValidationError as error:
        if any(fault["loc"] == ("format",) and fault["type"] == "literal_error" for fault in error.errors()):
            raise InputError(f"{path}: this meetsum reads format {FORMAT} only. Upgrade meetsum.") from error
        advice = "Repair it, or move it away to do without your edits."
        raise InputError(f"{path}: this file is damaged ({first_fault(error)}). {advice}") from error


def write_edits(folder: Path, edits: Sequence[Edit]) -> None:
    """The caller holds the folder's lock."""
    path, draft = folder / FILE, folder / f".{FILE}.new"
    rows = ",\n".join(f"  {edit.model_dump_json(exclude_unset=True)}" for edit in edits)
    try:
        draft.unlink(missing_ok=True)
        if not edits:
            path.unlink(missing_ok=True)
            return
        with draft.open("x", encoding="utf-8", newline="\n") as file:
            file.write(f'{{"format": {FORMAT}, "edits": [\n{rows}\n]}}\n')
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OutputError(f"{path}: cannot write it ({error.strerror}). Check the space and permissions.") from error


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return one_line(": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]])))[:200]
