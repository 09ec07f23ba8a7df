"""Lines of the minutes before people are named, so that a corrected name does not mean writing them again."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from meetsum.minutes import Status
from meetsum.writing.requests import Excerpt, Task

LABEL = re.compile(r"\bPerson ?(\d+)\b")
_MENTION = re.compile("\ue000(\\d+)\ue000")  # whoever spoke the turn with this index


@dataclass(frozen=True)
class Line:
    task: Task
    text: str
    evidence: tuple[int, ...]  # indices of turns, the strongest first
    score: float
    status: Status | None = None
    owner: str | None = None
    due: str | None = None
    title: str | None = None
    quoted: bool = False

    @property
    def anchor(self) -> int:
        return self.evidence[0]


@dataclass(frozen=True)
class DraftTopic:
    first: int
    last: int
    title: str
    points: tuple[Line, ...]
    contested: bool


@dataclass(frozen=True)
class Draft:
    items: tuple[Line, ...]
    summary: tuple[Line, ...]
    topics: tuple[DraftTopic, ...]
    notes: tuple[str, ...] = ()
    items_sought: bool = True


def with_mentions(text: str, excerpt: Excerpt) -> str:
    """Swap the excerpt's own labels for mentions that hold throughout the meeting."""
    turns = {said.speaker: said.index for said in reversed(excerpt)}
    turns |= {said.speaker: said.index for said in excerpt if said.marked}

    def mention(match: re.Match[str]) -> str:
        index = turns.get(f"Person{match[1]}")
        return match[0] if index is None else f"\ue000{index}\ue000"

    return LABEL.sub(mention, text.replace("\ue000", ""))


def mentioned(text: str) -> list[int]:
    return [int(index) for index in _MENTION.findall(text)]


def with_names(text: str, name_of: Callable[[int], str] = lambda _: "someone") -> str:
    return _MENTION.sub(lambda match: name_of(int(match[1])), text)
