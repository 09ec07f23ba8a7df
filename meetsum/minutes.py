"""The minutes: what the writing stage makes, and what every output is rendered from."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass, field
from typing import Literal

from meetsum.meeting import Meeting

Status = Literal["agreed", "rejected", "deferred"]
STATUS_WORDS: dict[Status, str] = {
    "agreed": "agreed|approved|accepted|adopted",
    "rejected": "rejected|turned down|declined|refused|ruled out",
    "deferred": "deferred|postponed|put off",
}


@dataclass(frozen=True, kw_only=True)
class Item:
    """A line of the minutes."""

    text: str
    evidence: tuple[str, ...]  # ids of turns or chat messages, the strongest first
    quoted: bool = False  # the speaker's own words, tidied, in place of a written line


@dataclass(frozen=True, kw_only=True)
class Decision(Item):
    status: Status

    def is_misread_in(self, text: str) -> bool:
        """Say whether it was not agreed, and this wording of it leaves that out."""
        return self.status != "agreed" and (self.quoted or not says_status(text, self.status))


def says_status(text: str, status: Status) -> bool:
    return bool(re.search(rf"(?i)^{status}:|\b(?:was|were|is|are|been|we|they) (?:{STATUS_WORDS[status]})\b", text))


@dataclass(frozen=True, kw_only=True)
class Action(Item):
    owner: str | None = None
    due: str | None = None  # as spoken
    due_date: datetime.date | None = None
    owner_inferred: bool = False  # no name was said, but the speaker looked at them


@dataclass(frozen=True)
class Frame:
    """A picture from the recording."""

    time: float
    caption: str
    jpeg: str  # in Base64


@dataclass(frozen=True, kw_only=True)
class Topic:
    title: str
    start: float
    end: float
    points: tuple[Item, ...] = ()
    contested: bool = False
    frame: int | None = None  # its place in `Minutes.frames`


@dataclass(frozen=True, kw_only=True)
class Minutes(Meeting):
    headline: Item | None = None
    cover: int | None = None  # its place in `frames`
    summary: tuple[Item, ...] = ()
    decisions: tuple[Decision, ...] = ()
    actions: tuple[Action, ...] = ()
    problems: tuple[Item, ...] = ()
    topics: tuple[Topic, ...] = ()
    next_meeting: Item | None = None
    links: tuple[Item, ...] = ()  # each text is an http(s) address shared in chat
    items_sought: bool = True  # false if the writer could only quote, so that empty lists say nothing
    salience_weights: dict[str, float] = field(default_factory=dict)  # part -> its share of each turn's salience
    frames: tuple[Frame, ...] = ()
