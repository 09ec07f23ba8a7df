"""The 14 AMI meetings whose annotators marked where everyone looks."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.simulate import DATA
from meetsum.meeting import Turn
from meetsum.sight import AWAY, SCREEN, TABLE, Look

THINGS = {"slide-screen": SCREEN, "whiteboard": SCREEN, "table": TABLE, "unspecified": AWAY}


@dataclass(frozen=True)
class Watched:
    path: Path
    corpus: dict[str, Any]
    turns: list[Turn]
    looks: dict[str, list[Look]]


@cache
def watched_meetings() -> list[Watched]:
    corpora = ((path, json.loads(path.read_bytes())) for path in sorted((DATA / "ami").glob("*.json")))
    return [
        Watched(
            path,
            corpus,
            [Turn(u["start"], u["end"], str(u["id"]), u["speaker"], u["text"]) for u in corpus["utterances"]],
            {
                person: [Look(start, end, THINGS.get(target, target)) for start, end, target in sorted(rows)]
                for person, rows in corpus["focus"].items()
            },
        )
        for path, corpus in corpora
        if corpus.get("focus")
    ]
