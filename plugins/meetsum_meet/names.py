"""The title and date that Meet puts in names and headings."""

import re
from pathlib import Path

from meetsum.plugin import FileName, date_in

# "Title (2024-04-16 10:00 GMT+1)" or "Title - 2025/06/12 16:05 CEST". A download has "_" for ":" and "/".
STAMPED = re.compile(
    r"(?P<title>.{1,255}?)(?: \(| [-–] |(?<=started) )(?P<date>20\d\d[-_/ ]\d\d[-_/ ]\d\d) (?:at )?\d\d?[:_ -]\d\d"
    r" (?:[A-Z]{2,5}|[-+]\d\d)",
    re.IGNORECASE,
)


def name_of(path: Path) -> FileName | None:
    if not (match := STAMPED.match(path.name)):
        return None
    date = date_in(match["date"])
    # The time is left out of `meeting`, in case the recording and the notes were started minutes apart.
    return FileName(match["title"], date, meeting=f"{match['title'].casefold()} {date}")
