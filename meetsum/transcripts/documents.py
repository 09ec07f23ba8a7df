"""The text of a Word file."""

import re
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from meetsum.errors import InputError

MAX_EXPANDED_MB = 100
MAX_TAGS = 4_000_000  # each takes over a hundred bytes of memory

_BODY = re.compile(r"word/document\d*\.xml")


def document_lines(path: Path) -> list[str] | None:
    """Return the lines as typed, with an empty one between paragraphs, or None if this is no Word file."""
    try:
        with path.open("rb") as file:
            if file.read(4) != b"PK\x03\x04":
                return None
    except OSError:
        return None
    try:
        body = _body(path)
        return None if body is None else _lines(body)
    except (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, SyntaxError, ValueError) as error:
        if path.suffix.lower() != ".docx":
            return None
        raise InputError(f"{path}: This Word file is damaged or cut short. Download it again.") from error


def _body(path: Path) -> bytes | None:
    """Unpack the text alone, and no more of it than the file declares. Pictures are never opened."""
    with ZipFile(path) as archive:
        member = next((member for member in archive.infolist() if _BODY.fullmatch(member.filename)), None)
        if member is None:
            return None
        if member.file_size > MAX_EXPANDED_MB * 2**20:
            raise InputError(f"{path}: A Word file may expand to {MAX_EXPANDED_MB} MB. Save it as plain text.")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("Word never packs this way, and unpacking it cannot be bounded.")
        with archive.open(member) as file:
            body = file.read(member.file_size)
    if body.count(b"<") > MAX_TAGS:
        raise InputError(f"{path}: A Word file may hold {MAX_TAGS:,} XML tags. Save it as plain text.")
    return body


def _lines(body: bytes) -> list[str]:
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn

    paragraph, run, text = qn("w:p"), qn("w:r"), qn("w:t")
    marks = {qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:tab"): "\t", qn("w:noBreakHyphen"): "-"}
    pieces = []
    # One pass, since `Paragraph.text` runs a query for every run and misses tables.
    for element in parse_xml(body).iter(paragraph, text, *marks):
        if element.tag == paragraph:
            pieces.append("\n\n")
        elif (parent := element.getparent()) is not None and parent.tag == run:
            pieces.append(marks.get(element.tag) or element.text or "")
    return "".join(pieces).strip("\n").splitlines()
