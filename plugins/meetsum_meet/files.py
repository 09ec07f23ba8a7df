"""Tell Meet's files apart by their content."""

from pathlib import Path

from meetsum.plugin import InputError, Part, document_lines, is_transcript, read_text, text_lines
from meetsum_meet.document import read_document
from meetsum_meet.names import STAMPED, named_by
from meetsum_meet.sbv import read_sbv


def read(path: Path) -> Part | None:
    document = document_lines(path)
    if document is None and not is_transcript(path):
        return _recording(path)
    try:
        lines = text_lines(read_text(path) if document is None else "\n".join(document))
    except InputError:
        return None  # whoever it belongs to will say what is wrong
    try:
        part = read_sbv(lines, path.name) or read_document(lines, path.name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return part and named_by(path, part)


def _recording(path: Path) -> Part | None:
    if not STAMPED.match(path.name) or not path.is_file():
        return None
    with path.open("rb") as file:
        return named_by(path, Part(recording=path)) if file.read(8)[4:] == b"ftyp" else None
