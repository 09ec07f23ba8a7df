"""What the Word file and the PDF share."""

import base64
import re
import unicodedata
from importlib.resources import files

from docx.image.exceptions import InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError
from docx.image.image import Image

from meetsum.characters import one_line
from meetsum.minutes import Minutes
from meetsum.render.outline import Line, Outline, Picture

COLUMNS_MM = {"Owner": 31, "Action": 80, "Due": 40, "Time": 15}  # together, the width of the text on A4
PICTURE_MM = (84, 60)
COVER_MM = (104, 66)


def asset(name: str) -> str:
    return (files("meetsum.render") / "paper" / name).read_text(encoding="utf-8")


def language_of(minutes: Minutes) -> str:
    code = re.match(r"[a-z]{2,3}(?![a-z])", (minutes.language or "").lower())
    return code[0] if code else "en"


def facts_of(outline: Outline) -> list[tuple[str, str]]:
    """Leave out how the minutes were made, which is no concern of those they are sent to."""
    return [(name, one_line(value)) for name, value in outline.facts.items() if name != "Drawn from"]


def due_of(line: Line) -> str:
    """Keep a date together in its narrow column."""
    return re.sub(r"(\d+) (\w+) (\d{4}\)?)$", "\\1\N{NO-BREAK SPACE}\\2\N{NO-BREAK SPACE}\\3", one_line(line.due))


def is_right_to_left(text: str) -> bool:
    """Go by the first letter that has a direction, as Unicode does."""
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def width_mm(picture: Picture, box_mm: tuple[int, int]) -> float | None:
    """Return the width at which a picture fills the box; None if it is damaged, so that its caption stands alone."""
    try:
        image = Image.from_blob(base64.b64decode(picture.jpeg))
        return min(box_mm[0], box_mm[1] * image.px_width / image.px_height)
    except (InvalidImageStreamError, UnexpectedEndOfFileError, UnrecognizedImageError, KeyError, ZeroDivisionError):
        return None
