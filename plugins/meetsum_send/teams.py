"""Minutes as an Adaptive Card for a Teams workflow. All is in TextRuns, since a TextBlock reads Markdown."""

import json

from meetsum.plugin import Paragraph
from meetsum_send.channel import Channel, Post

# Teams takes 28 KB, after adding its own wrapping. A workflow answers 202 first, so a refusal would go unseen.
MAX_BYTES = 20_000

_STYLES = {
    "title": {"weight": "Bolder", "size": "Large"},
    "heading": {"weight": "Bolder", "size": "Medium"},
    "subheading": {"weight": "Bolder"},
}


def _dress(paragraphs: list[Paragraph]) -> Post:
    card = {"type": "AdaptiveCard", "version": "1.2", "msteams": {"width": "Full"}, "body": [*map(_block, paragraphs)]}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attachment]}


def _block(paragraph: Paragraph) -> Post:
    text = "• " * (paragraph.kind == "item") + paragraph.text
    return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, **_STYLES.get(paragraph.kind, {})}]}


sender = Channel("Teams", "TEAMS_WORKFLOW_URL", _dress, lambda post: len(json.dumps(post)) <= MAX_BYTES).sender
