"""What every writer is asked, and how it answers. The same checks follow, whichever writer it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from meetsum.minutes import Status
from meetsum.progress import Advance

# topic: a title and a sentence for the whole excerpt. The others are about its marked turn.
Task = Literal["decision", "action", "problem", "next", "point", "topic"]


@dataclass(frozen=True)
class Said:
    """A turn as a writer sees it."""

    index: int  # in the meeting
    speaker: str  # "Person1", "Person2"... No names reach a writer as labels.
    text: str
    marked: bool = False
    bias: float = 0.0  # added to the attention scores of the turn's tokens: the log of its weight
    aside: bool = False  # shown only so that a passage can be understood


Excerpt = tuple[Said, ...]


def near_marked(excerpt: Excerpt, reach: int) -> Excerpt:
    """Return the marked turn, and up to `reach` of the excerpt's turns on each side of it."""
    at = next(at for at, said in enumerate(excerpt) if said.marked)
    return excerpt[max(0, at - reach) : at + reach + 1]


@dataclass(frozen=True)
class Request:
    task: Task
    excerpt: Excerpt
    in_english: bool = True
    is_strict: bool = False  # a writer that can should use no word that was not said
    is_passage: bool = False  # for a writer that reads passages: most of the turns may be about something else


@dataclass(frozen=True)
class Entry:
    text: str
    status: Status | None = None  # of a decision
    owner: str | None = None  # of an action: a label such as "Person2", or a name or team as spoken
    due: str | None = None  # of an action, as spoken
    title: str | None = None  # of a topic


@dataclass(frozen=True)
class Answer:
    entries: tuple[Entry, ...]  # a turn can hold several items, or none
    confidence: float  # that there is any, from 0 to 1
    certainty: float | None = None  # of the wording, from 0 to 1, if the writer can tell


@dataclass(frozen=True)
class Question:
    """supports: does the excerpt bear out the line? overturns: does its marked turn reverse or change the line?"""

    relation: Literal["supports", "overturns"]
    excerpt: Excerpt
    line: str


class Writer(Protocol):
    multilingual: bool  # if not, it reads and writes English alone, and `translate` is never called
    reads_passages: bool  # if so, requests share long excerpts, and it is best given all of them at once
    is_tuned: bool  # if not, it was never taught to find an item's subject in a short excerpt

    def write(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        """Answer each request, in the excerpt's own language."""

    def judge(self, questions: Sequence[Question]) -> list[float]:
        """Return the probability of "yes" for each question."""

    def translate(self, lines: Sequence[str], language: str) -> list[str]:
        """Put each line into the language with this ISO 639-1 code, leaving labels such as "Person2" alone."""
