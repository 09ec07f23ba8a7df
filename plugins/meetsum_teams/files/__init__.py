"""The files that Teams exports, told apart by their content."""

from dataclasses import replace
from pathlib import Path

from meetsum.plugin import InputError, Part, document_lines, is_transcript, read_text, text_lines
from meetsum_teams.files.attendance import read_attendance
from meetsum_teams.files.cues import read_cues
from meetsum_teams.files.document import read_document
from meetsum_teams.files.names import STAMPED, named_by
from meetsum_teams.files.pane import read_pane

EMPTY = "The transcript is empty: nobody speaks in it. Export it again, or use the recording."


def read(path: Path) -> Part | None:
    document = document_lines(path)
    if document is None and not is_transcript(path):
        return _recording(path)
    try:
        text = read_text(path) if document is None else "\n".join(document)
        lines = text_lines(text)
    except InputError:
        return None  # whoever it belongs to will say what is wrong
    try:
        part = (
            read_attendance(text)
            or read_pane(lines)
            or read_cues(lines, is_teams=document is not None or bool(STAMPED.fullmatch(path.stem)))
            or read_document(lines, text)
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if part and not part.turns and not part.alone:
        part = replace(part, alone=EMPTY)
    return part and named_by(path, part)


def _recording(path: Path) -> Part | None:
    if not STAMPED.fullmatch(path.stem) or not path.is_file():
        return None
    with path.open("rb") as file:
        return named_by(path, Part(recording=path)) if file.read(8)[4:] == b"ftyp" else None
