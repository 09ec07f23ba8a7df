"""The title and date that Meet puts in names and headings."""

import datetime
import re
from dataclasses import replace
from pathlib import Path

from meetsum.plugin import Part, date_in_name

# "Title (2024-04-16 10:00 GMT+1)" or "Title - 2025/06/12 16:05 CEST". A download has "_" for ":" and "/".
STAMPED = re.compile(
    r"(?P<title>.{1,255}?)(?: \(| [-–] |(?<=started) )(?P<date>20\d\d[-_/ ]\d\d[-_/ ]\d\d) (?:at )?\d\d?[:_ -]\d\d"
    r" (?:[A-Z]{2,5}|[-+]\d\d)",
    re.IGNORECASE,
)


def date_in(text: str) -> datetime.date | None:
    return date_in_name(Path(re.sub(r"[/\\]", "-", text[:80])))


def named_by(path: Path, part: Part) -> Part:
    """Fill in from the file's name what its content does not say."""
    if not (match := STAMPED.match(path.name)):
        return part
    date = date_in(match["date"])
    # The time is left out of `meeting`, in case the recording and the notes were started minutes apart.
    meeting = f"{match['title'].casefold()} {date}"
    return replace(part, title=part.title or match["title"], date=part.date or date, meeting=meeting)
