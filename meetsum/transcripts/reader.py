"""Tell a transcript from a recording, and read it with the parser that its content calls for."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import fields, replace
from pathlib import Path

from meetsum.errors import InputError
from meetsum.meeting import Meeting, participants_of
from meetsum.text import as_seen, check_length, read_text
from meetsum.transcripts.captions import is_captions, parse_captions
from meetsum.transcripts.cues import shorten, turns_of
from meetsum.transcripts.documents import document_lines
from meetsum.transcripts.file_names import date_in_name, title_from_name
from meetsum.transcripts.language import language_of
from meetsum.transcripts.plain import parse_plain

MAX_LINES = 500_000
EMPTY_TRANSCRIPT = "The transcript is empty: nobody speaks in it. Export it again, or use the recording."

_OTHER_DOCUMENTS = {
    "an HTML page": re.compile(r"<(?:!doctype html|!--|html|head|body|meta|script|div|p)(?!\w)", re.IGNORECASE),
    "an XML document": re.compile(r"<\?xml"),
    "a PDF document": re.compile(r"%PDF-"),
    "an RTF document": re.compile(r"\{\\rtf"),
}
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')


def is_transcript(path: Path) -> bool:
    """Say whether the file holds text, which `read_transcript` will read or refuse. Only its start is read."""
    try:
        with path.open("rb") as file:
            head = file.read(4096)
    except OSError:
        return False
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return True
    # Every media container opens with binary fields; text has at most a stray control character.
    return bool(head) and len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) <= 1 + len(head) // 500


def read_transcript(path: Path) -> Meeting:
    """Read WebVTT, SRT, "Name: words" as text or in Word, transcript.json or minutes.json."""
    paragraphs = document_lines(path)
    text = read_text(path) if paragraphs is None else "\n".join(paragraphs)
    try:
        meeting = _from_stored(text) if _JSON.match(text.lstrip()) else _from_text(text, path)
        if not meeting.turns:
            raise InputError(EMPTY_TRANSCRIPT)
        check_length(end := max(turn.end for turn in meeting.turns))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    inferred = [participant.name for participant in meeting.participants if participant.inferred]
    spoke = participants_of(meeting.turns, inferred)
    names = {participant.name for participant in spoke}
    silent = [person for person in meeting.participants if person.name not in names and not person.talk_time]
    return replace(
        meeting,
        duration=max(meeting.duration, end),
        language=meeting.language or language_of(meeting.turns),
        participants=(*spoke, *silent),
    )


def _from_stored(text: str) -> Meeting:
    from meetsum.stored import from_json

    stored = from_json(text)
    meeting = Meeting(**{field.name: getattr(stored, field.name) for field in fields(Meeting)})
    taken = {turn.id for turn in meeting.turns} | {message.id for message in meeting.chat}
    turns = [piece for turn in meeting.turns for piece in shorten(turn, taken)]
    return replace(meeting, turns=tuple(sorted(turns, key=lambda turn: turn.start)))


def text_lines(text: str) -> list[str]:
    """Split text into lines, without unseen characters or runs of white space."""
    lines = as_seen(text).replace("\r\r\n", "\n").splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"A transcript may have up to {MAX_LINES:,} lines. Split it into meetings.")
    return [" ".join(line.split()) for line in lines]


def _from_text(text: str, path: Path) -> Meeting:
    lines = text_lines(text)
    for kind, opening in _OTHER_DOCUMENTS.items():
        if opening.match(next(filter(None, lines), "")):
            raise InputError(f"This is {kind}, not a transcript. Download or save the transcript as VTT or plain text.")
    parsed = parse_captions(lines) if is_captions(lines) else parse_plain(lines)
    return Meeting(
        title=parsed.heading or title_from_name(path),
        date=date_in_name(path),
        duration=0.0,
        turns=turns_of(parsed.cues),
        timed=parsed.timed,
        notes=parsed.notes,
    )
