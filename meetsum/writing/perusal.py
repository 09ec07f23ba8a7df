"""Ask for a meeting's items, topics and points in one go, of a writer that reads whole passages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from meetsum.writing.digest import POINTS, Brief, point_turns, worth_telling
from meetsum.writing.excerpts import around, key_turns
from meetsum.writing.items import likely_turns
from meetsum.writing.passages import marking, passages
from meetsum.writing.requests import Excerpt, Task
from meetsum.writing.talk import Talk
from meetsum.writing.write import Candidate

# This writer sees more than the spotter, so it is asked about less likely turns, and its word counts for more.
MIN_LIKELIHOOD: dict[Task, float] = {"decision": 0.06, "action": 0.08, "problem": 0.3, "next": 0.25}
WORDS_PER_CANDIDATE = 300
SPOTTERS_SHARE = 0.4
_OUTCOMES: tuple[Task, ...] = ("decision", "action")


def candidates(talk: Talk, brief: Brief) -> list[Candidate]:
    likely = likely_turns(talk, MIN_LIKELIHOOD, WORDS_PER_CANDIDATE)
    # A task is easily taken for a decision, and a second question about a turn costs little.
    likely += [(turn, task) for turn, own in likely for task in _OUTCOMES if own in _OUTCOMES]
    anchors = {turn for turn, task in likely if talk.likelihood(task)[turn] >= 0.5}
    asked = []
    for topic in brief.topics:
        cut = passages(talk, topic)
        wanted = sorted({(turn, task) for turn, task in likely if turn in topic})
        if worth_telling(talk, topic) or any(turn in topic for turn in anchors):
            gists = list(_gists(talk, cut))[: POINTS[brief.length] + 1]
            points = point_turns(talk, topic, anchors, POINTS[brief.length] + 1 - len(gists))
            asked += gists
            wanted += [(turn, "point") for turn in points]
        asked += [_at(talk, passage, *one) for passage in cut for one in wanted if one[0] in _own(passage)]
    return asked


def _own(passage: Excerpt) -> list[int]:
    return [said.index for said in passage if not said.aside]


def _gists(talk: Talk, cut: Sequence[Excerpt]) -> Iterator[Candidate]:
    """The weightiest passage comes first."""
    for passage in sorted(filter(_own, cut), key=lambda passage: -np.sort(talk.importance[_own(passage)])[-6:].sum()):
        yield Candidate("topic", 1, _whole_at_first(passage, partial(key_turns, talk, _own(passage), ())))


def _at(talk: Talk, passage: Excerpt, turn: int, task: Task) -> Candidate:
    likelihood = max(talk.likelihood(own)[turn] for own in (_OUTCOMES if task in _OUTCOMES else (task,)))
    excerpt = _whole_at_first(marking(passage, turn), partial(around, talk, turn, task, ()))
    return Candidate(task, float(likelihood) ** SPOTTERS_SHARE, excerpt)


def _whole_at_first(passage: Excerpt, shorter: Callable[[float], Excerpt]) -> Callable[[float], Excerpt]:
    return lambda share: passage if share == 1 else shorter(share)
