"""Meetings as the spotter learns from them: turns, each with a target for every tag. NaN is unknown."""

import random
import re
from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np

from meetsum.engines.spotter import TAGS
from training.corpus import DECISIONS, INVENTED, LABELS, Label, Script, corpus_meeting, corpus_turns, read_corpus

_ANCHOR_TAGS = {
    **dict.fromkeys(DECISIONS, "decision"),
    **{kind: kind for kind in ("action", "problem", "next", "point", "topic")},
    "gist": "point",
    "again": "recap",
    "replaces": "revision",
    "cancels": "revision",
}
# The corpora's annotators mark every turn that bears on a summary or an item, so their marks count for less.
_HINTS = {
    "extractive": ("point", 0.4),
    "decisions": ("decision", 0.15),
    "actions": ("action", 0.15),
    "problems": ("problem", 0.15),
    "opening": ("topic", 1.0),
}
SAME_EXCHANGE = 2  # turns; a request or its answer could each be called the anchor


@dataclass(frozen=True, eq=False)
class Tagged:
    speakers: list[str]
    texts: list[str]
    targets: np.ndarray


def from_script(script: Script) -> Tagged:
    targets = np.zeros((len(script.turns), len(TAGS)), np.float32)
    hints = [label for label in script.labels if label.kind in _HINTS]
    replaced = {"topic"} if any(hint.kind == "opening" for hint in hints) else set()
    labels = [label for label in script.labels if label.kind not in _HINTS.keys() | replaced]
    for label in hints:
        tag, strength = _HINTS[label.kind]
        targets[list(label.turns), TAGS.index(tag)] = strength
    for label in labels if script.real else ():
        if label.kind in ("action", "problem", *DECISIONS):
            near = [turn for turn in label.turns if abs(turn - label.turns[0]) <= SAME_EXCHANGE]
            targets[near, TAGS.index(_ANCHOR_TAGS[label.kind])] = np.nan
        if label.kind == "again":  # in a long meeting, a window cannot tell a repeat from the first time
            targets[label.turns[0], [TAGS.index("decision"), TAGS.index("action")]] = np.nan
    for label in labels:
        targets[label.turns[0], TAGS.index(_ANCHOR_TAGS[label.kind])] = 1
        if label.kind in ("action", "problem", *DECISIONS):
            targets[list(label.turns), TAGS.index("support")] = 1
        if label.kind in ("gist", "problem"):
            targets[list(label.turns), TAGS.index("point")] = 1
    speakers, texts = zip(*script.turns, strict=True)
    return Tagged(list(speakers), list(texts), targets)


def labelled(held_out: bool) -> list[Script]:
    return read_corpus(INVENTED, held_out) + [_with_corpus_marks(script) for script in read_corpus(LABELS, held_out)]


def _with_corpus_marks(script: Script) -> Script:
    """Add what the corpus's own annotators marked. AMI's topics count as openings in place of ours."""
    meeting = corpus_meeting(script.name)
    numbers = list(corpus_turns(meeting))

    def marks(kind: str, utterances: list[int]) -> list[Label]:
        texts = meeting["utterances"]
        return [Label(kind, (max(0, bisect_right(numbers, at) - 1),), texts[at]["text"]) for at in utterances]

    labels = script.labels + marks("extractive", meeting["extractive"])
    if meeting["corpus"] == "ami":  # ICSI files tasks under decisions
        links = (link for link in meeting["links"] if link["section"] in _HINTS)
        labels += [mark for link in links for mark in marks(link["section"], link["utterances"])]
        labels += marks("opening", [topic["first"] for topic in meeting["topics"]])
    return replace(script, labels=labels)


def roughened(meeting: Tagged, rng: random.Random) -> Tagged:
    """Now and then lose the punctuation or the speakers, and drop a few words, as poor transcripts do."""
    texts = [" ".join(word for word in text.split() if rng.random() > 0.02) for text in meeting.texts]
    if rng.random() < 0.12:
        texts = [re.sub(r"[,.?!](?= |$)", "", text.lower()) for text in texts]
    return Tagged([""] * len(texts) if rng.random() < 0.05 else meeting.speakers, texts, meeting.targets)
