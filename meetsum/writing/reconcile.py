"""Reconcile: say each item once, and only in its final form."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.writing.check import MINUTES_WORDS, facts
from meetsum.writing.excerpts import around
from meetsum.writing.lines import Line, mentioned, with_names
from meetsum.writing.requests import Question, Writer
from meetsum.writing.talk import Talk
from meetsum.writing.wording import content

SAME = 0.78  # likeness of meaning at which two lines are one item
SAME_NEARBY = 0.6  # for a request and its answer, or a recap
NEARBY_TURNS = 4
RELATED = 0.4
FEW_WORDS = 12
MIN_REVISION = 0.08
MIN_OVERTURNS = 0.6


def overturned(items: Sequence[Line], talk: Talk, writer: Writer, meaning: Meaning) -> dict[Line, int]:
    """Map each decision or action that a later turn reverses, corrects or withdraws to that turn."""
    plans = [item for item in items if item.task in ("decision", "action", "next")]
    later = sorted({*np.flatnonzero(talk.tag("revision") >= MIN_REVISION).tolist(), *(plan.anchor for plan in plans)})
    if not plans:
        return {}
    vectors = meaning.embed([with_names(plan.text) for plan in plans])
    subjects = [content(with_names(plan.text)) - MINUTES_WORDS for plan in plans]
    anchors = np.array([plan.anchor for plan in plans])
    asked = []
    for turn in later:
        # The judge says yes to almost any reversal, so it is asked only about plans that this one speaks of.
        said = set().union(*talk.stems[max(0, turn - 1) : turn + 1])
        if len(said) < FEW_WORDS:
            said = said.union(*talk.stems[max(0, turn - 3) : turn])
        named = np.array([sum(talk.rarity[stem] for stem in subject & said) for subject in subjects])
        rivals = (vectors[anchors == turn] @ vectors.T).max(axis=0, initial=0)
        suspect = talk.tag("revision")[turn] >= MIN_REVISION
        related = (anchors < turn) * (suspect * named + rivals * (rivals >= (RELATED if suspect else 0.5)))
        excerpt = around(talk, turn, "decision", share=0.5)
        asked += [
            (index, turn, Question("overturns", excerpt, with_names(plans[index].text)))
            for index in np.argsort(-related)[:2]
            if related[index] >= max(RELATED, 0.6 * related.max())
        ]
    verdicts = writer.judge([question for *_, question in asked])
    return {
        twin: turn
        for (index, turn, _), yes in zip(asked, verdicts, strict=True)
        if yes + 0.2 * talk.tag("revision")[turn] >= MIN_OVERTURNS
        for twin, likeness in zip(plans, vectors @ vectors[index], strict=True)
        if twin is plans[index] or (twin.anchor < turn - 1 and _same(twin, plans[index], likeness, talk))
    }


def merged(lines: Sequence[Line], talk: Talk, meaning: Meaning) -> list[Line]:
    """Fold each repeat into the best wording of its item, and return the lines in the meeting's order."""
    ranked = sorted(lines, key=lambda line: (line.quoted, talk.tag("recap")[line.anchor] > 0.5, -line.score))
    kept: list[tuple[Line, np.ndarray]] = []
    for line, vector in zip(ranked, meaning.embed([with_names(line.text) for line in ranked]), strict=True):
        twins = (at for at, (other, its) in enumerate(kept) if _same(line, other, float(vector @ its), talk))
        if (at := next(twins, None)) is None:
            kept.append((line, vector))
        else:
            kept[at] = (_folded(line, kept[at][0]), kept[at][1])
    return sorted((line for line, _ in kept), key=lambda line: line.anchor)


def _same(one: Line, other: Line, likeness: float, talk: Talk) -> bool:
    if one.task != other.task:
        return False
    if one.anchor == other.anchor:
        return likeness >= 0.9
    if (one.quoted or other.quoted) and abs(one.anchor - other.anchor) <= 2 and one.task != "action":
        return True  # the turn before or after the one that settles it
    figures = [facts(with_names(line.text)) for line in (one, other)]
    if (figures[0] - figures[1] and figures[1] - figures[0]) or _different_owners(one, other, talk):
        return False
    ours, theirs = (content(with_names(line.text)) - MINUTES_WORDS for line in (one, other))
    if one.status != other.status:  # one option taken and another turned down are two decisions
        return len(ours & theirs) >= 0.8 * len(ours | theirs)
    nearby = abs(one.anchor - other.anchor) <= NEARBY_TURNS or talk.tag("recap")[max(one.anchor, other.anchor)] > 0.3
    shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
    return likeness >= SAME or (nearby and (likeness >= SAME_NEARBY or shared >= 0.7))


def _different_owners(one: Line, other: Line, talk: Talk) -> bool:
    """Two people with the same thing to do have two tasks. A spoken name may be any speaker's, so it proves nothing."""
    if not one.owner or not other.owner:
        return False
    ours, theirs = mentioned(one.owner), mentioned(other.owner)
    if ours and theirs:
        return talk.speakers[ours[0]] != talk.speakers[theirs[0]]
    return not ours and not theirs and not content(one.owner) & content(other.owner)


def _folded(repeat: Line, line: Line) -> Line:
    """Where the two differ in outcome or date, the later holds."""
    earlier, later = sorted((repeat, line), key=lambda one: one.anchor)
    if line.status != repeat.status:
        return later
    owner, due = line.owner or repeat.owner, later.due or earlier.due
    cited = repeat.evidence if (owner, due) != (line.owner, line.due) else repeat.evidence[:1]
    return replace(line, evidence=tuple(dict.fromkeys(line.evidence + cited)), owner=owner, due=due)
