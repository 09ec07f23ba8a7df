"""The minutes: what the writing stage makes, and what every output is rendered from."""

from __future__ import annotations

import datetime
from dataclasses import dataclass, field
from typing import Literal

from meetsum.meeting import Meeting

Status = Literal["agreed", "rejected", "deferred"]


@dataclass(frozen=True, kw_only=True)
class Item:
    """A line of the minutes."""

    text: str
    evidence: tuple[str, ...]  # ids of turns or chat messages, the strongest first
    quoted: bool = False  # the speaker's own words, tidied, in place of a written line


@dataclass(frozen=True, kw_only=True)
class Decision(Item):
    status: Status


@dataclass(frozen=True, kw_only=True)
class Action(Item):
    owner: str | None = None
    due: str | None = None  # as spoken
    due_date: datetime.date | None = None


@dataclass(frozen=True, kw_only=True)
class Topic:
    title: str
    start: float
    end: float
    points: tuple[Item, ...] = ()
    contested: bool = False


@dataclass(frozen=True, kw_only=True)
class Minutes(Meeting):
    summary: tuple[Item, ...] = ()
    decisions: tuple[Decision, ...] = ()
    actions: tuple[Action, ...] = ()
    problems: tuple[Item, ...] = ()
    topics: tuple[Topic, ...] = ()
    next_meeting: Item | None = None
    links: tuple[Item, ...] = ()  # each text is an http(s) address shared in chat
    items_sought: bool = True  # false if the writer could only quote, so that empty lists say nothing
    salience_weights: dict[str, float] = field(default_factory=dict)  # part -> its share of each turn's salience
