"""Turn a change, which points at what a person sees now, into an edit, which points at the meeting."""

import datetime
import uuid
from collections.abc import Sequence
from typing import Any, get_args

from pydantic import ValidationError

from meetsum.characters import one_line
from meetsum.errors import InputError
from meetsum.meeting import Span, Turn, merge_spans
from meetsum.minutes import Minutes
from meetsum.review.applying import Reviewed
from meetsum.review.edits import Edit, Kind, Moment, Record, Section, Values, first_fault
from meetsum.review.locating import lasting, times_of
from meetsum.review.mentions import named_in
from meetsum.review.voices import is_number, speakers_of, voice_of

SAMPLES = 7
MAX_NAME = 200


class Stale(InputError):
    """The minutes changed after the person last saw them."""

    def __init__(self) -> None:
        super().__init__("This was changed elsewhere in the meantime. Check how it reads now, then save again.")


class Change(Record):
    kind: Kind
    target: str = ""  # a speaker's name, a turn's id, a line's key, a topic's place, or the section to add to
    values: Values = Values()
    was: Values = Values()  # what the person saw; if it is no longer so, the change is refused
    evidence: tuple[str, ...] = ()  # of a new item
    result: str | None = None  # `Opened.result`, since keys and ids hold for one computed result only


def anchored(change: Change, reviewed: Reviewed) -> Edit:
    minutes = reviewed.minutes
    anchors = {"rename": _speaker, "speaker": _turn, "text": _turn, "add": _addition, "topic": _topic, "title": _title}
    anchor = anchors.get(change.kind, _line)(change, reviewed, minutes)
    values = _completed(change, minutes)
    try:
        return Edit(
            id=uuid.uuid4().hex[:12],
            kind=change.kind,
            made=datetime.datetime.now(datetime.UTC).replace(microsecond=0),
            redacted=minutes.redacted,
            left_out=times_of(reviewed.left_out),
            values=values,
            people=tuple(voice_of(minutes, name) for name in _people(change.kind, values, minutes)),
            **anchor,
        )
    except ValidationError as error:
        raise InputError(f"This cannot be saved: {first_fault(error).removeprefix('Value error, ')}.") from error


def without_cut_words(edit: Edit, reviewed: Reviewed) -> Edit:
    """An edit that still fits needs no words that are now left out, and must not keep them in the folder."""
    if edit.id in reviewed.misfits or not any(one.said and reviewed.is_cut(edit, one) for one in edit.moments):
        return edit
    if edit.kind == "strike":
        moments = tuple(
            one.model_copy(update={"said": ""}) if reviewed.is_cut(edit, one) else one for one in edit.moments
        )
    else:
        moments = tuple(one for one in edit.moments if not reviewed.is_cut(edit, one))
    return edit.model_copy(update={"moments": moments or _samples(reviewed.computed.turns, reviewed)})


def _speaker(change: Change, reviewed: Reviewed, minutes: Minutes) -> dict[str, Any]:
    if change.target not in speakers_of(minutes):
        raise Stale
    turns = [turn for turn in minutes.turns if turn.speaker == change.target]
    times = times_of(merge_spans(map(lasting, turns)))
    return {"was": change.target, "times": times, "moments": _samples(turns or minutes.turns, reviewed)}


def _turn(change: Change, reviewed: Reviewed, minutes: Minutes) -> dict[str, Any]:
    turn = _one([turn for turn in minutes.turns if turn.id == change.target])
    _check_seen(change, text=turn.text if change.kind == "text" else turn.speaker)
    return {"was": turn.text, "moments": (reviewed.heard.moment_at(turn, turn.text),)}


def _addition(change: Change, reviewed: Reviewed, minutes: Minutes) -> dict[str, Any]:
    moments = _moments(change.evidence, reviewed, minutes)
    if change.target not in get_args(Section) or not moments:
        raise InputError("A new item needs a section, and the turn in which it was said.")
    return {"section": change.target, "moments": moments}


def _line(change: Change, reviewed: Reviewed, _: Minutes) -> dict[str, Any]:
    line = _one([line for line in reviewed.lines if line.key == change.target and not line.is_struck])
    _check_seen(change, **vars(line.item))
    others = (other.origin for other in reviewed.lines if other is not line and other.section == line.section)
    return {
        "section": line.section,
        "was": line.origin.text,
        "moments": _moments(line.origin.evidence, reviewed, reviewed.computed),
        "beside": tuple(item.text for item in others if set(item.evidence) & set(line.origin.evidence)),
    }


def _topic(change: Change, reviewed: Reviewed, minutes: Minutes) -> dict[str, Any]:
    topic = _one([topic for place, topic in enumerate(minutes.topics) if str(place) == change.target])
    _check_seen(change, text=topic.title)
    span = Span(topic.start, topic.end)
    moments = _samples([turn for turn in minutes.turns if turn.overlap(span)], reviewed)
    return {"was": topic.title, "times": times_of([span]), "moments": moments}


def _title(change: Change, reviewed: Reviewed, minutes: Minutes) -> dict[str, Any]:
    _check_seen(change, text=minutes.title)
    return {"was": minutes.title, "moments": _samples(minutes.turns, reviewed)}


def _one(found: Sequence[Any]) -> Any:
    if not found:
        raise Stale
    return found[0]


def _check_seen(change: Change, **now: Any) -> None:
    for name in change.was.model_fields_set:
        value = one_line(now[name]) if isinstance(now.get(name), str) else now.get(name)
        if (value or None) != (getattr(change.was, name) or None):
            raise Stale


def _moments(ids: Sequence[str], reviewed: Reviewed, minutes: Minutes) -> tuple[Moment, ...]:
    moments = {turn.id: reviewed.heard.moment_at(turn, turn.text) for turn in minutes.turns if turn.id in ids}
    for message in minutes.chat:
        if message.id in ids:
            moments[message.id] = Moment(start=message.start, end=message.start, said=message.text, chat=True)
    return tuple(moments[id] for id in ids if id in moments)


def _samples(turns: Sequence[Turn], reviewed: Reviewed) -> tuple[Moment, ...]:
    """The longest turn of each of a few equal parts."""
    parts = (turns[n * len(turns) // SAMPLES : (n + 1) * len(turns) // SAMPLES] for n in range(SAMPLES))
    longest = (max(part, key=lambda turn: len(turn.text)) for part in parts if part)
    return tuple(reviewed.heard.moment_at(turn, turn.text) for turn in longest)


def _completed(change: Change, minutes: Minutes) -> Values:
    values = change.values
    if change.kind in ("rename", "speaker"):
        if len(values.text) > MAX_NAME:
            raise InputError(f"A name may have up to {MAX_NAME} letters.")
        others = (name for name in speakers_of(minutes) if name != change.target)
        return Values(text=next((name for name in others if name.casefold() == values.text.casefold()), values.text))
    if "due" in values.model_fields_set and "due_date" not in values.model_fields_set:
        from meetsum.writing.dates import due_date

        day = due_date(values.due, minutes.date) if values.due and minutes.date else None
        return values.model_copy(update={"due_date": day})
    return values


def _people(kind: Kind, values: Values, minutes: Minutes) -> list[str]:
    """A real name that someone typed into a line stays as typed. A label, or a choice of speaker, follows the voice."""
    speakers = list(dict.fromkeys(turn.speaker for turn in minutes.turns if turn.speaker))
    if kind in ("rename", "speaker"):
        return [name for name in speakers if name == values.text]
    typed = "" if kind == "text" else f"{values.text}\n{values.owner or ''}"
    return list(filter(is_number, named_in(typed, speakers)))
