"""The title and date that Teams puts in names and headings."""

import re
from pathlib import Path

from meetsum.plugin import FileName, date_in

# What follows the stamp is "Meeting Recording" or "Meeting Transcript", in the organiser's language.
STAMPED = re.compile(
    r"(?P<title>.{1,255})-(?P<stamp>20\d{6}_\d{6})(?:UTC)?-(?:\D{10}|.{0,9}[^ -~]).{0,60}", re.IGNORECASE
)
_DATED = re.compile(r"(?P<title>.+)_(?P<stamp>20\d\d-\d\d-\d\d)(?: ?\(\d+\))?")


def name_of(path: Path) -> FileName | None:
    stamped = STAMPED.fullmatch(path.stem)
    if not (match := stamped or _DATED.fullmatch(path.stem)):
        return None
    return FileName(match["title"].strip(), date_in(match["stamp"]), meeting=match["stamp"] if stamped else None)
