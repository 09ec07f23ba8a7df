"""The slow part of writing, in order: items, then topics and their points, then the summary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.progress import Advance, ignore
from meetsum.settings import Length
from meetsum.writing.excerpts import around, key_turns
from meetsum.writing.lines import Draft, DraftTopic, Line, with_names
from meetsum.writing.quoting import key_words, quoted_points
from meetsum.writing.reconcile import merged, overturned
from meetsum.writing.requests import Task, Writer
from meetsum.writing.talk import LIKELY, Talk
from meetsum.writing.wording import content
from meetsum.writing.write import Candidate, write

MIN_LIKELIHOOD: dict[Task, float] = {"decision": 0.2, "action": 0.2, "problem": 0.3, "next": 0.25}
WORDS_PER_CANDIDATE = 450  # of each kind's doubtful ones, beyond the first few; it bounds a long meeting's time
FIRST_CANDIDATES = 10
MIN_POINT = 0.25
MIN_TOPIC_IMPORTANCE = 0.3  # below it, a stretch is greetings or small talk
POINTS: dict[Length, int] = {"short": 1, "medium": 2, "long": 4}
SENTENCES: dict[Length, int] = {"short": 3, "medium": 6, "long": 7}
MIN_SENTENCES: dict[Length, int] = {"short": 3, "medium": 3, "long": 5}
_OBJECTION = re.compile(
    r"\b(?:disagree|(?:don't|do not|can't) agree|not convinced|I(?:'m| am)(?: \w+)? (?:against|opposed)|I object"
    r"|push(?:ing)? back|(?:don't|do not) think (?:we should|that's (?:right|true|fair|a good))|bad idea"
    r"|not (?:happy|comfortable) with|that's (?:not (?:true|fair|right)|wrong|ridiculous)|absolutely not)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Brief:
    topics: Sequence[range]
    titles: Sequence[str | None]  # from the agenda
    length: Length


def draft(talk: Talk, brief: Brief, writer: Writer, meaning: Meaning, advance: Advance) -> Draft:
    def step(start: float, share: float) -> Advance:
        return lambda done, total: advance(start + share * done / total, 1)

    found = [line for lines in write(_item_candidates(talk), writer, step(0, 0.45)) for line in lines]
    dropped = overturned(found, talk, writer, meaning)
    kept = [line for line in found if line not in dropped]
    kept += [line for lines in write(_corrections(talk, dropped, kept), writer, ignore) for line in lines]
    items = merged(kept, talk, meaning)
    standing = {turn for item in items for turn in item.evidence}
    # What was reversed must not come back in a topic's wording.
    stale = {turn for line in dropped for turn in line.evidence} - standing | {line.anchor for line in dropped}

    topics = [
        (turns, title)
        for turns, title in zip(brief.topics, brief.titles, strict=True)
        if talk.importance[turns].max() >= min(MIN_TOPIC_IMPORTANCE, talk.importance.max())
        or any(item.anchor in turns for item in items)
    ]
    usable = [[turn for turn in turns if turn not in stale and talk.stems[turn]] for turns, _ in topics]
    anchors = {item.anchor for item in items}
    asked = [Candidate("topic", 1, partial(key_turns, talk, turns, ())) for turns in usable if turns]
    asked += [point for turns in usable for point in _point_candidates(talk, turns, anchors, POINTS[brief.length])]
    written = [line for lines in write(asked, writer, step(0.6, 0.35)) for line in lines[:1]]
    written = [replace(line, text="") if _revives(line, dropped) else line for line in written]

    gists = [line for line in written if line.task == "topic"]
    points = _new(merged([line for line in written if line.task == "point" and line.text], talk, meaning), items)
    summary = _summary([gist for gist in gists if gist.text], items + points, talk, brief)
    drafted = [_topic(talk, turns, title, gists, points, items, summary) for turns, title in topics]
    advance(1, 1)
    notes = () if summary else ("No summary could be written from what was said, so the key turns are quoted.",)
    summary = summary or quoted_points(talk, range(len(talk.texts)), MIN_SENTENCES[brief.length])
    return Draft(tuple(items), tuple(summary), tuple(topic for topic in drafted if topic.points), notes)


def _candidate(talk: Talk, turn: int, task: Task) -> Candidate:
    return Candidate(task, float(talk.tag(task)[turn]), lambda share: around(talk, turn, task, share=share))


def _item_candidates(talk: Talk) -> list[Candidate]:
    most = FIRST_CANDIDATES + talk.sizes.sum() // WORDS_PER_CANDIDATE
    return [
        _candidate(talk, turn, task)
        for task, least in MIN_LIKELIHOOD.items()
        for rank, turn in enumerate(np.argsort(-talk.tag(task), kind="stable").tolist())
        if talk.tag(task)[turn] >= (least if rank < most else LIKELY) and talk.texts[turn]
    ]


def _corrections(talk: Talk, dropped: dict[Line, int], kept: list[Line]) -> list[Candidate]:
    """A turn such as "make that Friday" is no item alone; beside what it corrects, it may be."""
    return [
        Candidate(line.task, LIKELY, partial(around, talk, turn, line.task, line.evidence[:2]))
        for line, turn in dropped.items()
        if not any(other.task == line.task and -1 <= other.anchor - turn <= 4 for other in kept)
    ]


def _point_candidates(talk: Talk, turns: list[int], taken: set[int], count: int) -> list[Candidate]:
    free = [t for t in turns if t not in taken and len(talk.stems[t]) > 3 and talk.tag("point")[t] >= MIN_POINT]
    return [_candidate(talk, turn, "point") for turn in sorted(free, key=lambda turn: -talk.importance[turn])[:count]]


def _revives(line: Line, dropped: dict[Line, int]) -> bool:
    """The proposal's own turns can still yield a line that states what was later reversed."""
    said = content(with_names(line.text))
    plans = (content(with_names(plan.text)) for plan, turn in dropped.items() if max(line.evidence) < turn)
    return any(len(plan & said) >= 0.6 * len(plan) for plan in plans)


