"""Find the transcript in a Google Doc, downloaded as Word, text or Markdown. Its headings may be translated."""

import re
from collections.abc import Sequence

from meetsum.plugin import Part, date_in
from meetsum_meet.names import STAMPED
from meetsum_meet.spoken import LABELLED, MARKER, turns_from

HEAD_LINES = 12
TAIL_LINES = 4
MAX_ATTENDEE_LETTERS = 50_000
NOTES_ALONE = (
    "These are Gemini's notes, with no transcript of what was said. "
    "Download the document with its Transcript tab, or use the recording."
)

_TRANSCRIPT = r"(?:tran?s[ck]ri|транскри|расшифров|文字起こし|转写|轉錄|스크립트)"
_HEADING = re.compile(rf"(?:(?P<title>.{{1,255}}) [-–] |[^\w:]{{0,4}}){_TRANSCRIPT}\w*", re.IGNORECASE)
_ENDED = re.compile(r"(?:meeting|transcription|session) ended after [\d:]+\W*", re.IGNORECASE)
_ENDED_IN_ANY_LANGUAGE = re.compile(r"[^:\[\]]{0,60}(?<!\d)\d\d:\d\d:\d\d[^:\d]{0,40}")
_DISCLAIMER = re.compile(r"this editable transcript was computer generated", re.IGNORECASE)
_OF_NOTES = re.compile(r"(?:invited|attachments|meeting records)\b[^:]*|summary|details", re.IGNORECASE)
_BY_GEMINI = re.compile(r"(?:notes by|you should review) gemini|gemini to take notes", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|\[(?P<link>[^\[\]]{0,200})\]\([^()]{0,500}\)|^#+ | ?\{#[^{}]{0,200}\}|\*+|^_|_$"
)


def read_document(lines: Sequence[str], name: str) -> Part | None:
    if any(line.startswith(("# ", "## ", "### ", "**")) for line in lines):
        lines = [_MARKDOWN.sub(lambda match: match["escaped"] or match["link"] or "", line).strip() for line in lines]
    lines = [line for line in lines if line.strip("_-")]
    has_notes = _has_notes(lines, name)
    first, last = _first(lines, has_notes), _last(lines)
    if not has_notes and not _is_transcript(lines, last):
        return None
    head = lines[:first]
    names = _attendee_line(head)[:MAX_ATTENDEE_LETTERS] if not has_notes else ""
    turns = turns_from(lines[first:last], _attendees(names, set()), ending=" ".join(lines[last : last + 1]))
    stamped = next(filter(None, map(STAMPED.match, head[:HEAD_LINES])), None)
    titles = [match["title"] for match in [stamped, *map(_HEADING.fullmatch, reversed(head))] if match]
    dates = [stamped["date"]] if stamped else [line for line in head[:3] if len(line) < 30]
    return Part(
        title=next(filter(None, titles), None),
        date=next(filter(None, map(date_in, dates)), None),
        turns=turns,
        attendees=_attendees(names, {turn.speaker for turn in turns if turn.speaker}),
        rank=1,
        timed=False,
        alone=NOTES_ALONE if has_notes and not turns else None,
    )


def _has_notes(lines: Sequence[str], name: str) -> bool:
    head = lines[:HEAD_LINES]
    is_dated = any(len(line) < 30 and re.search(r"\b20\d\d\b", line) for line in head[:3])
    signs = (
        any(line.startswith("📝") for line in head[:2]),
        is_dated and sum(bool(_OF_NOTES.fullmatch(line)) for line in head) >= 2,
        any(line.startswith("📖") for line in lines),
        any(_BY_GEMINI.search(line) and not LABELLED.fullmatch(line) for line in [*head[:1], *lines[-TAIL_LINES:]]),
        "gemini" in name.casefold().rpartition(" - ")[2] and bool(STAMPED.match(name)),
    )
    has_records = any(line.casefold().startswith("meeting records") for line in head)
    return signs[-1] or sum(signs) >= 2 or (signs[0] and is_dated) or (signs[1] and has_records)


def _is_transcript(lines: Sequence[str], last: int) -> bool:
    if any(_ENDED.fullmatch(line) or _DISCLAIMER.match(line) for line in lines):
        return True
    has_markers = any(map(MARKER.fullmatch, lines))
    heading = any(map(_HEADING.fullmatch, lines[:HEAD_LINES]))
    stamped = any(map(STAMPED.match, lines[:1]))
    is_dialogue = 3 * sum(bool(LABELLED.fullmatch(line)) for line in lines) > len(lines)
    signs = has_markers + heading + stamped + (last < len(lines)) + any("👋" in line for line in lines[last:])
    return is_dialogue and signs >= 2 and not any("-->" in line for line in lines[:HEAD_LINES])


def _first(lines: Sequence[str], has_notes: bool) -> int:
    """Return where the transcript starts: below its heading, which is above the first time."""
    marker = next((place for place, line in enumerate(lines) if MARKER.fullmatch(line)), len(lines))
    # Gemini's transcript opens with a time, while its notes hold "Topic: words" and a link called "Transcript".
    if has_notes and marker < len(lines):
        return marker
    headings = [
        place
        for place, line in enumerate(lines[:marker])
        if line.startswith("📖")
        or ((match := _HEADING.fullmatch(line)) and (match["title"] or not has_notes) and not _is_speech(lines, place))
    ]
    if has_notes:
        return headings[-1] + 1 if any(line.startswith("📖") for line in lines) else len(lines)
    if headings:
        return headings[-1] + 1
    return next((place for place in range(marker) if _is_speech(lines, place)), marker)


def _is_speech(lines: Sequence[str], place: int) -> bool:
    """A title can hold a colon too."""
    is_title = STAMPED.match(lines[place]) or (
        _HEADING.fullmatch(lines[place]) and (place == 0 or any(map(MARKER.fullmatch, lines[place + 1 : place + 2])))
    )
    return bool(LABELLED.fullmatch(lines[place])) and not is_title


def _last(lines: Sequence[str]) -> int:
    """Return where the closing notices start."""
    if endings := [place for place, line in enumerate(lines) if _ENDED.fullmatch(line)]:
        return endings[-1]
    last = len(lines)
    for place in reversed(range(max(1, len(lines) - TAIL_LINES), len(lines))):
        if LABELLED.fullmatch(lines[place]) or MARKER.fullmatch(lines[place]):
            break
        if _ENDED_IN_ANY_LANGUAGE.fullmatch(lines[place]) or re.search(_TRANSCRIPT, lines[place], re.IGNORECASE):
            last = place
    return last


def _attendee_line(head: Sequence[str]) -> str:
    """The list stands below "Attendees", which is third from the end of the heading in any language."""
    for place, line in enumerate(head[:-1]):
        if line.casefold() == "attendees" and not _HEADING.fullmatch(head[place + 1]):
            return head[place + 1]
    is_listed = len(head) == 4 and " " not in head[1] and _HEADING.fullmatch(head[3])
    return head[2] if is_listed else ""


def _attendees(line: str, speakers: set[str]) -> tuple[str, ...]:
    with_commas = sorted(name for name in speakers if "," in name and name in line)
    for name in with_commas:
        line = line.replace(name, "")
    names = [*with_commas, *map(str.strip, re.split("[,、]", line))]
    people = (name for name in names if "@" not in name and not re.search(r"['’]s Presentation$", name))
    return tuple(dict.fromkeys(name for name in people if any(map(str.isalpha, name))))
