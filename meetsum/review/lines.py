"""The items of the minutes as one list, in which each keeps its key through every edit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from meetsum.minutes import Action, Decision, Item, Minutes
from meetsum.review.edits import Edit, Misfit, Section, Values
from meetsum.review.tokens import keys_of
from meetsum.review.voices import is_number

ALIKE = 0.5
ECHOES = ("headline", "summary", "points")  # their lines repeat those of other sections
_SINGLE = ("headline", "next_meeting")
_STEM = 5


@dataclass
class Line:
    key: str
    section: Section
    origin: Item  # as computed, or as first added
    item: Item
    topic: int | None = None
    is_edited: bool = False
    is_typed: bool = False  # a person wrote its text
    is_struck: bool = False


@dataclass(frozen=True)
class Effect:
    """What an edit did to a line other than its own."""

    kind: Literal["struck", "reworded", "doubtful"]  # a doubtful line is unchanged, and needs a look
    key: str
    section: Section
    was: Item
    is_mixed: bool = False  # it held another matter too


def lines_of(minutes: Minutes) -> list[Line]:
    lines = []
    for section in get_args(Section):
        found: list[tuple[Item, int | None]]
        if section == "points":
            found = [(point, place) for place, topic in enumerate(minutes.topics) for point in topic.points]
        else:
            held = getattr(minutes, section)
            found = [(item, None) for item in ([held] if section in _SINGLE else held) if item]
        lines += [Line(f"{section}-{n}", section, item, item, topic) for n, (item, topic) in enumerate(found)]
    return lines


def with_lines(minutes: Minutes, lines: Sequence[Line]) -> Minutes:
    items: dict[tuple[str, int | None], list[Item]] = defaultdict(list)
    for line in lines:
        if not line.is_struck:
            items[line.section, line.topic].append(line.item)
    sections: dict[str, Any] = {name: tuple(items[name, None]) for name in get_args(Section) if name != "points"}
    sections |= {section: next(reversed(sections[section]), None) for section in _SINGLE}
    topics = tuple(replace(topic, points=tuple(items["points", place])) for place, topic in enumerate(minutes.topics))
    return replace(minutes, topics=topics, **sections)


def new_item(section: Section, evidence: Sequence[str], values: Values) -> Item:
    kinds: dict[str, Item] = {
        "decisions": Decision(text="", evidence=(), status="agreed"),
        "actions": Action(text="", evidence=()),
    }
    return revised(replace(kinds.get(section, Item(text="", evidence=())), evidence=tuple(evidence)), values)


def revised(item: Item, values: Values) -> Item:
    changes: dict[str, Any] = {name: getattr(values, name) or None for name in values.model_fields_set}
    changes |= {"quoted": False} if "text" in changes else {}
    changes |= {"owner_inferred": False} if "owner" in changes else {}
    return replace(item, **{field.name: changes[field.name] for field in fields(item) if field.name in changes})


def twins_of(line: Line, lines: Sequence[Line]) -> list[Line]:
    """The same sentence in other sections, as when a decision is also the headline."""
    return [
        other
        for other in lines
        if other.section != line.section
        and not other.is_struck
        and other.item.text == line.item.text
        and not set(other.item.evidence).isdisjoint(line.item.evidence)
    ]


def line_meant(edit: Edit, lines: Sequence[Line], evidence: set[str]) -> Line:
    """The one line of those moments that says what the edited one said, perhaps in other words."""
    near = [line for line in lines if line.section == edit.section]
    near = [line for line in near if evidence.intersection(line.origin.evidence) or not edit.moments]
    if same := [line for line in near if line.origin.text == edit.was]:
        citing = [line for line in same if evidence == set(line.origin.evidence)] or same
        return min(citing, key=lambda line: line.is_struck)
    fits = [
        line
        for line in near
        if (fit := _likeness(line.origin.text, edit.was)) >= ALIKE
        and all(_likeness(line.origin.text, other) < fit for other in edit.beside)
    ]
    if len(fits) != 1 or not edit.moments:
        raise Misfit("Several lines could be meant." if len(fits) > 1 else "The minutes no longer have this line.")
    return fits[0]


def _likeness(one: str, other: str) -> float:
    stems = [_stems(one), _stems(other)]
    return 2 * len(stems[0] & stems[1]) / max(1, sum(map(len, stems)))


def _stems(text: str) -> set[str]:
    """Without the short words that any two lines share, and without labels such as "Speaker 2"."""
    keys = keys_of(text)
    labels = {n + step for n in range(len(keys)) if is_number("".join(keys[n : n + 2])) for step in (0, 1)}
    words = (key for n, key in enumerate(keys) if n not in labels and key != "will")
    return {word[:_STEM] for word in words if len(word) > 3 or not (word.isascii() and word.isalpha())}
