"""Draft a meeting's minutes with what its language and the writer allow."""

from collections.abc import Sequence
from dataclasses import replace

from meetsum.engines.meaning import Meaning
from meetsum.progress import Advance
from meetsum.settings import Settings
from meetsum.writing import perusal
from meetsum.writing.digest import POINTS, SENTENCES, Brief, digest, topic_candidates
from meetsum.writing.items import Items, find_items, reconciled
from meetsum.writing.lines import Draft, Line
from meetsum.writing.quoting import quoted_draft
from meetsum.writing.requests import Writer
from meetsum.writing.steering import agenda_titles, focused
from meetsum.writing.talk import Talk
from meetsum.writing.translation import translated
from meetsum.writing.write import ITEMS, write
from meetsum.writing.writers import LONG_MEETING_WORDS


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

    brief = Brief(topics, titles, settings.length)
    steps = _at_once if _is_read_in_passages(talk, writer) else _in_turn
    items, written = steps(talk, brief, writer, meaning, advance, settings.retries)
    drafted = digest(talk, items, written, brief, meaning)
    advance(1, 1)
    if settings.output_language in (None, language):
        return drafted
    if writer.multilingual:
        return translated(drafted, writer, str(settings.output_language), talk.in_english)
    note = "These minutes are in English, the default writer's only language. For another, give --writer."
    return replace(drafted, notes=(note,))


def _is_read_in_passages(talk: Talk, writer: Writer) -> bool:
    """A chat model's own words often fail the check, and only a short excerpt's line is then retried or quoted."""
    is_long = talk.sizes.sum() >= LONG_MEETING_WORDS
    return writer.reads_passages and talk.in_english and bool(writer.is_tuned or is_long)


def _in_turn(
    talk: Talk, brief: Brief, writer: Writer, meaning: Meaning, advance: Advance, retries: bool
) -> tuple[Items, list[Line]]:
    """Find the items first, so that no topic is worded from turns that were overturned."""
    items = find_items(talk, writer, meaning, _step(advance, 0, 0.45), retries)
    written = write(topic_candidates(talk, items, brief), talk, writer, _step(advance, 0.6, 0.35), retries)
    return items, [line for lines in written for line in lines[:1]]


def _at_once(
    talk: Talk, brief: Brief, writer: Writer, meaning: Meaning, advance: Advance, retries: bool
) -> tuple[Items, list[Line]]:
    asked = perusal.candidates(talk, brief, writer.is_tuned)
    written = write(asked, talk, writer, _step(advance, 0, 0.85), retries)
    items = reconciled(perusal.chosen_items(asked, written), talk, writer, meaning, retries)
    stale, told = items.stale, [line for lines in written for line in lines[:1] if line.task not in ITEMS]
    return items, [replace(line, text="") if stale & set(line.evidence) else line for line in told]


def _step(advance: Advance, start: float, share: float) -> Advance:
    return lambda done, total: advance(start + share * done / total, 1)
