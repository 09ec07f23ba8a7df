"""The plan as a TOML file that people edit. One file serves a whole study."""

import datetime
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from math import inf
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from meetsum.box import Box
from meetsum.errors import InputError, SettingsError
from meetsum.meeting import Meeting, Span, Turn
from meetsum.plan import Patch, Person, Plan
from meetsum.privacy.names import Names
from meetsum.privacy.names.finding import clash
from meetsum.privacy.names.labels import identity, names_nobody
from meetsum.settings import MAX_TERMS, Redaction, Settings
from meetsum.text import as_seen, clock, parse_time, read_text, read_toml

FORMAT = 1
_EDGES = ("left", "top", "right", "bottom")
_SWITCHES = ("organisations", "places", "mute")
_OPENING = f"""\
# What meetsum hides. This file holds the real names: do not share it with the recordings.
format = {FORMAT}

# Words to remove, in any inflection or case.
terms = []

# Words that were taken for names and may stay. Delete their entries below too.
not_names = []

# Whether these get pseudonyms too, and whether hidden voices are muted rather than spoken again.
organisations = false
places = false
mute = false

# One entry for each person, organisation or place. `also` lists nicknames and other spellings.
# `hide = false` spares someone who agreed to be seen, heard and named.
"""
_RECORDING = """\
file = {file}
# To silence and blank, as in [{{ from = "12:00", to = "14:30" }}]. This recording lasts {length}.
spans = []
# To cover, in shares of the picture from its top left corner. Without times, a box stays throughout:
# [{{ from = "0:00", to = "1:30", left = 0.75, top = 0.0, right = 1.0, bottom = 0.25 }}]
boxes = []
"""


class _Slip(Exception):
    """A cause, which lacks only the file's name."""


def read_plan(path: Path, recording_digest: str, file_name: str | None = None) -> Plan:
    """Read the study's people and terms, with this recording's own part. Every part is checked."""
    try:
        document = read_toml(path)
    except ValueError as error:
        advice = 'Put names and times between straight quotes, as in "12:30"'
        raise InputError(f"{path}: This is not valid TOML: {error}. {advice}.") from error
    try:
        return _plan(document, recording_digest, file_name)
    except _Slip as slip:
        raise InputError(f"{path}: {' '.join(str(slip).splitlines())}") from None


def plan_text(
    existing: Path | None, names: Names, meeting: Meeting, file_name: str, recording_digest: str,
    settings: Settings | None = None,
) -> str:  # fmt: skip
    """Write a plan, or add this recording and what is asked of it to one, keeping the user's edits and comments."""
    known = read_plan(existing, recording_digest, file_name) if existing else Plan()
    text = read_text(existing).replace("\r\n", "\n").removesuffix("\n") + "\n" if existing else _OPENING
    # tomlkit cannot add to every layout that TOML allows, and does not always say so.
    with suppress(ValueError, TOMLKitError):
        document = tomlkit.parse(text)
        _add_people(document, known, names)
        _add_asked(document, known, meeting, file_name, recording_digest, settings or Settings())
        if tomllib.loads(text := tomlkit.dumps(document)) == document.unwrap():
            return text
    raise InputError(
        f"{existing or file_name}: Nothing can be added to a plan in this layout. Give each person a [[people]] "
        "heading and each recording a [recordings.NAME] heading, as 'meetsum redact --plan' does."
    )


def _add_people(document: Any, known: Plan, names: Names) -> None:
    if terms := [term for term in names.terms if term not in known.terms]:
        document.setdefault("terms", []).extend(terms)
    listed = {person.pseudonym: at for at, person in enumerate(known.people)}
    for person in names.people:
        if (at := listed.get(person.pseudonym)) is None:
            entry = {"name": person.name, "pseudonym": person.pseudonym, "also": list(person.also), "hide": person.hide}
            document.setdefault("people", tomlkit.aot()).append(entry)
            continue
        if set(person.also) - set(known.people[at].also):
            document["people"][at]["also"] = list(person.also)
        if person.hide != known.people[at].hide:
            document["people"][at]["hide"] = person.hide


def _add_asked(
    document: Any, known: Plan, meeting: Meeting, file_name: str, recording_digest: str, settings: Settings
) -> None:
    asked = settings.redact or Redaction()
    for key, is_asked in zip(_SWITCHES, (asked.organisations, asked.places, asked.voices == "mute"), strict=True):
        if is_asked:
            document[key] = True
    if recording_digest not in document.get("recordings", {}):
        table = _recording_table(meeting, file_name, settings.names)
        document.setdefault("recordings", tomlkit.table(is_super_table=True))[recording_digest] = table
    table = document["recordings"][recording_digest]
    for label, name in settings.names.items():
        if known.speakers.get(label) != name:
            table.setdefault("speakers", tomlkit.inline_table())[label] = name
    if spans := [_inline(span) for span in settings.left_out if span not in known.spans]:
        table.setdefault("spans", []).extend(spans)


