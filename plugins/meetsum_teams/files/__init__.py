"""The files that Teams exports, told apart by their content."""

from pathlib import Path

from meetsum.plugin import FileText, Part, read_platform_file
from meetsum_teams.files.attendance import read_attendance
from meetsum_teams.files.cues import read_cues
from meetsum_teams.files.document import read_document
from meetsum_teams.files.names import STAMPED, name_of
from meetsum_teams.files.pane import read_pane


def read(path: Path) -> Part | None:
    def parse(text: FileText) -> Part | None:
        return (
            read_attendance(text.typed)
            or read_pane(text.lines)
            or read_cues(text.lines, text.is_word, is_named=bool(STAMPED.fullmatch(path.stem)))
            or read_document(text.lines, text.typed)
        )

    return read_platform_file(path, name_of(path), parse)
