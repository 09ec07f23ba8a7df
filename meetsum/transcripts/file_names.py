"""What a file's name says about its meeting."""

import datetime
import re
from contextlib import suppress
from pathlib import Path

from meetsum.characters import printable

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATES = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_YEAR}([-_. ])(?P<month>\d\d?)\2{_DAY}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_DAY}[-_.](?P<month>\d\d?)[-_.]{_YEAR}",
        rf"(?P<month>\d\d?)[-_.]{_DAY}[-_.]{_YEAR}",
        rf"{_DAY}[-_. ]?{_MONTH}[-_., ]*{_YEAR}",
        rf"{_MONTH}[-_. ]?{_DAY}[-_., ]+{_YEAR}",
    )
]
_SHORT_YEAR = re.compile(r"^(\d\d?-\d\d?-)(\d\d)(?!\d)")


def title_from_name(path: Path) -> str:
    stem = re.sub(r"\.(?:transcript|cc)$| \(\d+\)$", "", path.name if path.is_dir() else path.stem)
    stem = re.sub(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", "", stem)
    words = printable(stem).replace("_", " ").split()
    if len(words) == 1 and not re.search(r"\d", stem):
        words = words[0].split("-")
    title = " ".join(words).strip()
    return (title.capitalize() if title.islower() else title) or "Meeting"


def date_in_name(path: Path) -> datetime.date | None:
    """Return the date if the name can be read in just one way: 25-03-2026 can, and 04-03-2026 cannot."""
    return _only_date(path.name)


def date_in(text: str) -> datetime.date | None:
    """The same for a heading or a cell, which may have slashes and a short year: 6/13/24, but not 6/7/24."""
    dashed = re.sub(r"(?<=\d)[/.] ?(?=\d)|[/\\]", "-", text[:80])
    return _only_date(_SHORT_YEAR.sub(r"\g<1>20\2", dashed))


def _only_date(text: str) -> datetime.date | None:
    readings = set()
    for pattern in _DATES:
        for match in pattern.finditer(text.lower()):
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"]) + 1
            with suppress(ValueError):
                readings.add(datetime.date(int(match["year"]), month, int(match["day"])))
    return readings.pop() if len(readings) == 1 else None
