"""Choose what to say of each topic, and the summary from that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.settings import Length
from meetsum.writing.excerpts import key_turns
from meetsum.writing.facts import facts
from meetsum.writing.items import Items
from meetsum.writing.lines import Draft, DraftTopic, Line, with_names
from meetsum.writing.quoting import key_words, quoted_points
from meetsum.writing.reconcile import merged, subject_of
from meetsum.writing.subjects import with_subject
from meetsum.writing.talk import Talk
from meetsum.writing.wording import NEGATION, content
from meetsum.writing.write import MIN_WORTH, Candidate, candidate_at

SURE = 1.4  # times the worth that a line needs at all; the summary is what most people read
MAIN_TOPICS = 4
SURE_REVISION = 0.3
MIN_POINT = 0.25
REWORDED = 0.7  # likeness of meaning, within one topic
MIN_TOPIC_IMPORTANCE = 0.3  # below it, a stretch is greetings or small talk
POINTS: dict[Length, int] = {"short": 1, "medium": 2, "long": 4}
SENTENCES: dict[Length, int] = {"short": 3, "medium": 6, "long": 7}
MIN_SENTENCES: dict[Length, int] = {"short": 3, "medium": 3, "long": 5}
_PROPOSAL = re.compile(r"\b(?:will|should|could)(?! not)\b")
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


def worth_telling(talk: Talk, topic: range, items: Sequence[Line] = ()) -> bool:
    least = min(MIN_TOPIC_IMPORTANCE, talk.importance.max())
    return talk.importance[topic].max() >= least or any(item.anchor in topic for item in items)


def topic_candidates(talk: Talk, found: Items, brief: Brief) -> list[Candidate]:
    stale, anchors = found.stale, {item.anchor for item in found.standing}
    topics = [turns for turns in brief.topics if worth_telling(talk, turns, found.standing)]
    usable = [[turn for turn in turns if turn not in stale and talk.stems[turn]] for turns in topics]
    points = [turn for turns in usable for turn in point_turns(talk, turns, anchors, POINTS[brief.length])]
    asked = [Candidate("topic", 1, partial(key_turns, talk, turns, ())) for turns in usable if turns]
    return asked + [candidate_at(talk, turn, "point") for turn in points]


def point_turns(talk: Talk, turns: Sequence[int], taken: set[int], count: int) -> list[int]:
    free = [t for t in turns if t not in taken and len(talk.stems[t]) > 3 and talk.tag("point")[t] >= MIN_POINT]
    return sorted(free, key=lambda turn: -talk.importance[turn])[:count]


def digest(talk: Talk, found: Items, written: list[Line], brief: Brief, meaning: Meaning) -> Draft:
    """`written` are the lines for topics and points."""
    items, stale = found.standing, found.stale
    written = [replace(line, text="") if _outdated(line, found, talk) else line for line in written]

    gists = [line for line in written if line.task == "topic"]
    topics = _titled(talk, brief, gists, items)
    worded = [gist for gist in gists if gist.text]
    points = [line for line in written if line.task == "point" and line.text]
    points = [line for line in points if all(line.evidence != gist.evidence for gist in worded)]
    points = _new(merged(points, talk, meaning), items + worded)
    summary = _summary(worded, items + points, talk, brief)
    most = POINTS[brief.length] + 1
    spare = {line for turns in brief.topics for line in _spare(_surest(worded + points, turns), summary, most, meaning)}
    gists = [replace(gist, text="") if gist in spare else gist for gist in gists]
    points = [point for point in points if point not in spare]
    drafted = [_topic(talk, turns, title, gists, points, items, summary) for turns, title in topics]
    notes = () if summary else ("No summary could be written from what was said, so the key turns are quoted.",)
    summary = summary or quoted_points(talk, sorted(set(range(len(talk.texts))) - stale), MIN_SENTENCES[brief.length])

    def placed(line: Line) -> Line:
        titles = (topic.title for topic in drafted if topic.first <= line.anchor <= topic.last)
        return with_subject(line, title, talk) if drafted[1:] and (title := next(titles, None)) else line

    return Draft(tuple(map(placed, items)), tuple(map(placed, summary)), tuple(drafted), notes)


def _surest(lines: list[Line], turns: range) -> list[Line]:
    return sorted((line for line in lines if line.anchor in turns), key=lambda line: -line.score / MIN_WORTH[line.task])


def _spare(ranked: list[Line], summary: list[Line], most: int, meaning: Meaning) -> list[Line]:
    """Return the lines of one topic that are too many, or that only reword a surer one or one in the summary."""
    texts = {line: with_names(line.text) for line in ranked}
    vectors = dict(zip(texts, meaning.embed(list(texts.values())), strict=True))
    own: list[Line] = []
    for line in sorted(ranked, key=lambda line: line not in summary):
        if all(vectors[line] @ vectors[other] < REWORDED or _adds(texts[line], texts[other]) for other in own):
            own.append(line)
    kept = [line for line in ranked if line in own][:most]
    return [line for line in ranked if line not in kept]


def _adds(text: str, known: str) -> bool:
    return bool(facts(text) - facts(known)) or bool(NEGATION.search(text)) != bool(NEGATION.search(known))


def _titled(talk: Talk, brief: Brief, gists: list[Line], items: list[Line]) -> list[tuple[range, str]]:
    """Neighbours that get one title are one topic."""
    topics: list[tuple[range, str]] = []
    for turns, given in zip(brief.topics, brief.titles, strict=True):
        if worth_telling(talk, turns, items):
            written = (line.title for line in gists if line.title and line.anchor in turns)
            title = given or next(written, None) or key_words(talk, turns)
            if topics and topics[-1][0].stop == turns.start and topics[-1][1].casefold() == title.casefold():
                turns = range(topics.pop()[0].start, turns.stop)
            topics.append((turns, title))
    return topics


def _outdated(line: Line, found: Items, talk: Talk) -> bool:
    """A proposal's own turns can still yield a line that states what was later refused or reversed."""
    said, last = subject_of(line), max(line.evidence)
    refusals = (item for item in found.standing if item.status in ("rejected", "deferred") and last < item.anchor)
    if _PROPOSAL.search(line.text) and any(len(subject_of(item) & said) >= 2 for item in refusals):
        return True
    plans = (subject_of(plan) for plan, turn in found.overturned.items() if last < turn)
    reversals = (turn for turn in np.flatnonzero(talk.tag("revision") >= SURE_REVISION) if last < turn)
    return any(len(plan & said) >= 0.6 * len(plan) for plan in plans) or any(
        sum(talk.rarity[stem] for stem in said & talk.stems[turn]) >= 1 for turn in reversals
    )


