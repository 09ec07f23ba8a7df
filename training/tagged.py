"""Meetings as the spotter learns from them: turns, each with a target for every tag. NaN is unknown."""

import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from meetsum.engines.spotter import TAGS
from training.corpus import DECISIONS, Script

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_ANCHOR_TAGS = {
    **dict.fromkeys(DECISIONS, "decision"),
    **{kind: kind for kind in ("action", "problem", "next", "point", "topic")},
    "gist": "point",
    "again": "recap",
    "replaces": "revision",
    "cancels": "revision",
}
LINKED = 0.7  # the corpora link every turn that bears on an item, not only the one that settles it


@dataclass(frozen=True, eq=False)
class Tagged:
    speakers: list[str]
    texts: list[str]
    targets: np.ndarray


def from_script(script: Script) -> Tagged:
    targets = np.zeros((len(script.turns), len(TAGS)), np.float32)
    for label in script.labels:
        targets[label.turns[0], TAGS.index(_ANCHOR_TAGS[label.kind])] = 1
        if label.kind in ("action", "problem", *DECISIONS):
            targets[list(label.turns), TAGS.index("support")] = 1
        if label.kind in ("gist", "problem"):
            targets[list(label.turns), TAGS.index("point")] = 1
    speakers, texts = zip(*script.turns, strict=True)
    return Tagged(list(speakers), list(texts), targets)


def real_meetings(corpus: str, split: str) -> list[Tagged]:
    meetings = (json.loads(path.read_bytes()) for path in sorted((DATA / corpus).glob("*.json")))
    return [_from_corpus(meeting) for meeting in meetings if meeting["split"] == split and meeting["links"]]


def _from_corpus(meeting: dict) -> Tagged:
    utterances = meeting["utterances"]
    targets = np.zeros((len(utterances), len(TAGS)), np.float32)
    targets[meeting["extractive"], TAGS.index("point")] = LINKED
    for link in meeting["links"]:
        if (tag := link["section"].removesuffix("s")) in TAGS:
            targets[link["utterances"], TAGS.index(tag)] = LINKED
    targets[[topic["first"] for topic in meeting["topics"]], TAGS.index("topic")] = 1
    unknown = ["next", "recap", "support"] + ([] if meeting["topics"] else ["topic"])
    unknown += ["action", "decision"] if meeting["corpus"] == "icsi" else []  # it files tasks under decisions
    targets[:, [TAGS.index(tag) for tag in unknown]] = np.nan
    return Tagged([u["speaker"] for u in utterances], [u["text"] for u in utterances], targets)


def joined(meeting: Tagged, max_words: int) -> Tagged:
    """Run a speaker's consecutive turns together, as a recogniser would."""
    speakers: list[str] = []
    texts: list[str] = []
    targets: list[np.ndarray] = []
    for speaker, text, target in zip(meeting.speakers, meeting.texts, meeting.targets, strict=True):
        if speakers[-1:] == [speaker] and len(f"{texts[-1]} {text}".split()) <= max_words:
            texts[-1] += f" {text}"
            targets[-1] = np.maximum(targets[-1], target)
        else:
            speakers.append(speaker)
            texts.append(text)
            targets.append(target)
    return Tagged(speakers, texts, np.stack(targets))


def roughened(meeting: Tagged, rng: random.Random) -> Tagged:
    """Now and then lose the punctuation or the speakers, and drop a few words, as poor transcripts do."""
    texts = [" ".join(word for word in text.split() if rng.random() > 0.02) for text in meeting.texts]
    if rng.random() < 0.12:
        texts = [re.sub(r"[,.?!](?= |$)", "", text.lower()) for text in texts]
    return Tagged([""] * len(texts) if rng.random() < 0.05 else meeting.speakers, texts, meeting.targets)
