"""Draft a meeting's minutes with what its language and the writer allow."""

from collections.abc import Sequence
from dataclasses import replace

from meetsum.engines.meaning import Meaning
from meetsum.progress import Advance
from meetsum.settings import Settings
from meetsum.writing.digest import POINTS, SENTENCES, Brief, digest
from meetsum.writing.items import find_items
from meetsum.writing.lines import Draft
from meetsum.writing.quoting import quoted_draft
from meetsum.writing.requests import Writer
from meetsum.writing.steering import agenda_titles, focused
from meetsum.writing.talk import Talk
from meetsum.writing.translation import translated


def compose(
    talk: Talk,
    language: str,
    topics: Sequence[range],
    agenda: Sequence[str],
    writer: Writer,
    settings: Settings,
    advance: Advance,
) -> Draft:
    meaning = Meaning(settings.models)
    talk = focused(talk, settings.focus, meaning) if settings.focus else talk
    titles = agenda_titles(talk, topics, agenda, meaning)
    if language != "en" and not writer.multilingual:
        return quoted_draft(talk, topics, titles, POINTS[settings.length], SENTENCES[settings.length])

    def step(start: float, share: float) -> Advance:
        return lambda done, total: advance(start + share * done / total, 1)

    items = find_items(talk, writer, meaning, step(0, 0.45), settings.retries)
    drafted = digest(
        talk, items, Brief(topics, titles, settings.length, settings.retries), writer, meaning, step(0.6, 0.35)
    )
    advance(1, 1)
    if settings.output_language in (None, language):
        return drafted
    if writer.multilingual:
        return translated(drafted, writer, str(settings.output_language), talk.in_english)
    note = "These minutes are in English, the default writer's only language. For another, give --writer."
    return replace(drafted, notes=(note,))
