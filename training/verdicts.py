"""Lines that a writer really wrote, each with a verdict: is it true to its turns, and clear without them?"""

from functools import cache
from pathlib import Path

from meetsum.writing.excerpts import excerpt_of
from meetsum.writing.requests import Question
from meetsum.writing.talk import Talk
from training.corpus import Script
from training.examples import Example

VERDICTS = Path(__file__).with_name("verdicts.tsv")  # meeting, task, positions of the cited turns, verdict, line


@cache
def _rows() -> list[list[str]]:
    return [line.split("\t") for line in VERDICTS.read_text(encoding="utf-8").splitlines()]


def verdict_examples(script: Script, talk: Talk) -> list[Example]:
    examples = []
    for meeting, task, cited, verdict, line in _rows():
        if meeting == script.name:
            turns = [int(turn) for turn in cited.split()]
            excerpt = excerpt_of(talk, turns, None if task == "topic" else turns[0])
            examples.append(Example("verdict", Question("supports", excerpt, line), verdict))
    return examples
