"""The records that stages hand to one another. Times are seconds from the start of the recording."""

from __future__ import annotations

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, Protocol, Self

if TYPE_CHECKING:
    import numpy as np

SAMPLE_RATE = 16_000
DAY_S = 24 * 3600
MAX_TURN_S = 30.0  # so that evidence points at something short

EventKind = Literal["joins", "leaves", "stands up", "sharing starts", "sharing stops"]


@dataclass(frozen=True, order=True)
class Span:
    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    def overlap(self, other: Span) -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))


def merge_spans(spans: Iterable[Span], max_gap_s: float = 0.0) -> list[Span]:
    """Return the union of the spans in time order, closing gaps of up to `max_gap_s`."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start - merged[-1].end <= max_gap_s:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(Span(span.start, span.end))
    return merged


@dataclass(frozen=True)
class Word(Span):
    text: str  # with its leading space, in languages that have them
    confidence: float = 1.0  # the recogniser's, from 0 to 1


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


@dataclass(frozen=True)
class Speech(Span):
    """A stretch in which one person's voice is heard. Those of different people may overlap."""

    speaker: str


@dataclass(frozen=True)
class Turn(Span):
    id: str
    speaker: str | None
    text: str
    words: tuple[Word, ...] = ()  # empty where the source has no word times
    original: str | None = None  # the text as imported, if misheard terms were corrected
    salience: float | None = None  # 0 to 1
    salience_parts: dict[str, float] = field(default_factory=dict)
    addressee: str | None = None  # whom the speaker looked at while saying "you"


@dataclass(frozen=True)
class ChatMessage:
    id: str
    speaker: str | None
    start: float
    text: str


@dataclass(frozen=True)
class Participant:
    name: str
    talk_time: float
    inferred: bool = False  # the name was worked out from what was said


@dataclass(frozen=True)
class Event:
    time: float
    kind: EventKind


@dataclass(frozen=True)
class Slide:
    title: str
    lines: tuple[str, ...]
    shown: tuple[Span, ...]
    time: float  # of its key frame


@dataclass(frozen=True)
class Chapter(Span):
    title: str


@dataclass(frozen=True, eq=False)
class Track:
    """A signal over time: value `i` covers `step_s` seconds from `i * step_s`. NaN means unknown."""

    values: np.ndarray
    step_s: float

    def during(self, span: Span) -> np.ndarray:
        first = max(0, int(span.start / self.step_s))
        return self.values[first : max(first + 1, round(span.end / self.step_s))]


@dataclass(frozen=True, kw_only=True)
class Meeting:
    title: str
    date: datetime.date | None = None
    duration: float
    language: str | None = None  # ISO 639-1
    participants: tuple[Participant, ...] = ()
    turns: tuple[Turn, ...]
    chat: tuple[ChatMessage, ...] = ()
    speech: tuple[Speech, ...] = ()  # who spoke when; empty for an imported transcript
    slides: tuple[Slide, ...] = ()
    events: tuple[Event, ...] = ()
    signals: tuple[str, ...] = ()  # what was heard or seen and used, beyond the words
    recording: str | None = None  # its path within the source, if that is a folder
    timed: bool = True  # false if the source has no times, and they are estimates from word counts
    left_out: tuple[Span, ...] = ()  # on request
    redacted: bool = False  # so nothing may point back to the source
    models: dict[str, str] = field(default_factory=dict)  # job -> model
    notes: tuple[str, ...] = ()  # what a reader must know, such as that the recording is cut short

    @property
    def in_english(self) -> bool:
        return self.language in (None, "en")

    def as_worded(self) -> Self:
        """Where a turn's text was changed by hand, let nothing else of the turn hold what was taken out."""
        return replace(self, turns=tuple(map(_as_worded, self.turns)))


def _as_worded(turn: Turn) -> Turn:
    said = turn.text.split()
    if not turn.words or "".join(text_of(turn.words).split()) == "".join(said):
        return turn
    pairs = zip(turn.words, said, strict=True) if len(said) == len(turn.words) else ()
    return replace(turn, words=tuple(replace(word, text=f" {text}") for word, text in pairs), original=None)


def participants_of(turns: Iterable[Turn], inferred: Iterable[str] = ()) -> tuple[Participant, ...]:
    """List those who spoke, in order of first appearance."""
    talk_time: dict[str, float] = defaultdict(float)
    for turn in turns:
        if turn.speaker is not None:
            talk_time[turn.speaker] += turn.duration
    guessed = set(inferred)
    return tuple(Participant(name, round(seconds, 2), name in guessed) for name, seconds in talk_time.items())


class Samples(Protocol):
    """Mono sound at `SAMPLE_RATE` that can be read in any order."""

    duration: float

    def read(self, span: Span) -> np.ndarray: ...