def _recording_table(meeting: Meeting, file_name: str, given: Mapping[str, str]) -> Any:
    text = "[it]\n" + _RECORDING.format(file=_quoted(file_name), length=clock(meeting.duration))
    said: dict[str, list[Turn]] = defaultdict(list)
    for turn in meeting.turns:
        said[turn.speaker or ""].append(turn)
    inferred = {person.name for person in meeting.participants if person.inferred}
    unsure = {label: turns for label, turns in said.items() if label and (names_nobody(label) or label in inferred)}
    labels = unsure | {label: said[name] for label, name in given.items() if name in said}
    if labels:
        text += "# Name these speakers, and they get that person's pseudonym in every recording.\n"
    for label, turns in labels.items():
        remark = "; the name is a guess, so write it here to spare this voice" * (label in inferred)
        text += f'speakers.{_quoted(label)} = ""  # first heard at {clock(turns[0].start)}{remark}\n'
    if labels and meeting.speech:
        longest = {label: max(turns, key=lambda turn: turn.duration) for label, turns in labels.items()}
        moments = (f'{_quoted(label)} = "{_written((one.start + one.end) / 2)}"' for label, one in longest.items())
        text += f"heard_at = {{ {', '.join(moments)} }}  # by which each voice is known again\n"
    return tomlkit.parse(text)["it"]


def _inline(span: Span) -> Any:
    return tomlkit.value(f'{{ from = "{_written(span.start)}", to = "{_written(span.end)}" }}')


def _written(time: float) -> str:
    if time == inf:
        return "end"
    seconds, thousandths = divmod(round(time * 1000), 1000)
    return clock(seconds) + f".{thousandths:03}".rstrip("0.")


def _quoted(text: str) -> str:
    return tomlkit.string(text.encode(errors="replace").decode()).as_string()  # a file's name may be any bytes


def _plan(document: dict[str, Any], digest: str, file_name: str | None) -> Plan:
    if "format" not in document:
        raise _Slip(f"This is not a plan: it lacks 'format = {FORMAT}'. Write one with 'meetsum redact --plan'.")
    if document["format"] not in (FORMAT, str(FORMAT)):
        raise _Slip(f"This is format {document['format']!r:.20}, and this meetsum reads format {FORMAT}. Upgrade it.")
    _table(document, "the plan", ("format", "terms", "not_names", *_SWITCHES, "people", "recordings"))
    people = tuple(_person(entry, at) for at, entry in enumerate(_list(document, "people", "the plan"), 1))
    terms, not_names = (_texts(document, key, "the plan") for key in ("terms", "not_names"))
    _check_people(people)
    tables = _table(document.get("recordings", {}), "recordings")
    parts = {key: _recording(table, key) for key, table in tables.items()}
    if digest not in parts and file_name:
        for key, part in parts.items():
            # Platforms give every recording the same name, so only a part that would be skipped counts.
            if tables[key].get("file", "").casefold() == file_name.casefold() and part != Plan():
                raise _Slip(
                    f"Its boxes, spans and speakers for {file_name!r} belong to another file of that name. If this "
                    f"is the same recording, change [recordings.{key}] to [recordings.{digest}]; if not, add that line."
                )
    organisations, places, mute = (_switch(document, key, "the plan", False) for key in _SWITCHES)
    own = replace(parts.get(digest, Plan()), organisations=organisations, places=places, mute=mute)
    return replace(own, people=people, terms=terms, not_names=not_names)


def _person(entry: Any, number: int) -> Person:
    place = f"person {number}"
    _table(entry, place, ("name", "pseudonym", "also", "hide"))
    name = _text(entry.get("name"), f"the name of {place}")
    hide = _switch(entry, "hide", repr(name), True)
    pseudonym = _text(entry.get("pseudonym"), f"the pseudonym of {name!r}")
    return Person(name, pseudonym, _texts(entry, "also", repr(name)), hide)


def _switch(table: Mapping[str, Any], key: str, place: str, default: bool) -> bool:
    if not isinstance(value := table.get(key, default), bool):
        raise _Slip(f"'{key}' of {place} is {value!r:.40}. Write true or false, without quotes.")
    return value


