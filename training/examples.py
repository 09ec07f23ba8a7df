"""The writer's training examples, cut from the labelled meetings just as excerpts are cut from a real one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import cast

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.minutes import Status
from meetsum.writing.answers import answer_for
from meetsum.writing.check import grounded
from meetsum.writing.excerpts import around, excerpt_of, key_turns
from meetsum.writing.requests import Entry, Excerpt, Question, Request, Task
from meetsum.writing.talk import Talk
from meetsum.writing.wording import FUNCTION_WORDS, content, tidy
from training.corpus import DECISIONS, Label, Script

ITEMS = ("action", *DECISIONS)
WORDS_PER_LOOK_ALIKE = 900
MAX_GIST_WORDS = 22  # longer ones chain several turns, which a small writer learns only to garble
_OPPOSITES = [
    (" will not ", " will "), (" was rejected", " was agreed"), (" was deferred", " was agreed"),
    (" will ", " will not "), (" is not ", " is "), (" cannot ", " can "), (" has not ", " has "),
    (" is ", " is not "), (" are ", " are not "),
]  # fmt: skip


@dataclass(frozen=True)
class Example:
    kind: str
    asked: Request | Question
    answer: str


def written(script: Script, talk: Talk) -> list[Example]:
    return [*_items(script, talk), *_look_alikes(script, talk), *_topics(script, talk)]


def judged(script: Script, talk: Talk, meaning: Meaning, rng: random.Random) -> list[Example]:
    return [*_claims(script, talk, rng), *_revisions(script, talk, meaning, rng)]


def _task(label: Label) -> Task:
    return "decision" if label.kind in DECISIONS else cast(Task, label.kind)


def _items(script: Script, talk: Talk) -> Iterator[Example]:
    groups: dict[tuple[Task, int], list[Label]] = defaultdict(list)
    for label in script.labels:
        if label.kind in (*ITEMS, "problem", "next", "point"):
            groups[_task(label), label.turns[0]].append(label)
    for (task, anchor), labels in groups.items():
        excerpt = around(talk, anchor, task, [turn for label in labels for turn in label.turns])
        entries = [_entry(label, script, excerpt) for label in labels]
        if all(grounded(entry, Request(task, excerpt), 1) for entry in entries):
            yield Example(task, Request(task, excerpt), answer_for(task, entries))


def _look_alikes(script: Script, talk: Talk) -> Iterator[Example]:
    """Yield the turns that sound most like an item, though they belong to none."""
    related: dict[Task, tuple[str, ...]] = {"decision": ITEMS, "action": ITEMS, "problem": ("problem",)}
    for task, kinds in related.items():
        cited = {turn for label in script.labels if label.kind in (*kinds, "again") for turn in label.turns}
        taken = {turn + step for turn in cited for step in range(-script.real, script.real + 1)}
        free = [int(turn) for turn in np.argsort(-talk.tag(task)) if turn not in taken and talk.texts[turn]]
        for turn in free[: 1 + talk.sizes.sum() // WORDS_PER_LOOK_ALIKE]:
            yield Example(f"no {task}", Request(task, around(talk, turn, task)), answer_for(task, []))


def _topics(script: Script, talk: Talk) -> Iterator[Example]:
    topics = sorted((label for label in script.labels if label.kind == "topic"), key=lambda label: label.turns[0])
    ends = [topic.turns[0] for topic in topics[1:]] + [len(script.turns)]
    for topic, end in zip(topics, ends, strict=False):
        turns = range(topic.turns[0], end)
        for gist in (label for label in script.labels if label.kind == "gist" and label.turns[0] in turns):
            excerpt = key_turns(talk, turns, gist.turns)
            entry = Entry(_unnamed(gist.text, script, excerpt), title=_unnamed(topic.text, script, excerpt))
            if len(entry.text.split()) <= MAX_GIST_WORDS and grounded(entry, Request("topic", excerpt), 1):
                yield Example("topic", Request("topic", excerpt), answer_for("topic", [entry]))


def _claims(script: Script, talk: Talk, rng: random.Random) -> Iterator[Example]:
    """Yield true lines, and lines spoilt in the ways that a writer spoils them."""
    for label in script.labels:
        if label.kind in (*ITEMS, "problem", "gist"):
            excerpt = excerpt_of(talk, label.turns, None if label.kind == "gist" else label.turns[0])
            line = _unnamed(label.text, script, excerpt)
            spoilt = _spoilt(line, excerpt, rng)
            claim, answer = (spoilt, "no") if spoilt != line and rng.random() < 0.5 else (line, "yes")
            yield Example("supports", Question("supports", excerpt, claim), answer)


def _spoilt(line: str, excerpt: Excerpt, rng: random.Random) -> str:
    if rng.random() < 0.4:
        return next((line.replace(old, new, 1) for old, new in _OPPOSITES if old in line), line)

    def things(text: str) -> list[str]:
        return [
            word for word in re.findall(r"\b(?:the|a|to the|for) ([a-z]{3,})\b", text) if word not in FUNCTION_WORDS
        ]

    others = [word for said in excerpt for word in things(said.text) if not content(word) & content(line)]
    return re.sub(rf"\b{rng.choice(things(line))}\b", rng.choice(others), line) if others and things(line) else line


def _revisions(script: Script, talk: Talk, meaning: Meaning, rng: random.Random) -> Iterator[Example]:
    """Pair each reversal with the item that it overturns and with one that it leaves standing; likewise a mere echo."""
    items = [label for label in script.labels if label.kind in ITEMS]
    links = [label for label in script.labels if label.kind in ("replaces", "cancels")]
    if not links or not items:
        return
    standing = [item for item in items if not any(item.turns[0] in link.turns[1:] for link in links)]

    def example(turn: int, item: Label, answer: str) -> Example:
        return Example("overturns", Question("overturns", around(talk, turn, "decision", share=0.5), item.text), answer)

    for turn, *reversed_turns in (link.turns for link in links):
        yield from (example(turn, item, "yes") for item in items if item.turns[0] in reversed_turns)
        if earlier := [item for item in standing if item.turns[0] < turn - 2]:
            yield example(turn, rng.choice(earlier), "no")
    vectors = meaning.embed([item.text for item in standing])
    pairs = [(a, b) for a, b in permutations(range(len(standing)), 2) if standing[a].turns[0] < standing[b].turns[0]]
    if pairs:
        first, echo = max(pairs, key=lambda pair: vectors[pair[0]] @ vectors[pair[1]])
        yield example(standing[echo].turns[0], standing[first], "no")


def _entry(label: Label, script: Script, excerpt: Excerpt) -> Entry:
    text = _unnamed(label.text, script, excerpt)
    if label.kind != "action":
        return Entry(text, status=cast(Status, label.kind) if label.kind in DECISIONS else None)
    return Entry(text, owner=label.owner and _owner(label.owner, script, excerpt), due=label.due and tidy(label.due))


def _owner(owner: str, script: Script, excerpt: Excerpt) -> str | None:
    """Call the owner what the excerpt lets one know them by."""
    label = _labels(script, excerpt).get(owner)
    if label == "Person1":
        return label
    spoken = " ".join(said.text for said in excerpt)
    if owner not in {speaker for speaker, _ in script.turns}:
        return owner if content(owner) & content(spoken) else None
    return next((part for part in owner.split() if _said(part, spoken)), label)


def _unnamed(text: str, script: Script, excerpt: Excerpt) -> str:
    """Put a speaker's label for their name, unless the excerpt says the name."""
    spoken = " ".join(said.text for said in excerpt)
    for name, label in _labels(script, excerpt).items():
        first = name.split()[0]
        pattern = re.escape(name) if first == "Speaker" else f"{re.escape(name)}|{re.escape(first)}"
        text = re.sub(rf"\b(?:{pattern})\b", first if _said(first, spoken) else label, text)
    return text


def _said(name: str, spoken: str) -> bool:
    return name.isalpha() and name != "Speaker" and bool(re.search(rf"\b{name}\b", spoken, re.IGNORECASE))


def _labels(script: Script, excerpt: Excerpt) -> dict[str, str]:
    return {script.turns[said.index][0]: said.speaker for said in excerpt}
