"""Cut a topic into passages, for a writer that reads all of the talk and is then asked about its turns."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from meetsum.writing.excerpts import excerpt_of
from meetsum.writing.requests import Excerpt
from meetsum.writing.talk import Talk
from meetsum.writing.wording import NEGATION

MAX_WORDS = 650
# The words shown aside: the topic's opening, which tends to name it, and those that lead into and follow the passage.
OPENING_WORDS, LEAD_WORDS, TRAIL_WORDS = 60, 90, 25
LEAD_WORDS_OF_ANOTHER_TOPIC = 25
MIN_ANSWERED = 0.1  # a bare "yeah" is shown only after a question, or a turn that may hold an item


def passages(talk: Talk, topic: range) -> list[Excerpt]:
    ends = np.cumsum(talk.sizes[topic])
    count = max(1, ceil(ends[-1] / MAX_WORDS))
    cuts = topic.start + np.searchsorted(ends, np.arange(1, count) * ends[-1] / count, "right")
    borders = sorted({topic.start, *cuts.tolist(), topic.stop})
    return [_passage(talk, topic, range(first, after)) for first, after in pairwise(borders)]


def passage_of(talk: Talk, turns: Iterable[int], asides: Iterable[int]) -> Excerpt:
    own = set(turns)
    return tuple(replace(said, aside=said.index not in own) for said in excerpt_of(talk, [*own, *asides]))


def marking(passage: Excerpt, turn: int) -> Excerpt:
    return tuple(replace(said, marked=True) if said.index == turn else said for said in passage)


def _passage(talk: Talk, topic: range, turns: range) -> Excerpt:
    lead = LEAD_WORDS if turns.start > topic.start else LEAD_WORDS_OF_ANOTHER_TOPIC
    asides = [
        *_as_far_as(talk, range(topic.start, turns.start), OPENING_WORDS),
        *_as_far_as(talk, range(turns.start - 1, -1, -1), lead),
        *_as_far_as(talk, range(turns.stop, len(talk.texts)), TRAIL_WORDS),
    ]
    return passage_of(talk, *([turn for turn in own if _matters(talk, turn)] for own in (turns, asides)))


def _as_far_as(talk: Talk, turns: range, words: int) -> range:
    """Take the first turn, and as many more as stay within the words."""
    return turns[: max(1, int(np.searchsorted(np.cumsum(talk.sizes[turns[:words]]), words, "right")))]


def _matters(talk: Talk, turn: int) -> bool:
    is_answer = NEGATION.search(talk.texts[turn]) or (turn and talk.texts[turn] and talk.texts[turn - 1].endswith("?"))
    near = slice(max(0, turn - 2), turn + 1)
    return bool(talk.stems[turn] or is_answer) or any(
        talk.tag(tag)[near].max() >= MIN_ANSWERED for tag in ("decision", "action")
    )
