"""Find the lines that say again what an item says, and word them anew from it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from meetsum.minutes import Action, Decision, Item
from meetsum.render.outline import with_status
from meetsum.review.lines import ECHOES, Line
from meetsum.writing.wording import content, words

ALIKE = 0.6  # the share of a clause's words that are the item's; a fact about the same subject has fewer
NEARLY_ALL = 0.75  # the same, for lines that cite different moments

_CLAUSE_END = re.compile(r"[,;] (?:and|but|so|while|whereas) |[;.!?] |[；。]")


@dataclass(frozen=True)
class Echoes:
    whole: list[Line]  # they say what the item says
    mixed: list[Line]  # they say that, and something else
    doubtful: list[Line]  # they are near it, but may be another item's or about another matter


def echoes_of(line: Line, lines: Sequence[Line], speakers: Iterable[str]) -> Echoes:
    """A clause is the echo of the one item, among those of its moments, that has most of its words."""
    names = _stems(" ".join([*speakers, *(getattr(one.item, "owner", None) or "" for one in lines)]))
    standing = [other for other in lines if other is not line and not other.is_struck and other.section != "links"]
    rivals = [] if line.section in ECHOES else [other.item for other in standing if other.section not in ECHOES]
    own, found = _stems(f"{line.item.text} {getattr(line.item, 'due', None) or ''}") - names, Echoes([], [], [])
    for other in standing:
        is_near = _share_evidence(line.item, other.item)
        clauses = [clause for clause in map(_stems, _CLAUSE_END.split(other.item.text)) if clause - names]
        alike = [clause for clause in clauses if _restates(clause - names, own, is_near)]
        near = [rival for rival in rivals if _share_evidence(rival, other.item)] if alike else []
        taken = [one for one in alike if all(_fit(one, rival) < _fit(one, line.item) for rival in near)]
        if other.section not in ECHOES:
            found.doubtful.extend([other] * (bool(alike) or (is_near and other.item.text == line.item.text)))
        elif other.item.text == line.item.text and (is_near or len(own) > 2):
            found.whole.append(other)
        elif taken:
            (found.whole if len(taken) == len(clauses) else found.mixed).append(other)
        elif alike or (is_near and own & _stems(other.item.text)) or _share_first(line.item, other.item):
            found.doubtful.append(other)
    return found


def is_outdated(echo: Item, old: Item, new: Item) -> bool:
    """A new owner or date matters only to a line that gives the old one."""
    if old.text != new.text or getattr(old, "status", None) != getattr(new, "status", None):
        return True
    if not (isinstance(old, Action) and isinstance(new, Action)):
        return False
    gives_owner = not set(words(old.owner or "")).isdisjoint(words(echo.text))
    gives_due = not _stems(old.due or "").isdisjoint(_stems(echo.text))
    return (gives_owner and old.owner != new.owner) or (gives_due and old.due != new.due)


def restated(line: Line, in_english: bool) -> Item:
    """The item as a line that stands alone, without a column for its owner or status."""
    item = line.item
    text = f"“{item.text}”" if item.quoted else item.text
    if isinstance(item, Decision) and item.status != "agreed":
        return Item(text=with_status(text, item), evidence=item.evidence)
    if isinstance(item, Action) and item.owner:
        is_order = in_english and not (item.quoted or line.is_typed)  # the writer starts an action with its verb
        text = f"{item.owner} will {text[:1].lower()}{text[1:]}" if is_order else f"{item.owner}: {text}"
        return Item(text=text, evidence=item.evidence)
    return Item(text=item.text, evidence=item.evidence, quoted=item.quoted)


def _restates(clause: frozenset[str], own: frozenset[str], is_near: bool) -> bool:
    shared, sizes = len(clause & own), (len(clause), len(own))
    if not is_near:
        return shared > 2 and shared >= NEARLY_ALL * max(sizes)
    return shared > 0 and (shared >= ALIKE * len(clause) or shared == len(own) > 1)


def _fit(clause: frozenset[str], item: Item) -> int:
    return len(clause & _stems(f"{item.text} {getattr(item, 'owner', None) or ''}"))


def _share_evidence(one: Item, other: Item) -> bool:
    return not set(one.evidence).isdisjoint(other.evidence)


def _share_first(one: Item, other: Item) -> bool:
    return bool(one.evidence) and one.evidence[:1] == other.evidence[:1]


@lru_cache(maxsize=4096)
def _stems(text: str) -> frozenset[str]:
    return frozenset(content(text))
