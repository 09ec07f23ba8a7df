"""Minutes as a message. It travels without minutes.html, so it holds no transcript and no links."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from html import escape
from typing import Literal

from meetsum.characters import one_line
from meetsum.errors import ServiceError, SettingsError
from meetsum.minutes import Minutes
from meetsum.remote import Letter
from meetsum.render.outline import Line, Picture, Section, outline_of

DRAFT = "Draft: a machine wrote these minutes, and nobody has checked them. Read them before you pass them on."
MAX_SUBJECT = 200

_TAGS = {"title": "h1", "heading": "h2", "subheading": "h3", "text": "p"}

Kind = Literal["title", "heading", "subheading", "text", "item"]


@dataclass(frozen=True)
class Paragraph:
    kind: Kind
    text: str  # on one line, and not escaped
    picture: Picture | None = None  # shown below it


def paragraphs_of(minutes: Minutes) -> list[Paragraph]:
    """Lay the outline out flat, the title first."""
    outline = outline_of(minutes)
    return [
        _paragraph("title", outline.title.strip() or "Meeting", outline.cover),
        *([_paragraph("text", _worded(outline.headline))] if outline.headline else []),
        *(_paragraph("text", f"{name}: {value}") for name, value in outline.facts.items()),
        *(_paragraph("text", note) for note in outline.notes),
        *(paragraph for section in outline.sections for paragraph in _section(section, "heading")),
    ]


def letter_mail(letter: Letter, sender: str) -> EmailMessage:
    """Write plain text and HTML to the letter's recipients."""
    author = sender_address(sender)
    paragraphs = paragraphs_of(letter.minutes)
    subject = f"{'Draft minutes' if letter.is_draft else 'Minutes'}: {paragraphs[0].text}"
    if letter.is_draft:
        paragraphs.insert(0, Paragraph("text", DRAFT))

    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    mail["From"], mail["To"] = author, _recipients(letter)
    # The library decodes "=?utf-8?q?=0A?=" to a line break, which would start a new header.
    mail["Subject"] = subject.replace("=?", "= ?")[:MAX_SUBJECT]
    mail["Date"], mail["Message-ID"] = formatdate(usegmt=True), make_msgid(domain=author.domain)
    mail["Auto-Submitted"] = "auto-generated"  # no out-of-office replies
    mail.set_content("".join(map(_as_text, paragraphs)).strip())
    mail.add_alternative("\n".join(map(_as_html, paragraphs)), subtype="html")
    page = list(mail.iter_parts())[-1]
    assert isinstance(page, EmailMessage)
    for picture in dict.fromkeys(paragraph.picture for paragraph in paragraphs if paragraph.picture):
        jpeg, cid = base64.b64decode(picture.jpeg), f"<{picture.file}@meetsum>"
        page.add_related(jpeg, "image", "jpeg", cid=cid, filename=picture.file, disposition="inline")
    return mail


def sender_address(sender: str) -> Address:
    """Read an address, or `Name <address>`."""
    name, address = parseaddr(sender)
    if not (author := _address(address, name)):
        raise SettingsError(f"{sender!r} cannot send mail. Give one address, such as minutes@example.org.")
    return author


def _recipients(letter: Letter) -> list[Address]:
    if not letter.recipients:
        raise ServiceError("The platform gave no e-mail address for this meeting. Deliver it to a folder instead.")
    addresses = []
    for text in dict.fromkeys(letter.recipients):
        if not (address := _address(text)):
            raise ServiceError(f"{text!r} is not one e-mail address in ASCII, so no mail was sent. Send it by hand.")
        addresses.append(address)
    return addresses


def _address(text: str, name: str = "") -> Address | None:
    try:
        address = Address(name, addr_spec=text)
    except (ValueError, IndexError, AttributeError, MessageError):  # the parser raises each of them
        return None
    return address if text.isascii() and address.addr_spec == text and "=?" not in text else None


def _section(section: Section, kind: Kind) -> Iterator[Paragraph]:
    yield _paragraph(kind, section.title + (f" ({section.remark})" if section.remark else ""), section.picture)
    yield from (_paragraph("item", _worded(line)) for line in section.lines)
    if section.if_empty and not section.lines:
        yield Paragraph("text", section.if_empty)
    for part in section.parts:
        yield from _section(part, "subheading")


def _worded(line: Line) -> str:
    return " ".join([line.lead and f"{line.lead}:", line.text, line.tail, line.time and f"({line.time})"])


def _paragraph(kind: Kind, text: str, picture: Picture | None = None) -> Paragraph:
    return Paragraph(kind, one_line(text), picture)


def _as_text(paragraph: Paragraph) -> str:
    before = {"item": "- ", "text": ""}.get(paragraph.kind, "\n")
    under = {"title": "=", "heading": "-"}.get(paragraph.kind)
    return f"{before}{paragraph.text}\n" + (f"{under * min(len(paragraph.text), 72)}\n" if under else "")


def _as_html(paragraph: Paragraph) -> str:
    text, picture, tag = escape(paragraph.text), paragraph.picture, _TAGS.get(paragraph.kind)
    html = f"<{tag}>{text}</{tag}>" if tag else f'<ul style="margin:4px 0"><li>{text}</li></ul>'
    if picture:
        caption = escape(one_line(picture.caption))
        html += f'<p><img src="cid:{picture.file}@meetsum" alt="{caption}" style="max-width:100%"></p>'
    return html
