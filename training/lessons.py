"""What the reading writer is taught: a passage, with questions about it and their answers."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from meetsum.writing.answers import answer_for
from meetsum.writing.passages import marking
from meetsum.writing.requests import Excerpt, Question, Request, Task
from training.corpus import is_held_out
from training.examples import Example
from training.passage_labels import PASSAGES, Passage, blocks, read_passage

ITEM_TASKS: tuple[Task, ...] = ("decision", "action", "problem")
LOOK_ALIKES = 3
MAX_WORDS = 640  # if only some passages are taken: a long one costs more, and teaches no more
SECOND_TURN = 0.5  # the share of items that are also asked for at another turn that holds them
_ABOUT_TIMES = re.compile(r"\b(?:next|week|tomorrow|meet)", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    excerpt: Excerpt
    examples: tuple[Example, ...]


def lessons(held_out: bool, count: int | None = None) -> list[Lesson]:
    """Draw passages at random, but first those that were invented to show what is easily mistaken."""
    paths = sorted(PASSAGES.glob("*.txt"))
    passages = [(path.stem.startswith("labels"), read_passage(block)) for path in paths for block in blocks(path)]
    random.Random(0).shuffle(passages)
    passages.sort(key=lambda pair: pair[0])
    usable = (passage for _, passage in passages if is_held_out(passage.name) == held_out)
    short = (passage for passage in usable if sum(len(said.text.split()) for said in passage.excerpt) <= MAX_WORDS)
    return list(map(lesson_of, usable if count is None else islice(short, count)))


def lesson_of(passage: Passage) -> Lesson:
    rng = random.Random(passage.name + str(passage.excerpt[0].index))
    topics = [passage.topic] if passage.topic else []
    examples = [Example("topic", Request("topic", passage.excerpt), answer_for("topic", topics))]
    examples += [*_about_turns(passage, rng), *_claims(passage, rng)]
    return Lesson(passage.excerpt, tuple(examples))


def _about_turns(passage: Passage, rng: random.Random) -> Iterator[Example]:
    points = [item for item in passage.items if item.task == "point"][:1]
    items = [item for item in passage.items if item.task != "point"]
    turns = [item.turns[0] for item in items + points] + passage.look_alikes[:LOOK_ALIKES]
    turns += [rng.choice(item.turns[1:]) for item in items if item.turns[1:] and rng.random() < SECOND_TURN]
    said = {said.index: said.text for said in passage.excerpt}
    for turn in dict.fromkeys(turns):
        for task in (*ITEM_TASKS, "next", "point"):
            own = [item for item in items + points if item.task == task]
            entries = [item.entry for item in own if turn in item.turns[: 1 if task == "point" else None]]
            # Beside an item, it is a matter of taste whether a turn holds it too.
            is_clear = turn in passage.look_alikes or all(abs(turn - at) > 1 for item in own for at in item.turns)
            is_asked = task in ITEM_TASKS or (task == "next" and _ABOUT_TIMES.search(said[turn]))
            if entries or (is_clear and is_asked):
                request = Request(task, marking(passage.excerpt, turn))
                yield Example(task if entries else f"no {task}", request, answer_for(task, entries))


def _claims(passage: Passage, rng: random.Random) -> Iterator[Example]:
    true = [item.entry.text for item in passage.items] + ([passage.topic.text] if passage.topic else [])
    for answer, lines in (("yes", true), ("no", passage.wrong)):
        if true and lines:
            yield Example("supports", Question("supports", passage.excerpt, rng.choice(lines)), answer)
