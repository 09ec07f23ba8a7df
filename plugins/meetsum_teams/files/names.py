"""The title and date that Teams puts in names and headings."""

import datetime
import re
from dataclasses import replace
from pathlib import Path

from meetsum.plugin import Part, date_in_name

# What follows the stamp is "Meeting Recording" or "Meeting Transcript", in the organiser's language.
STAMPED = re.compile(
    r"(?P<title>.{1,255})-(?P<stamp>20\d{6}_\d{6})(?:UTC)?-(?:\D{10}|.{0,9}[^ -~]).{0,60}", re.IGNORECASE
)
_DATED = re.compile(r"(?P<title>.+)_(?P<stamp>20\d\d-\d\d-\d\d)(?: ?\(\d+\))?")
_SHORT_YEAR = re.compile(r"^(\d\d?-\d\d?-)(\d\d)(?!\d)")


def date_in(text: str) -> datetime.date | None:
    """Return the date if it can be read in just one way: 6/13/24 can, and 6/7/24 cannot."""
    dashed = re.sub(r"(?<=\d)[/.] ?(?=\d)|[/\\]", "-", text[:80])
    return date_in_name(Path(_SHORT_YEAR.sub(r"\g<1>20\2", dashed)))


def named_by(path: Path, part: Part) -> Part:
    """Fill in from the file's name what its content does not say."""
    if match := STAMPED.fullmatch(path.stem):
        part = replace(part, meeting=match["stamp"])
    elif not (match := _DATED.fullmatch(path.stem)):
        return part
    return replace(part, title=part.title or match["title"].strip(), date=part.date or date_in(match["stamp"]))
