"""minutes.docx, fit to send: it holds no transcript, chat or talk times."""

import base64
import io
import zipfile

import docx
import regex
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from meetsum.characters import one_line
from meetsum.minutes import Minutes
from meetsum.render import printed
from meetsum.render.outline import Line, Picture, Section, outline_of

_LEFTWARD = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_LEFTWARD_STRETCH = regex.compile(rf"({_LEFTWARD}(?:\P{{Bidi_Class=L}}*{_LEFTWARD})?\p{{M}}*)")
_KEPT_PARTS = (
    RELATIONSHIP_TYPE.OFFICE_DOCUMENT,
    RELATIONSHIP_TYPE.CORE_PROPERTIES,
    RELATIONSHIP_TYPE.STYLES,
    RELATIONSHIP_TYPE.NUMBERING,
    RELATIONSHIP_TYPE.SETTINGS,
)


def to_docx(minutes: Minutes) -> bytes:
    outline = outline_of(minutes)
    title = one_line(outline.title) or "Meeting"
    document = _blank(title, printed.language_of(minutes))
    _write(document.add_paragraph(style="Title"), title)
    if outline.headline:
        _line(document.add_paragraph(style="Subtitle"), outline.headline)
    for name, value in printed.facts_of(outline):
        fact = document.add_paragraph(style="Fact")
        fact.add_run(f"{name}\t", "Label")
        _runs(fact, value)
    for note in outline.notes:
        _write(document.add_paragraph(style="Note"), one_line(note))
    _picture(document, outline.cover, printed.COVER_MM)
    for section in outline.sections:
        _section(document, section, level=1)
    return _packed(document)


def _blank(title: str, language: str) -> Document:
    """Start from python-docx's template, with our styles and none of its authors, dates or thumbnail."""
    document = docx.Document()
    for relations in (document.part.rels, document.part.package.rels):
        for name in [name for name, relation in relations.items() if relation.reltype not in _KEPT_PARTS]:
            del relations[name]
    parts = (document.styles.element, document.part.numbering_part.element, document.settings.element)
    for part, ours in zip(parts, parse_xml(printed.asset("word.xml").replace("{language}", language)), strict=True):
        part[:] = list(ours)
    properties = document.core_properties
    del properties._element[:]
    properties.title, properties.language = title[:255], language

    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
    footer = page.footer.paragraphs[0]
    _runs(footer, title if len(title) <= 80 else f"{title[:79]}…")
    for before, code in (("\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(before)
        field = OxmlElement("w:fldSimple", {qn("w:instr"): code})
        field.append(footer.add_run("1")._r)
        footer._p.append(field)
    return document


def _section(document: Document, section: Section, level: int) -> None:
    heading = document.add_paragraph(style=f"Heading {level}")
    _write(heading, one_line(section.title))
    _aside(heading, section.remark)
    _picture(document, section.picture, printed.PICTURE_MM, section.title)
    if section.is_table and section.lines:
        _table(document, section.lines)
    else:
        for line in section.lines:
            _line(document.add_paragraph(style="List Bullet"), line)
    if section.if_empty and not section.lines:
        document.add_paragraph(section.if_empty)
    for part in section.parts:
        _section(document, part, level + 1)


def _table(document: Document, lines: tuple[Line, ...]) -> None:
    widths = [Mm(width) for width in printed.COLUMNS_MM.values()]
    cells = [(one_line(line.lead), one_line(line.text), printed.due_of(line), line.time) for line in lines]
    rows = [tuple(printed.COLUMNS_MM), *cells]
    if not any(line.time for line in lines):
        widths[1] = Mm(widths[1].mm + widths.pop().mm)
    table = document.add_table(0, len(widths), "Actions")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    for number, texts in enumerate(rows):
        row = table.add_row()
        marks = ["w:cantSplit"] if number else ["w:cantSplit", "w:tblHeader"]
        row._tr.get_or_add_trPr().extend(map(OxmlElement, marks))
        for cell, text, style in zip(row.cells, texts, ("Strong", None, None, "Time"), strict=False):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = "TableText" if number else "TableHeading"
            _write(paragraph, text, style if number else None)


def _line(paragraph: Paragraph, line: Line) -> None:
    if line.url:
        address = paragraph.part.relate_to(line.url, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = OxmlElement("w:hyperlink", {qn("r:id"): address})
        link.append(paragraph.add_run(one_line(line.text), "Hyperlink")._r)
        paragraph._p.append(link)
    else:
        _write(paragraph, one_line(line.text))
    _aside(paragraph, line.time)


def _picture(document: Document, picture: Picture | None, box_mm: tuple[int, int], heading: str = "") -> None:
    if not picture:
        return
    if width := printed.width_mm(picture, box_mm):
        run = document.add_paragraph(style="Figure").add_run()
        shape = run.add_picture(io.BytesIO(base64.b64decode(picture.jpeg)), Mm(width))._inline
        shape.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
        shape.docPr.set("descr", one_line(picture.caption))
        edge = OxmlElement("a:ln", {"w": "6350"})  # or a white slide would melt into the page
        edge.append(fill := OxmlElement("a:solidFill"))
        fill.append(OxmlElement("a:srgbClr", {"val": "C9D1DA"}))
        shape.graphic.graphicData.pic.spPr.append(edge)
    if picture.caption != heading:
        _runs(document.add_paragraph(style="Caption"), one_line(picture.caption))


def _aside(paragraph: Paragraph, text: str) -> None:
    if text:
        paragraph.add_run(f"\N{NO-BREAK SPACE} {text}")._r.style = "Time"


def _write(paragraph: Paragraph, text: str, style: str | None = None) -> None:
    if printed.is_right_to_left(text):
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    _runs(paragraph, text, style)


def _runs(paragraph: Paragraph, text: str, style: str | None = None) -> None:
    """Word orders a run's words by its mark, not by its letters."""
    pieces = _LEFTWARD_STRETCH.split(text)
    for place, piece in enumerate(pieces):
        if piece:
            run = paragraph.add_run(piece)
            if style:
                run._r.style = style
            if place % 2 or (printed.is_right_to_left(text) and not any(map(str.isalpha, piece))):
                run.font.rtl = True


def _packed(document: Document) -> bytes:
    """Save without the time of day, which the zip would hold for each part."""
    stamped, packed = io.BytesIO(), io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as parts, zipfile.ZipFile(packed, "w") as archive:
        for name in parts.namelist():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, parts.read(name), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
