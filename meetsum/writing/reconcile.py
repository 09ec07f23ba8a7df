"""Reconcile: say each item once, and only in its final form."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.writing.check import MINUTES_WORDS
from meetsum.writing.excerpts import around
from meetsum.writing.facts import clash
from meetsum.writing.lines import Line, mentioned, with_names
from meetsum.writing.requests import Question, Writer
from meetsum.writing.talk import Talk
from meetsum.writing.wording import NEGATION, content, words

SAME = 0.78  # likeness of meaning at which two lines are one item
SAME_NEARBY = 0.6  # for a request and its answer, or a recap
NEARBY_TURNS = 4
RECENT_TURNS = 20
RELATED = 0.4
FEW_WORDS = 12
MIN_REVISION = 0.08
MIN_OVERTURNS = 0.6
SURELY_OVERTURNS = 0.9
MAX_BEHIND = 0.1  # the plan that a turn most surely overturns
_WHY_OR_WHEN = re.compile(r" (?:because|until|will be (?:made|taken|decided)|was deferred) |, (?:as|since) ")
_DECIDING = re.compile(
    r"^(?:(?:The|A) (?:final )?(?:decision|question|choice) (?:on|of|about) )?(?:[Ww]hether )?(?:to )?"
    r"(?:(?:[Aa]ccept|[Aa]dopt|[Aa]pprov|[Hh]av)(?:e|ing)? )?"
)
_TO_BE_DECIDED = re.compile(r"\bwill be decided\b|\bdecision\b.*\bwill be (?:made|taken)\b")
_QUALIFIED = re.compile(r" (?:of|for|as|in|on|to|at|with|from|was|were|is|are|will) ")


@lru_cache(maxsize=10_000)  # every pair of lines is compared
def subject_of(line: Line) -> set[str]:
    return content(with_names(line.text, lambda _: "")) - MINUTES_WORDS


def overturned(items: Sequence[Line], talk: Talk, writer: Writer, meaning: Meaning) -> dict[Line, int]:
    """Map each decision or action that a later turn reverses, corrects or withdraws to that turn."""
    plans = [item for item in items if item.task in ("decision", "action", "next")]
    if not plans:
        return {}
    later = sorted({*np.flatnonzero(talk.tag("revision") >= MIN_REVISION).tolist(), *(plan.anchor for plan in plans)})
    vectors = meaning.embed([with_names(plan.text) for plan in plans])
    asked = [
        (turn, at, least)
        for turn in later
        if talk.texts[turn]
        for at, least in _at_risk(plans, vectors, turn, talk).items()
    ]
    verdicts = writer.judge(
        [
            Question("overturns", around(talk, turn, "decision", share=0.5), with_names(plans[at].text))
            for turn, at, _ in asked
        ]
    )
    best: dict[int, float] = defaultdict(float)
    for (turn, *_), yes in zip(asked, verdicts, strict=True):
        best[turn] = max(best[turn], yes)
    return {
        twin: turn
        for (turn, at, least), yes in zip(asked, verdicts, strict=True)
        if yes >= max(least, best[turn] - MAX_BEHIND)
        for twin, likeness in zip(plans, vectors @ vectors[at], strict=True)
        if twin is plans[at] or (twin.anchor < turn - 1 and _same(twin, plans[at], likeness, talk))
    }


def _at_risk(plans: Sequence[Line], vectors: np.ndarray, turn: int, talk: Talk) -> dict[int, float]:
    """Map the plans that a turn may overturn to how sure the judge must be. It leans to yes at any reversal."""
    said = set().union(*talk.stems[max(0, turn - 1) : turn + 1])
    if len(said) < FEW_WORDS:
        said = said.union(*talk.stems[max(0, turn - 3) : turn])

    def named(plan: Line) -> float:
        """To move an event is not to drop its tasks, so most of a task must be named."""
        weights = {stem: talk.rarity.get(stem, 0.0) for stem in subject_of(plan)}
        weight = sum(weights[stem] for stem in weights.keys() & said)
        return weight if plan.task != "action" or 2 * weight >= sum(weights.values()) else 0.0

    anchors = np.array([plan.anchor for plan in plans])
    revision = float(talk.tag("revision")[turn])
    suspect = revision >= MIN_REVISION
    rivals = np.zeros(len(plans))
    for new in np.flatnonzero(anchors == turn).tolist():
        rivals = np.maximum(rivals, vectors @ vectors[new] * [plan.task == plans[new].task for plan in plans])
    related = rivals * (rivals >= (RELATED if suspect else 0.5))
    if suspect:
        related += [named(plan) for plan in plans]
    related *= anchors < turn
    if any(plan.anchor == turn and plan.status == "rejected" for plan in plans):  # to refuse again reverses nothing
        related *= [plan.status != "rejected" for plan in plans]
    # The latest decision need not be named: "I take that back."
    recent = [
        at
        for at in np.argsort(anchors).tolist()
        if plans[at].task == "decision" and 1 < turn - anchors[at] <= RECENT_TURNS
    ]
    return dict.fromkeys(recent[-1:] if suspect else [], SURELY_OVERTURNS) | {
        at: MIN_OVERTURNS - 0.2 * revision
        for at in np.argsort(-related)[:2].tolist()
        if related[at] >= max(RELATED, 0.6 * related.max())
    }


def merged(lines: Sequence[Line], talk: Talk, meaning: Meaning) -> list[Line]:
    """Fold each repeat into the best wording of its item, and return the lines in the meeting's order."""
    ranked = sorted(lines, key=lambda line: (line.quoted, talk.tag("recap")[line.anchor] > 0.5, -line.score))
    texts = [line.text for line in ranked]
    vectors = dict(zip(texts, meaning.embed(list(map(with_names, texts))), strict=True))
    kept: list[Line] = []
    while ranked:
        line = ranked.pop(0)
        likeness = (float(vectors[line.text] @ vectors[other.text]) for other in kept)
        twins = (at for at, alike in enumerate(likeness) if _same(line, kept[at], alike, talk))
        if (at := next(twins, None)) is None:
            kept.append(line)
        elif (folded := _folded(line, kept[at])).text == kept[at].text:
            kept[at] = folded
        else:  # in its new wording, it may repeat yet another
            del kept[at]
            ranked.insert(0, folded)
    return sorted(kept, key=lambda line: line.anchor)


