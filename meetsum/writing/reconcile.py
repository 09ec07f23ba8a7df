"""Reconcile: say each item once. Of two repeats that differ, the later holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from meetsum.engines.meaning import Meaning
from meetsum.writing.check import MINUTES_WORDS
from meetsum.writing.facts import clash
from meetsum.writing.lines import Line, mentioned, with_names
from meetsum.writing.talk import Talk
from meetsum.writing.wording import NEGATION, content, words

SAME = 0.78  # likeness of meaning at which two lines are one item
SAME_NEARBY = 0.6  # for a request and its answer, or a recap
NEARBY_TURNS = 4
RELATED = 0.4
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


def merged(lines: Sequence[Line], talk: Talk, meaning: Meaning) -> list[Line]:
    """Fold each repeat into the best wording of its item, and return the lines in the meeting's order."""
    ranked = sorted(lines, key=lambda line: (line.quoted, talk.tag("recap")[line.anchor] > 0.5, -line.score))
    texts = [line.text for line in ranked]
    vectors = dict(zip(texts, meaning.embed(list(map(with_names, texts))), strict=True))
    kept: list[Line] = []
    while ranked:
        line = ranked.pop(0)
        likeness = (float(vectors[line.text] @ vectors[other.text]) for other in kept)
        twins = (at for at, alike in enumerate(likeness) if is_same(line, kept[at], alike, talk))
        if (at := next(twins, None)) is None:
            kept.append(line)
        elif (folded := _folded(line, kept[at])).text == kept[at].text:
            kept[at] = folded
        else:  # in its new wording, it may repeat yet another
            del kept[at]
            ranked.insert(0, folded)
    return sorted(kept, key=lambda line: line.anchor)


def is_same(one: Line, other: Line, likeness: float, talk: Talk) -> bool:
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
    if clash(with_names(one.text), with_names(other.text)) or different_owners(one, other, talk):
        return False
    if ours - theirs and theirs - ours and different_dates(one, other):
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


def different_owners(one: Line, other: Line, talk: Talk) -> bool:
    """Two people with the same thing to do have two tasks. A spoken name may be any speaker's, so it proves nothing."""
    if not one.owner or not other.owner:
        return False
    ours, theirs = mentioned(one.owner), mentioned(other.owner)
    if ours and theirs:
        return talk.speakers[ours[0]] != talk.speakers[theirs[0]]
    return not ours and not theirs and not content(one.owner) & content(other.owner)


def different_dates(one: Line, other: Line) -> bool:
    return bool(one.due and other.due and content(one.due) != content(other.due))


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
