"""Attendance reports. Their headings are translated, so the shape of the rows tells what they hold."""

import csv
import io
import re
from collections.abc import Iterator

from meetsum.plugin import Part, date_in, text_lines

HEAD = 4000  # characters
ALONE = "This is a Teams attendance report, which holds no speech. Put it in a folder with the transcript or recording."

_MOMENT = re.compile(r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\D{1,6}\d\d?[:.]\d\d.{0,16}")
_SECTION = re.compile(r"([12])\. ?\D{2,40}")
_COLUMN = re.compile(r"first join|join time|user action", re.IGNORECASE)
_ADDRESS = re.compile(r"\S*\w@\w\S*")

Row = list[str]


def read_attendance(text: str) -> Part | None:
    # Teams writes tabs; a spreadsheet saves the report again with commas or semicolons.
    delimiter = next((mark for mark in "\t;," if _is_report(_rows(text[:HEAD], mark))), None)
    if delimiter is None:
        return None
    rows = _rows(text, delimiter)
    names = (" ".join(_ADDRESS.sub("", name[:200]).split()) for name in _names(rows))
    summary = [filled for row in rows if len(filled := list(filter(None, row))) == 2]
    titles = [value for key, value in summary if key.casefold() == "meeting title"] or [
        value for _, value in summary[:1] if not value.isdigit() and not _MOMENT.fullmatch(value)
    ]
    start = next((cell for row in rows for cell in row[1:] if _MOMENT.fullmatch(cell)), "")
    return Part(
        title=titles[0] if titles else None,
        date=date_in(start),
        attendees=tuple(dict.fromkeys(name for name in names if any(map(str.isalpha, name)))),  # nor phone numbers
        alone=ALONE,
    )


def _rows(text: str, delimiter: str) -> list[Row]:
    try:
        rows = [
            [" ".join(filter(None, text_lines(cell))) for cell in row]
            for row in csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
        ]
    except csv.Error:
        return []
    return list(filter(any, rows))


def _names(rows: list[Row]) -> Iterator[str]:
    column = 0
    for row in rows:
        if not _is_person(row):
            column = next((place for place, cell in enumerate(row) if cell.casefold() in ("name", "full name")), 0)
        elif column < len(row) and not _MOMENT.fullmatch(row[column]):
            yield row[column]


def _is_person(row: Row) -> bool:
    return sum(map(bool, row)) >= 3 and any(map(_MOMENT.fullmatch, row))


def _is_report(rows: list[Row]) -> bool:
    rows = [list(filter(None, row)) for row in rows]
    if any(len(row) >= 3 and any(map(_COLUMN.fullmatch, row)) for row in rows):
        return True
    sections = [match[1] for row in rows if len(row) == 1 and (match := _SECTION.fullmatch(row[0]))]
    events = [row for row in rows[1:] if len(row) == 3 and _MOMENT.fullmatch(row[2]) and row[1][-1].isalpha()]
    is_log = len(events) >= max(2, len(rows) - 2) and len({row[1] for row in events}) <= min(3, len(events) - 1)
    return is_log or (sections[:2] == ["1", "2"] and any(map(_is_person, rows)))