def _new(lines: Sequence[Line], known: Sequence[Line]) -> list[Line]:
    """Keep the lines that do not merely repeat a known one."""
    said = [content(with_names(line.text)) for line in known]
    stems = [content(with_names(line.text)) for line in lines]
    return [line for line, own in zip(lines, stems, strict=True) if all(len(own & s) < 0.7 * len(own) for s in said)]


def _summary(gists: list[Line], others: list[Line], talk: Talk, brief: Brief) -> list[Line]:
    """Say one sure thing about each of the weightiest topics, and go round again if that is too little."""
    rank = {"topic": 0, "decision": 1, "problem": 2, "point": 3, "action": 4, "next": 5}
    usable = [line for line in gists + _statements(others, talk) if not line.quoted or line.task == "decision"]
    usable.sort(key=lambda line: (rank["point" if line.quoted else line.task], -line.score))
    topics = sorted(brief.topics, key=lambda turns: -talk.weight(turns))
    chosen: list[Line] = []
    sure = [line for line in usable if line.score >= SURE * MIN_WORTH[line.task]]
    # The weightiest topics are told though less surely. One person's task, or the next date, only fills a gap.
    main = [line for line in usable if any(line.anchor in turns for turns in topics[:MAIN_TOPICS])]
    told = [line for line in sure + main if line.task not in ("action", "next")]
    least = MIN_SENTENCES[brief.length]
    for lines, most in ((told, SENTENCES[brief.length]), (sure, least), *[(usable, least)] * 4):
        for turns in topics:
            chosen += _new([line for line in lines if line.anchor in turns], chosen)[: len(chosen) < most]
    return sorted(chosen, key=lambda line: line.anchor)


def _statements(lines: list[Line], talk: Talk) -> list[Line]:
    """An action's imperative reads as no part of an account, so it gets its owner as a subject, or is left out."""

    def stated(line: Line) -> Line:
        return replace(line, text=f"{line.owner} will {line.text[0].lower()}{line.text[1:]}", owner=None, due=None)

    actions = [line for line in lines if line.task == "action" and line.owner and not line.quoted and talk.in_english]
    return [line for line in lines if line.task != "action"] + [stated(line) for line in actions]


def _topic(
    talk: Talk,
    turns: range,
    title: str,
    gists: list[Line],
    points: list[Line],
    items: list[Line],
    summary: list[Line],
) -> DraftTopic:
    gist, own, settled = ([line for line in lines if line.anchor in turns] for lines in (gists, points, items))
    told = sorted(gist + own, key=lambda line: line.anchor) if gist[1:] else gist + own
    lines = [line for line in told if line.text and line not in summary]
    lines = lines or [line for line in gist + own + _statements(settled, talk) if line.text][:1]
    objectors = {talk.speakers[turn] or turn for turn in turns if _OBJECTION.search(talk.texts[turn])}
    contested = len(objectors) + any(item.status == "rejected" for item in settled) >= 2
    return DraftTopic(turns[0], turns[-1], title, tuple(replace(line, title=None) for line in lines), contested)
