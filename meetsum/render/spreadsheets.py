"""CSV that a spreadsheet reads as it is meant."""

import csv
import io
from collections.abc import Iterable

from meetsum.characters import one_line

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def spreadsheet_time(time: str) -> str:
    return f"0:{time:0>5}" if time.count(":") == 1 else time  # a spreadsheet takes 1:05 for hours and minutes


def spreadsheet(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """Write CSV in which no cell is a formula, with the byte order mark that makes Excel read UTF-8."""
    text = io.StringIO()
    # Every cell is quoted, or a spreadsheet that also splits at ";" would find a formula inside one.
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows(["'" * cell.startswith(_FORMULA_STARTS) + cell for cell in map(one_line, row)] for row in rows)
    return "\ufeff" + text.getvalue()