def _check_people(people: Sequence[Person]) -> None:
    by_pseudonym: dict[str, Person] = {}
    by_name: dict[frozenset[str], Person] = {}
    for person in people:
        if (other := by_pseudonym.setdefault(person.pseudonym.casefold(), person)) is not person:
            raise _Slip(
                f"{other.name!r} and {person.name!r} are both {person.pseudonym!r}. Give each their own pseudonym, "
                "or put one name in the other's 'also'."
            )
        if by_name.setdefault(identity(person.name), person) is not person:
            raise _Slip(f"{person.name!r} is listed twice. Delete one entry.")
    if cause := clash(people):
        raise _Slip(cause)


def _recording(table: Any, digest: str) -> Plan:
    _table(table, f"recording {digest!r:.20}", ("file", "spans", "boxes", "speakers", "heard_at"))
    place = repr(_text(table.get("file", digest), f"the file of recording {digest!r:.20}"))
    labels = _table(table.get("speakers", {}), f"the speakers of {place}")
    speakers = {label: _text(name, f"{label!r} in {place}") for label, name in labels.items() if name != ""}
    spans = []
    for number, entry in enumerate(_list(table, "spans", place), 1):
        where = f"span {number} of {place}"
        if len(_table(entry, where, ("from", "to"))) < 2:
            raise _Slip(f"Give {where} both 'from' and 'to'. 'to' may be \"end\".")
        spans.append(_span(entry, where))
    boxes = [_patch(entry, f"box {number} of {place}") for number, entry in enumerate(_list(table, "boxes", place), 1)]
    where = f"'heard_at' of {place}"
    heard_at = {label: _time(time, where) for label, time in _table(table.get("heard_at", {}), where).items()}
    return Plan(speakers=speakers, boxes=tuple(boxes), spans=tuple(spans), heard_at=heard_at)


def _patch(entry: Any, place: str) -> Patch:
    _table(entry, place, ("from", "to", *_EDGES))
    for edge in _EDGES:
        if type(share := entry.get(edge)) not in (int, float) or not 0 <= share <= 1:
            found = "missing" if share is None else f"{share!r:.40}"
            raise _Slip(f"'{edge}' of {place} is {found}. Give a share of the picture from 0 to 1, such as 0.25.")
    box = Box(*(float(entry[edge]) for edge in _EDGES))
    if box.width <= 0 or box.height <= 0:
        raise _Slip(f"There is nothing inside {place}. Make left less than right, and top less than bottom.")
    span = _span(entry, place)
    return Patch(span.start, span.end, box)


def _span(entry: Mapping[str, Any], place: str) -> Span:
    start = _time(entry.get("from", 0), place)
    end = inf if entry.get("to", "end") == "end" else _time(entry["to"], place)
    if start >= end:
        raise _Slip(f"'from' must come before 'to' in {place}.")
    return Span(start, end)


def _time(value: Any, place: str) -> float:
    if isinstance(value, datetime.time):  # 01:02:03 without quotes
        value = value.isoformat()
    if isinstance(value, float) and value % 1:
        raise _Slip(f'In {place}, \'{value}\' could be minutes or seconds. Write it like "1:30" or "1.5s".')
    try:
        return parse_time(str(value)[:40])
    except SettingsError as error:
        raise _Slip(f"In {place}, {error}") from None


def _table(value: Any, place: str, keys: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _Slip(f"Write {place} as a table of keys and values, not as {value!r:.40}.")
    for key in value if keys else ():
        if key not in keys:
            close = get_close_matches(key.lower()[:40], keys, 1)
            advice = f"Did you mean {close[0]!r}?" if close else f"Use {', '.join(keys)}, or move it to its own part."
            raise _Slip(f"{key!r:.40} is not a key of {place}. {advice}")
    return value


def _list(table: Mapping[str, Any], key: str, place: str) -> list[Any]:
    value = table.get(key, [])
    if not isinstance(value, list) or len(value) > MAX_TERMS:
        raise _Slip(f"Write '{key}' of {place} as a list in square brackets, with at most {MAX_TERMS} entries.")
    return value


def _texts(table: Mapping[str, Any], key: str, place: str) -> tuple[str, ...]:
    return tuple(_text(value, f"each entry in '{key}' of {place}") for value in _list(table, key, place))


def _text(value: Any, place: str) -> str:
    if not isinstance(value, str) or len(value) > 1000 or not as_seen(value).strip():
        raise _Slip(f"Give {place} as a short text between quotes.")
    return " ".join(as_seen(value).split())