def _same(one: Line, other: Line, likeness: float, talk: Talk) -> bool:
    if one.task != other.task:
        return False
    if one.anchor == other.anchor:
        return likeness >= 0.9
    ours, theirs = subject_of(one), subject_of(other)
    if (one.quoted or other.quoted) and abs(one.anchor - other.anchor) <= 2 and one.task != "action":
        # It may be the turn before or after the one that settles it.
        return bool(ours & theirs or set(one.evidence) & set(other.evidence)) or likeness >= RELATED
    if not ours & theirs and likeness < SAME_NEARBY:
        return False
    if clash(with_names(one.text), with_names(other.text)) or _different_owners(one, other, talk):
        return False
    if ours - theirs and theirs - ours and one.due and other.due and content(one.due) != content(other.due):
        return False
    if (swapped := _swap(one, other)) and _swap_names_the_subject(one, swapped):
        return False
    nearby = abs(one.anchor - other.anchor) <= NEARBY_TURNS or talk.tag("recap")[max(one.anchor, other.anchor)] > 0.3
    outcomes = {"deferred" if _TO_BE_DECIDED.search(line.text) else line.status for line in (one, other)}
    if outcomes - {"rejected"} == {"deferred"} and _share_their_matter(one, other):
        return True  # "not today" is taken for either
    if one.status != other.status:  # one option taken and another turned down are two decisions
        is_within = (ours <= theirs or theirs <= ours) and len(ours & theirs) >= (2 if nearby else 3)
        return (is_within and "agreed" in (one.status, other.status)) or len(ours & theirs) >= 0.8 * len(ours | theirs)
    shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
    return likeness >= SAME or (nearby and (likeness >= SAME_NEARBY or shared >= 0.7))


def _share_their_matter(*lines: Line) -> bool:
    """One holds the other's words, and they open with the same thing: a boat for the party is not the party."""
    matters = [_DECIDING.sub("", _WHY_OR_WHEN.split(with_names(line.text, lambda _: ""))[0]) for line in lines]
    things = content(" ".join(_QUALIFIED.split(matter)[0] for matter in matters)) - MINUTES_WORDS
    ours, theirs = (content(matter) - MINUTES_WORDS for matter in matters)
    return len(ours & theirs) >= max(3, min(len(ours), len(theirs))) and things <= ours & theirs


def _swap(one: Line, other: Line) -> int | None:
    """If the lines are the same but for one word of substance, return its place, counting from 1."""
    ours, theirs = words(one.text), words(other.text)
    places = [at for at, (a, b) in enumerate(zip(ours, theirs, strict=False), 1) if content(a) != content(b)]
    is_swap = len(ours) == len(theirs) and len(places) == len(content(one.text) - content(other.text)) == 1
    return places[0] if is_swap else None


def _swap_names_the_subject(line: Line, place: int) -> bool:
    """ "Send the budget" and "Send the agenda" are two tasks; "will be blue" and "will be green" are one decision."""
    return place > 1 if line.task == "action" else "will" in words(line.text)[place:]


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
    negated = {bool(NEGATION.search(one.text)) for one in (line, repeat)}
    is_changed = line.task == "decision" and not later.quoted and (len(negated) > 1 or _swap(line, repeat))
    if line.status != repeat.status or is_changed:
        return later
    owner, due = line.owner or repeat.owner, later.due or earlier.due
    cited = repeat.evidence if (owner, due) != (line.owner, line.due) else repeat.evidence[:1]
    return replace(line, evidence=tuple(dict.fromkeys(line.evidence + cited)), owner=owner, due=due)
