"""How the user's agenda and focus bear on the minutes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.errors import InputError
from meetsum.text import read_list
from meetsum.writing.talk import Talk
from meetsum.writing.wording import content

MAX_AGENDA_LINES = 500
MAX_TITLE_WORDS = 12
MIN_LIKENESS = 0.3
_ASIDE = re.compile(r"(?: ?(?:\([^()]*\)|[-–—,] ?\d+ ?min\w*)){1,4}$")


def read_agenda(path: Path) -> list[str]:
    """Return every line: one that is no item, such as a heading, will match no topic."""
    lines = read_list(path)
    if len(lines) > MAX_AGENDA_LINES:
        raise InputError(f"{path}: an agenda may have up to {MAX_AGENDA_LINES} lines. Give its items alone.")
    return [" ".join(line.split()) for line in lines]


def agenda_titles(talk: Talk, topics: Sequence[range], agenda: Sequence[str], meaning: Meaning) -> list[str | None]:
    """Give each agenda item to the one topic that is most like it, if any is."""
    titles: list[str | None] = [None] * len(topics)
    items = [title for item in agenda if 0 < len((title := _ASIDE.sub("", item)).split()) <= MAX_TITLE_WORDS]
    if items:
        from scipy.optimize import linear_sum_assignment

        key_turns = [sorted(turns, key=lambda turn: -talk.importance[turn])[:5] for turns in topics]
        texts = [
            " ".join(talk.texts[i] for i in [turns[0], *key]) for turns, key in zip(topics, key_turns, strict=True)
        ]
        likeness = meaning.embed(texts) @ meaning.embed(items).T
        for topic, item in zip(*linear_sum_assignment(likeness, maximize=True), strict=True):
            titles[topic] = items[item] if likeness[topic, item] >= MIN_LIKENESS else None
    return titles


def focused(talk: Talk, focus: str, meaning: Meaning) -> Talk:
    """Raise the turns that bear on a subject, for points, the summary and the writer's attention."""
    named = np.array([bool(content(focus) & stems) for stems in talk.stems])
    likeness = meaning.embed(talk.texts) @ meaning.embed([focus])[0]
    return replace(talk, relevance=np.maximum(np.clip((likeness - 0.15) / 0.25, 0, 1), named))
