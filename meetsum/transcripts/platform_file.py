"""The steps that reading a platform's file takes, whatever the platform."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from meetsum.errors import InputError
from meetsum.parts import Part
from meetsum.text import read_text
from meetsum.transcripts.documents import document_lines
from meetsum.transcripts.reader import EMPTY_TRANSCRIPT, is_transcript, text_lines


@dataclass(frozen=True)
class FileText:
    typed: str  # with its white space
    lines: list[str]  # as `text_lines` gives them
    is_word: bool


@dataclass(frozen=True)
class FileName:
    """What a name in the platform's own pattern says."""

    title: str
    date: datetime.date | None
    meeting: str | None  # None if the pattern is too common to claim a recording by


def read_platform_file(path: Path, name: FileName | None, parse: Callable[[FileText], Part | None]) -> Part | None:
    """Hand text or Word to `parse`, or claim an MP4 by its name. The name fills in what the content does not say."""
    document = document_lines(path)
    if document is not None or is_transcript(path):
        part = _parsed(path, document, parse)
    else:
        part = Part(recording=path) if name and name.meeting and _is_mp4(path) else None
    if not part or not name:
        return part
    return replace(part, title=part.title or name.title, date=part.date or name.date, meeting=name.meeting)


def _parsed(path: Path, document: list[str] | None, parse: Callable[[FileText], Part | None]) -> Part | None:
    try:
        typed = read_text(path) if document is None else "\n".join(document)
        text = FileText(typed, text_lines(typed), is_word=document is not None)
    except InputError:
        return None  # whoever it belongs to will say what is wrong
    try:
        part = parse(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return replace(part, alone=EMPTY_TRANSCRIPT) if part and not part.turns and not part.alone else part


def _is_mp4(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(8)[4:] == b"ftyp"
