"""Put checked lines into another language."""

import re
from dataclasses import replace

import regex

from meetsum.writing.facts import names
from meetsum.writing.lines import LABEL, Draft, Line, with_names
from meetsum.writing.requests import Writer
from meetsum.writing.wording import DATE_WORDS


def translated(draft: Draft, writer: Writer, language: str, from_english: bool) -> Draft:
    """A line whose figures or people change on the way keeps its language, as does a quotation."""
    lines = [*draft.items, *draft.summary, *(point for topic in draft.topics for point in topic.points)]
    texts = list(dict.fromkeys([line.text for line in lines if not line.quoted] + [t.title for t in draft.topics]))
    labelled = [with_names(text, lambda index: f"Person{index}") for text in texts]
    kept = {
        text: LABEL.sub("\ue000\\1\ue000", new)
        for text, old, new in zip(texts, labelled, writer.translate(labelled, language), strict=True)
        if new.strip()
        and _figures(old) == _figures(new)
        and LABEL.findall(new) == LABEL.findall(old)
        and (not from_english or _keeps_names(old, new))
    }

    def all_of(lines: tuple[Line, ...]) -> tuple[Line, ...]:
        return tuple(line if line.quoted else replace(line, text=kept.get(line.text, line.text)) for line in lines)

    topics = [replace(t, title=kept.get(t.title, t.title), points=all_of(t.points)) for t in draft.topics]
    failed = len(texts) - len(kept)
    notes = [f"{failed} line(s) could not be translated faithfully, and keep the meeting's language."] * bool(failed)
    return Draft(all_of(draft.items), all_of(draft.summary), tuple(topics), (*draft.notes, *notes))


def _keeps_names(english: str, new: str) -> bool:
    """A name may take another ending, and another script spells it otherwise."""
    if regex.search(r"[^\p{Latin}\P{L}]", new):
        return True
    return all(name[:3] in new.lower() for name in names(LABEL.sub("the", english)) - DATE_WORDS - {"may"})


def _figures(text: str) -> list[str]:
    return sorted(re.findall(r"\d+", re.sub(r"(?<=\d)[., ](?=\d)", "", text)))
