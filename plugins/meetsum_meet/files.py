"""Tell Meet's files apart by their content."""

from pathlib import Path

from meetsum.plugin import Part, read_platform_file
from meetsum_meet.document import read_document
from meetsum_meet.names import name_of
from meetsum_meet.sbv import read_sbv


def read(path: Path) -> Part | None:
    return read_platform_file(
        path, name_of(path), lambda text: read_sbv(text.lines, path.name) or read_document(text.lines, path.name)
    )