def _new(lines: Sequence[Line], known: Sequence[Line]) -> list[Line]:
    """Keep the lines that do not merely repeat a known one."""
    said = [content(with_names(line.text)) for line in known]
    stems = [content(with_names(line.text)) for line in lines]
    return [line for line, own in zip(lines, stems, strict=True) if all(len(own & s) < 0.7 * len(own) for s in said)]


def _summary(gists: list[Line], others: list[Line], talk: Talk, brief: Brief) -> list[Line]:
    """Say the best thing known about each of the weightiest topics, and go round again if that is too little."""
    rank = {"topic": 0, "decision": 1, "problem": 2, "point": 3, "next": 4}  # an action's imperative would not do
    usable = [line for line in gists + others if line.task in rank and (not line.quoted or line.task == "decision")]
    usable.sort(key=lambda line: (line.quoted, rank[line.task], -line.score))
    topics = sorted(brief.topics, key=lambda turns: -np.sort(talk.importance[turns])[-6:].sum())
    chosen: list[Line] = []
    for most in (SENTENCES[brief.length], *[MIN_SENTENCES[brief.length]] * 4):
        for turns in topics:
            chosen += _new([line for line in usable if line.anchor in turns], chosen)[: len(chosen) < most]
    return sorted(chosen, key=lambda line: line.anchor)


def _topic(
    talk: Talk,
    turns: range,
    title: str | None,
    gists: list[Line],
    points: list[Line],
    items: list[Line],
    summary: list[Line],
) -> DraftTopic:
    gist, own, settled = ([line for line in lines if line.anchor in turns] for lines in (gists, points, items))
    title = title or next((line.title for line in gist if line.title), None) or key_words(talk, turns)
    lines = [line for line in gist + own if line.text and line not in summary]
    lines = lines or [line for line in gist + own + settled if line.text and line.task != "action"][:1]
    lines = lines or quoted_points(talk, turns, 1)
    objectors = [talk.speakers[turn] for turn in turns if _OBJECTION.search(talk.texts[turn])]
    contested = len(objectors) + any(item.status == "rejected" for item in settled) >= 2
    return DraftTopic(turns[0], turns[-1], title, tuple(replace(line, title=None) for line in lines), contested)
