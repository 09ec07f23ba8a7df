"""The writer's training examples, cut from the invented meetings just as excerpts are cut from a real one."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.minutes import Status
from meetsum.writing.excerpts import around, excerpt_of, key_turns
from meetsum.writing.requests import Entry, Excerpt, Question, Request, Task
from meetsum.writing.talk import Talk
from meetsum.writing.tuned import answer_for
from meetsum.writing.wording import FUNCTION_WORDS, content, tidy
from training.corpus import DECISIONS, Label, Script

ITEMS = ("action", *DECISIONS)
MIN_SUPPORT = 0.55  # the share of a target's content words that its excerpt must hold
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


def examples(script: Script, talk: Talk, meaning: Meaning, rng: random.Random) -> list[Example]:
    return [
        *_items(script, talk),
        *_look_alikes(script, talk),
        *_topics(script, talk),
        *_claims(script, talk, rng),
        *_revisions(script, talk, meaning),
    ]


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
        if all(_supported(entry.text, excerpt) for entry in entries):
            yield Example(task, Request(task, excerpt), answer_for(task, entries))


def _look_alikes(script: Script, talk: Talk) -> Iterator[Example]:
    """Yield the turns that tempt the spotter most, though they belong to no item."""
    for task in ("decision", "action", "problem"):
        taken = {turn for label in script.labels if _task(label) in (task, "again") for turn in label.turns}
        free = [int(turn) for turn in np.argsort(-talk.tag(task)) if turn not in taken and talk.texts[turn]]
        for turn in free[:2]:
            if talk.tag(task)[turn] > 0.08:
                yield Example(f"no {task}", Request(task, around(talk, turn, task)), answer_for(task, []))


def _topics(script: Script, talk: Talk) -> Iterator[Example]:
    topics = sorted((label for label in script.labels if label.kind == "topic"), key=lambda label: label.turns[0])
    ends = [topic.turns[0] for topic in topics[1:]] + [len(script.turns)]
    for topic, end in zip(topics, ends, strict=False):
        turns = range(topic.turns[0], end)
        for gist in (label for label in script.labels if label.kind == "gist" and label.turns[0] in turns):
            excerpt = key_turns(talk, turns, gist.turns)
            entry = Entry(_unnamed(gist.text, script, excerpt), title=_unnamed(topic.text, script, excerpt))
            if _supported(entry.text, excerpt):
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


def _revisions(script: Script, talk: Talk, meaning: Meaning) -> Iterator[Example]:
    """Pair later turns with the earlier items that they overturn, and with the likest that they leave standing."""
    items = [label for label in script.labels if label.kind in ITEMS]
    links = [label for label in script.labels if label.kind in ("replaces", "cancels")]
    overturned = {(link.turns[0], turn) for link in links for turn in link.turns[1:]}
    later = sorted(
        {label.turns[0] for label in script.labels if label.kind in (*ITEMS, "replaces", "cancels", "again")}
    )
    excerpts = [around(talk, turn, "decision", share=0.5) for turn in later]
    likeness = meaning.embed([" ".join(said.text for said in excerpt) for excerpt in excerpts])
    likeness = likeness @ meaning.embed([item.text for item in items]).T
    kept = []
    for turn, excerpt, row in zip(later, excerpts, likeness, strict=True):
        for item, alike in zip(items, row, strict=True):
            question = Question("overturns", excerpt, item.text)
            if (turn, item.turns[0]) in overturned:
                yield Example("overturns", question, "yes")
            elif item.turns[0] < turn and item.turns[0] not in {earlier for _, earlier in overturned}:
                kept.append((alike * (item.turns[0] < turn - 2) + talk.tag("revision")[turn], question))
    for _, question in sorted(kept, key=lambda pair: -pair[0])[:1]:
        yield Example("overturns", question, "no")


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


def _supported(text: str, excerpt: Excerpt) -> bool:
    spoken = " ".join(f"{said.speaker} {said.text}" for said in excerpt)
    needed = content(text) - content("rejected deferred agreed next meeting")
    names = re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", text)
    return len(needed & content(spoken)) >= MIN_SUPPORT * len(needed) and content(" ".join(names)) <= content(spoken)
