"""minutes.pdf, set by Typst. The minutes reach it as JSON, so their text is never read as markup."""

import base64
import json
import unicodedata
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import regex
import typst

from meetsum.characters import one_line
from meetsum.errors import OutputError
from meetsum.minutes import Minutes
from meetsum.render import printed
from meetsum.render.formats import NoFont
from meetsum.render.outline import Line, Picture, Section, outline_of, pictures_of

_NO_GLYPH = regex.compile(r'the text `"(.+?)"` could not be displayed')
_ESCAPE = regex.compile(r"\\u\{([0-9a-f]+)\}")  # of a character that cannot be seen
_TRIMMING = regex.compile(r"[\p{Emoji_Modifier}\p{Cf}\p{Me}\p{Variation_Selector}]")  # a skin tone, joiner or key cap


def to_pdf(minutes: Minutes) -> bytes:
    outline = outline_of(minutes)
    data: dict[str, Any] = {
        "title": _text(one_line(outline.title) or "Meeting"),
        "language": printed.language_of(minutes),
        "headline": outline.headline and _line(outline.headline),
        "facts": printed.facts_of(outline),
        "notes": [_text(note) for note in outline.notes],
        "cover": _picture(outline.cover, printed.COVER_MM),
        "sections": [_section(section) for section in outline.sections],
        "columns": printed.COLUMNS_MM,
    }
    with TemporaryDirectory() as folder:
        for picture in pictures_of(minutes):
            Path(folder, picture.file).write_bytes(base64.b64decode(picture.jpeg))
        layout = Path(folder, "minutes.typ")
        layout.write_text(printed.asset(layout.name), encoding="utf-8")
        try:
            return _accessible(layout, data)
        except typst.TypstError as error:
            raise OutputError(f"minutes.pdf: {one_line(error.message)[:200]}. Leave out --format pdf.") from error


def _accessible(layout: Path, data: dict[str, Any]) -> bytes:
    """Keep to PDF/UA if the text allows. It forbids the box that stands for a missing character, so we hear of one."""
    while True:
        try:
            return _compiled(layout, data, ["ua-1"])
        except typst.TypstError as error:
            found = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), "".join(_NO_GLYPH.findall(error.diagnostic)))
            if not found:
                return _compiled(layout, data, [])
            # A trimming goes first, for the plain sign that carries it is reported too.
            stand_ins = dict.fromkeys(_TRIMMING.findall(found), "") or {sign: _name_of(sign) for sign in found}
            data, before = _spelled(data, str.maketrans(stand_ins)), data
            if data == before:
                raise


def _name_of(sign: str) -> str:
    """A symbol can be given by its name. Words cannot be."""
    if unicodedata.category(sign)[0] in "LM":
        raise NoFont(
            f"minutes.pdf: this machine has no font for {sign!r}. "
            "Install one for that script, such as Noto, or use --format docx."
        )
    return f"[{unicodedata.name(sign, '').lower() or f'U+{ord(sign):04X}'}]"


def _spelled(data: Any, stand_ins: dict[int, str]) -> Any:
    if isinstance(data, dict):
        return {key: value if key == "url" else _spelled(value, stand_ins) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_spelled(value, stand_ins) for value in data]
    return data.translate(stand_ins) if isinstance(data, str) else data


def _compiled(layout: Path, data: dict[str, Any], standards: Any) -> bytes:
    return typst.compile(layout, font_paths=_fonts(), sys_inputs={"minutes": json.dumps(data)}, pdf_standards=standards)


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _section(section: Section) -> dict[str, Any]:
    return {
        "title": _text(one_line(section.title) or "Untitled"),
        "remark": section.remark,
        "picture": _picture(section.picture, printed.PICTURE_MM),
        "lines": [_line(line) for line in section.lines],
        "is-table": section.is_table,
        "if-empty": section.if_empty,
        "parts": [_section(part) for part in section.parts],
    }


def _line(line: Line) -> dict[str, Any]:
    due = _text(line.due) | {"text": printed.due_of(line)}
    return _text(line.text) | {"time": line.time, "url": line.url, "owner": _text(line.lead), "due": due}


def _picture(picture: Picture | None, box_mm: tuple[int, int]) -> dict[str, Any] | None:
    if not picture:
        return None
    caption = one_line(picture.caption) or "Picture"
    return {"file": picture.file, "caption": caption, "mm": printed.width_mm(picture, box_mm)}


def _text(text: str) -> dict[str, Any]:
    return {"text": one_line(text), "rtl": printed.is_right_to_left(text)}
