"""Read and check the labelled passages; `passages/README.md` gives the format."""

import re
import sys
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from meetsum.minutes import Status
from meetsum.writing.check import grounded
from meetsum.writing.passages import marking, passage_of
from meetsum.writing.requests import Entry, Excerpt, Request, Task
from meetsum.writing.talk import Talk
from meetsum.writing.wording import tidy
from training.corpus import DECISIONS, INVENTED, LABELS, read_script

PASSAGES = Path(__file__).with_name("passages")
_TURN = re.compile(r"(\(?)(\d+) (Person\d+): (.+)")


@dataclass(frozen=True)
class Item:
    task: Task
    turns: tuple[int, ...]
    entry: Entry


@dataclass
class Passage:
    name: str
    excerpt: Excerpt
    topic: Entry | None = None
    items: list[Item] = field(default_factory=list)
    look_alikes: list[int] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)


def blocks(path: Path) -> list[str]:
    return re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]


def read_passage(block: str) -> Passage:
    heading, *lines = (line.strip() for line in block.splitlines() if line.strip())
    name, *place = (part.strip() for part in heading.split("|"))
    turns = [match for line in lines if (match := _TURN.fullmatch(line))]
    passage = Passage(name, _from_meeting(name, *place) if place else _from_lines(turns))
    for line in lines[len(turns) :]:
        _add_label(passage, line)
    return passage


def _from_meeting(name: str, span: str, asides: str) -> Excerpt:
    first, last = map(int, span.split("-"))
    return passage_of(_meeting(name), range(first, last + 1), map(int, asides.strip("-").split()))


@cache
def _meeting(name: str) -> Talk:
    path = LABELS / f"{name}.txt"
    return _plain_talk(read_script(path if path.exists() else INVENTED / path.name).turns)


def _from_lines(turns: list[re.Match[str]]) -> Excerpt:
    if not turns or [int(turn[2]) for turn in turns] != list(range(1, len(turns) + 1)):
        raise ValueError("its turns must be numbered from 1")
    talk = _plain_talk([("", ""), *((turn[3], turn[4].removesuffix(")" * len(turn[1]))) for turn in turns)])
    excerpt = passage_of(talk, *([int(turn[2]) for turn in turns if turn[1] == mark] for mark in ("", "(")))
    return tuple(replace(said, speaker=turns[said.index - 1][3]) for said in excerpt)


def _plain_talk(turns: list[tuple[str, str]]) -> Talk:
    speakers, texts = zip(*turns, strict=True)
    return Talk(speakers, [tidy(text) for text in texts], np.zeros(0), np.full(len(turns), 0.5))


def _add_label(passage: Passage, line: str) -> None:
    def turns(numbers: str) -> tuple[int, ...]:
        own = {str(said.index) for said in passage.excerpt if not said.aside}
        if not set(numbers.split()) <= own or not numbers:
            raise ValueError(f"a turn is not in the passage, or is an aside: {line}")
        return tuple(map(int, numbers.split()))

    match [part.strip() for part in line.split("|")]:
        case ["topic", "-"]:
            pass
        case ["topic", title, text]:
            passage.topic = Entry(text, title=title)
        case ["not", numbers]:
            passage.look_alikes += turns(numbers)
        case ["wrong", text]:
            passage.wrong.append(text)
        case ["action", numbers, text, owner, due]:
            entry = Entry(text, owner=owner.strip("-") or None, due=due.strip("-") or None)
            passage.items.append(Item("action", turns(numbers), entry))
        case [status, numbers, text] if status in DECISIONS:
            passage.items.append(Item("decision", turns(numbers), Entry(text, status=cast(Status, status))))
        case ["problem" | "next" | "point" as task, numbers, text]:
            passage.items.append(Item(cast(Task, task), turns(numbers), Entry(text)))
        case _:
            raise ValueError(f"malformed label: {line}")


def ungrounded(passage: Passage) -> list[Entry]:
    """List the entries that the product's own check would refuse."""
    asked = [
        (item.entry, Request(item.task, marking(passage.excerpt, item.turns[0]), is_passage=True))
        for item in passage.items
    ]
    asked += [(passage.topic, Request("topic", passage.excerpt, is_passage=True))] if passage.topic else []
    return [entry for entry, request in asked if not grounded(entry, request, 1)]


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        for block in blocks(Path(argument)):
            try:
                for entry in ungrounded(read_passage(block)):
                    print(f"{block.split()[0]}: holds a name, number or words that were not said: {entry.text}")
            except ValueError as error:
                print(f"{block.split()[0]}: {error}")
