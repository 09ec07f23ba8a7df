"""The files that results are scored against."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from meetsum.errors import InputError
from meetsum.meeting import Span, Speech, Turn
from meetsum.text import MAX_TIME_S, read_text

SETTLED = ("decisions", "actions")
Keys = list[list[str]]  # a line matches if it holds one word of every group
Seconds = Annotated[float, Field(ge=-MAX_TIME_S, le=MAX_TIME_S)]


@dataclass(frozen=True)
class TrueItem:
    text: str
    keys: Keys
    at: Seconds
    owner: str | None = None


@dataclass(frozen=True)
class Trap:
    """A known wrong line, such as a decision that was later reversed."""

    section: Literal["decisions", "actions", "problems"]
    keys: Keys
    unless: tuple[str, ...] = ()


@dataclass(frozen=True)
class TrueTopic:
    start: Seconds


@dataclass(frozen=True)
class Truth:
    decisions: list[TrueItem]
    actions: list[TrueItem]
    problems: list[TrueItem]
    summary: str = ""
    topics: tuple[TrueTopic, ...] = ()
    traps: tuple[Trap, ...] = ()


@dataclass(frozen=True)
class Utterance:
    start: Seconds
    end: Seconds


@dataclass(frozen=True)
class Link:
    """Ties sentence `index` of a section of the corpus's minutes to the utterances behind it."""

    section: str
    index: int
    utterances: list[int]


@dataclass(frozen=True)
class CorpusTopic:
    first: int


@dataclass(frozen=True)
class Corpus:
    utterances: list[Utterance]
    summary: dict[str, list[str]]
    links: tuple[Link, ...] = ()
    topics: tuple[CorpusTopic, ...] = ()

    def evidence(self, sections: Sequence[str] = SETTLED) -> list[list[Span]]:
        """List, for each sentence of these sections that has links, when its utterances are said."""
        items: dict[tuple[str, int], list[Span]] = defaultdict(list)
        for link in self.links:
            if link.section in sections:
                for utterance in (self.utterances[number] for number in link.utterances):
                    items[link.section, link.index].append(Span(utterance.start, utterance.end))
        return list(items.values())


def read_annotation(path: Path) -> Truth | Corpus:
    """Read a *.truth.json as the truth of an invented meeting, and other JSON as a meeting of a corpus."""
    kind: type = Truth if path.name.lower().endswith("truth.json") else Corpus
    try:
        annotation: Truth | Corpus = TypeAdapter(kind).validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(".".join(map(str, fault["loc"])).split()) or "the file"
        advice = "Give a *.truth.json, or a corpus meeting with timed utterances."
        raise InputError(f"{path}: {place}: {fault['msg']}. {advice}") from error
    if isinstance(annotation, Corpus):
        named = [topic.first for topic in annotation.topics] + [n for link in annotation.links for n in link.utterances]
        if not all(0 <= number < len(annotation.utterances) for number in named):
            raise InputError(f"{path}: A link or topic names an utterance that is not there. Correct the file.")
    return annotation


def read_rttm(path: Path) -> list[Speech]:
    speech, recordings = [], set()
    for number, fields in _rows(path):
        if fields[0] == "SPEAKER":
            times = _times(fields, at_least=8)
            if times is None:
                raise InputError(f"{path}: Line {number} is damaged. Write: SPEAKER file 1 start length <NA> <NA> name")
            speech.append(Speech(times[0], times[0] + times[1], fields[7]))
            recordings.add(fields[1])
    _expect_one(path, recordings)
    return speech


def read_stm(path: Path) -> list[Turn]:
    turns, recordings = [], set()
    for number, fields in _rows(path):
        times = _times(fields, at_least=5)
        if times is None or times[1] < times[0]:
            raise InputError(f"{path}: Line {number} is damaged. Write: file 1 name start end words")
        words = [word for word in fields[5:] if word[0] + word[-1] != "<>"]  # labels such as <o,f0,male>
        if " ".join(words).lower() != "ignore_time_segment_in_scoring":
            turns.append(Turn(*times, id=str(number), speaker=fields[2], text=" ".join(words)))
        recordings.add(fields[0])
    _expect_one(path, recordings)
    return turns


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        if line.strip() and not line.startswith(";;"):
            yield number, line.split()


def _times(fields: list[str], at_least: int) -> tuple[float, float] | None:
    """Both formats keep their two times in the fourth and fifth fields."""
    try:
        first, second = map(float, fields[3:5])
    except ValueError:
        return None
    whole = len(fields) >= at_least and all(0 <= time <= MAX_TIME_S for time in (first, second))
    return (first, second) if whole else None


def _expect_one(path: Path, recordings: set[str]) -> None:
    if len(recordings) != 1:
        raise InputError(f"{path}: It holds speech of {len(recordings)} recordings. Give the lines of exactly one.")
