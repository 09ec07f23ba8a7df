"""What posts to Slack and Teams share: one message, inert, cut to size, and sent once."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from meetsum.plugin import Client, Letter, Minutes, Paragraph, ServiceError, SettingsError, paragraphs_of, secret

UNCHECKED = "A machine wrote these minutes, and nobody has checked them."
MAX_LINE = 500  # characters

# A word joiner, which does not show, goes into whatever could open a mention, a tag or a card's {{DATE()}}.
_OPENER = re.compile(r"<(?=\S)|(?<!\w)@(?=\w)|\{(?=\{)")

Post = dict[str, Any]


@dataclass(frozen=True)
class Channel:
    service: str
    variable: str  # holds the webhook's address
    dress: Callable[[list[Paragraph]], Post]
    fits: Callable[[Post], bool]

    def sender(self) -> Callable[[Letter], None]:
        url, client = secret(self.variable), Client(self.service)
        if not re.fullmatch(r"https?://\S+", url):
            raise SettingsError(f"{self.variable} is not a web address. Copy the whole of it from {self.service}.")

        def send(letter: Letter) -> None:
            answer = client.send_once("POST", url, json=self.post(letter.minutes))
            if not answer.is_success:
                # Slack explains in one word. A longer answer may repeat the secret address.
                reason = f" {answer.text}" if re.fullmatch(r"[a-z_]{1,40}", answer.text) else ""
                advice = f"Check {self.variable}, and that its channel still exists."
                raise ServiceError(f"{self.service} refused the post ({answer.status_code}{reason}). {advice}")

        return send

    def post(self, minutes: Minutes) -> Post:
        title, *rest = (Paragraph(paragraph.kind, _inert(paragraph.text)) for paragraph in paragraphs_of(minutes))

        def first(count: int) -> Post:
            while 0 < count < len(rest) and rest[count - 1].kind.endswith("heading"):
                count -= 1
            return self.dress([title, Paragraph("text", UNCHECKED), *rest[:count], *_cut(rest, count)])

        if self.fits(whole := first(len(rest))):
            return whole
        return first(bisect_left(range(1, len(rest)), True, key=lambda count: not self.fits(first(count))))


def _inert(text: str) -> str:
    text = _OPENER.sub("\\g<0>\u2060", text)
    return text if len(text) <= MAX_LINE else f"{text[:MAX_LINE]}… (cut)"


def _cut(paragraphs: list[Paragraph], count: int) -> list[Paragraph]:
    """Say what is left out after the first `count`."""
    section, lines, sections = "", 0, []
    for number, paragraph in enumerate(paragraphs):
        if paragraph.kind == "heading":
            section = paragraph.text
        elif number >= count:
            lines += 1
            sections.append(section or "the opening")
    where = ", ".join(dict.fromkeys(sections))
    return [Paragraph("text", f"Cut to fit: {lines} more line{'s' * (lines > 1)}, from {where}.")] if lines else []
