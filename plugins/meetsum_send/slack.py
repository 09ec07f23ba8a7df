"""Minutes as Slack blocks. All are plain_text, in which Slack reads no markup."""

import json
from html import escape

from meetsum.plugin import Paragraph
from meetsum_send.channel import UNCHECKED, Channel, Post

MAX_BLOCKS, MAX_HEADER, MAX_SECTION = 50, 150, 3000
MAX_BYTES = 12_000  # Slack documents no total, but refuses blocks from about 13,000 characters


def _dress(paragraphs: list[Paragraph]) -> Post:
    blocks: list[tuple[str, str]] = []
    for paragraph in paragraphs:
        text = "• " * (paragraph.kind == "item") + escape(paragraph.text, quote=False)
        if paragraph.kind in ("title", "heading") and len(text) <= MAX_HEADER:
            blocks.append(("header", text))
        elif paragraph.kind != "subheading" and blocks and _has_room(*blocks[-1], text):
            blocks[-1] = ("section", f"{blocks[-1][1]}\n{text}")
        else:
            blocks.append(("section", text))
    return {
        "text": UNCHECKED,  # for notifications; Slack reads markup here, so nothing of the meeting's goes in
        "blocks": [
            {"type": kind, "text": {"type": "plain_text", "text": text, "emoji": False}} for kind, text in blocks
        ],
        "unfurl_links": False,
        "unfurl_media": False,
    }


def _has_room(kind: str, text: str, line: str) -> bool:
    return kind == "section" and len(text) + len(line) < MAX_SECTION


def _fits(post: Post) -> bool:
    return len(post["blocks"]) <= MAX_BLOCKS and len(json.dumps(post, ensure_ascii=False).encode()) <= MAX_BYTES


sender = Channel("Slack", "SLACK_WEBHOOK_URL", _dress, _fits).sender
