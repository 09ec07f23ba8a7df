"""Find a meeting's decisions, actions, problems and next meeting, each in its final form."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.progress import Advance, ignore
from meetsum.writing.excerpts import around
from meetsum.writing.lines import Line
from meetsum.writing.reconcile import merged, subject_of
from meetsum.writing.requests import Task, Writer
from meetsum.writing.reversals import overturned
from meetsum.writing.talk import LIKELY, Talk
from meetsum.writing.write import Candidate, candidate_at, write

MIN_LIKELIHOOD: dict[Task, float] = {"decision": 0.25, "action": 0.3, "problem": 0.3, "next": 0.25}
WORDS_PER_CANDIDATE = 450  # of each kind's doubtful ones, beyond the first few; it bounds a long meeting's time
FIRST_CANDIDATES = 10


@dataclass(frozen=True)
class Items:
    standing: list[Line]
    overturned: dict[Line, int]  # each with the turn that overturned it

    @property
    def stale(self) -> set[int]:
        """The turns of what was reversed, which must not come back in a topic's wording."""
        standing = {turn for item in self.standing for turn in item.evidence}
        cited = {turn for line in self.overturned for turn in line.evidence}
        return cited - standing | {line.anchor for line in self.overturned}


def find_items(talk: Talk, writer: Writer, meaning: Meaning, advance: Advance, retries: bool = True) -> Items:
    return reconciled(first_drafts(talk, writer, advance, retries), talk, writer, meaning, retries)


def first_drafts(talk: Talk, writer: Writer, advance: Advance, retries: bool = True) -> list[Line]:
    asked = [candidate_at(talk, turn, task) for turn, task in likely_turns(talk, MIN_LIKELIHOOD)]
    return [line for lines in write(asked, talk, writer, advance, retries) for line in lines]


def reconciled(found: list[Line], talk: Talk, writer: Writer, meaning: Meaning, retries: bool) -> Items:
    dropped = overturned(found, talk, writer, meaning)
    kept = [line for line in found if line not in dropped]
    corrected = write(_corrections(talk, dropped, kept), talk, writer, ignore, retries)
    kept += [line for lines in corrected for line in lines]
    return Items(merged(kept, talk, meaning), dropped)


def likely_turns(talk: Talk, limits: dict[Task, float]) -> list[tuple[int, Task]]:
    most = FIRST_CANDIDATES + talk.sizes.sum() // WORDS_PER_CANDIDATE
    likelihoods = {task: talk.likelihood(task) for task in limits}
    return [
        (turn, task)
        for task, least in limits.items()
        for rank, turn in enumerate(np.argsort(-likelihoods[task], kind="stable").tolist())
        if likelihoods[task][turn] >= (least if rank < most else LIKELY) and talk.texts[turn]
    ]


def _corrections(talk: Talk, dropped: dict[Line, int], kept: list[Line]) -> list[Candidate]:
    """A turn such as "make that Friday" is no item alone; beside what it corrects, it may be."""

    def restated(line: Line, turn: int) -> bool:
        nearby = (other for other in kept if other.task == line.task and -1 <= other.anchor - turn <= 4)
        return any(other.anchor == turn or subject_of(other) & subject_of(line) for other in nearby)

    return [
        Candidate(line.task, LIKELY, partial(around, talk, turn, line.task, line.evidence[:2]))
        for line, turn in dropped.items()
        if not restated(line, turn)
    ]
