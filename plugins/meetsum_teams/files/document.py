"""The current Word file, and text copied from it: a name, three spaces and a time, then the words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from meetsum.plugin import Part, date_in, seconds, text_lines
from meetsum_teams.files.names import STAMPED
from meetsum_teams.files.spoken import CLOCK, MAX_NOTICE, TRANSCRIPTION, Entry, is_fragment, is_notice, turns_from

HEAD_LINES = 40

_HEADER = re.compile(rf"(?:(?P<name>.{{1,100}}) )?(?P<time>{CLOCK})")
_WIDE_HEADER = re.compile(rf"(?P<name>.{{0,100}}?)[ \xa0]{{3}}{CLOCK}")
_DURATION = re.compile(r"(?:\d+ ?h )?(?:\d+ ?m(?:in)? )?\d+ ?s")
_HEADING_DATE = re.compile(r"(?=.*\d[:.]\d\d).{0,30}\b20\d\d\b.{0,20}")
_STARTED = re.compile(r"(?:[^:]{1,100} )?started transcription", re.IGNORECASE)


def read_document(lines: Sequence[str], text: str) -> Part | None:
    """`text` is the same as `lines`, with its white space as typed."""
    wide = (match["name"] for line in text.splitlines() if (match := _WIDE_HEADER.fullmatch(line.rstrip())))
    names = set(text_lines("\n".join(wide) + "\n")) - {""}
    headers = _headers(lines, names)
    heading = list(filter(None, lines[: min(headers, default=len(lines))]))
    if len(heading) > HEAD_LINES:
        return None
    is_signed = any(STAMPED.fullmatch(line) or _STARTED.fullmatch(line) for line in heading) or (
        any(map(_DURATION.fullmatch, heading)) and any(map(_HEADING_DATE.fullmatch, heading))
    )
    if not headers and (not is_signed or not all(map(_is_own, heading[1:]))):
        return None
    entries = list(_entries(lines, headers))
    is_talk = bool(names) and 2 * len(entries) > len(headers) and not _is_agenda(entries)
    if not is_signed and not is_talk:
        return None
    stamped = next(filter(None, map(STAMPED.fullmatch, heading)), None)
    dates = [*filter(_HEADING_DATE.fullmatch, heading), *([stamped["stamp"]] if stamped else [])]
    return Part(
        title=stamped["title"].strip() if stamped else _title(heading),
        date=next(filter(None, map(date_in, dates)), None),
        turns=turns_from(entries),
        rank=1,
    )


def _is_agenda(entries: Sequence[Entry]) -> bool:
    """An agenda has lines like "Budget   10:30" too, but few come back, and its times are round or late in the day."""
    labels = {label for _, label, _ in entries}
    is_round = len(entries) > 1 and all(start % 5 == 0 for start, _, _ in entries)
    return (is_round and 4 * len(labels) > 3 * len(entries)) or (len(labels) == len(entries) and entries[0][0] >= 60)


def _is_own(line: str) -> bool:
    return is_notice(line) or bool(_DURATION.fullmatch(line) or _HEADING_DATE.fullmatch(line))


def _headers(lines: Sequence[str], names: set[str]) -> dict[int, re.Match[str]]:
    """Speech can end in a time too, so the names are those that three spaces followed."""
    headers = {}
    for place, line in enumerate(lines):
        if match := _HEADER.fullmatch(line):
            name, opens = match["name"], place == 0 or not lines[place - 1]
            if name and not names:  # the spaces were lost in copying
                is_header = not name.split()[-1].islower() and not _HEADING_DATE.fullmatch(line)
            else:
                is_header = name in names if name else opens
            if is_header:
                headers[place] = match
    return headers


def _entries(lines: Sequence[str], headers: dict[int, re.Match[str]]) -> Iterator[Entry]:
    for place, following in pairwise([*headers, len(lines)]):
        body = lines[place + 1 : following]
        spoken: list[str] = []
        for before, line in pairwise([lines[place], *body]):
            # Where the words follow the name directly, a paragraph with no name is Teams's own, in any language.
            is_apart = not before and bool(body[0])
            is_own = is_apart and len(line) <= MAX_NOTICE and (is_fragment(line) or TRANSCRIPTION.search(line))
            could_be_notice = bool(spoken) and (not before or (line is body[-1] and following == len(lines)))
            if line and not is_own and not (could_be_notice and is_notice(line)):
                spoken.append(line)
        if spoken:
            yield seconds(headers[place]["time"]), headers[place]["name"], " ".join(spoken)


def _title(heading: Sequence[str]) -> str | None:
    """The first line is the meeting's title, or just the word "Transcript"."""
    if len(heading) < 2 or not _HEADING_DATE.fullmatch(heading[1]) or len(heading[0]) > MAX_NOTICE:
        return None
    return None if " " not in heading[0] and is_notice(heading[0]) else heading[0]
