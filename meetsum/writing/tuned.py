"""The smaller built-in writer, and the short prompts and answers that it was trained on."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from meetsum.engines.device import loaded
from meetsum.progress import Advance
from meetsum.writing.answers import NOTHING, parse, without_marks
from meetsum.writing.check import MINUTES_WORDS
from meetsum.writing.requests import Answer, Excerpt, Question, Request, Task
from meetsum.writing.wording import content

if TYPE_CHECKING:
    from meetsum.engines.seq2seq import Seq2Seq

_TASKS: dict[Task, str] = {
    "decision": "Write the decision made in the marked turn:",
    "action": "Write the task assigned in the marked turn, with owner and deadline:",
    "problem": "Write the problem raised in the marked turn:",
    "next": "Write when the next meeting is:",
    "point": "Write the key fact in the marked turn:",
    "topic": "Write a title and summary of this discussion:",
}
_RELATIONS = {
    "supports": "Does the dialogue entail this statement?",
    "overturns": "Does the marked turn cancel or change this earlier plan?",
}


class TunedWriter:
    multilingual = False
    reads_passages = False
    is_tuned = True

    def __init__(self, models: Path | None) -> None:
        self._models = models

    @cached_property
    def _model(self) -> "Seq2Seq":
        from meetsum.engines.seq2seq import Seq2Seq

        return loaded(Seq2Seq, self._models)

    def write(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        prompts, barred = [prompt_for(request) for request in requests], [self._barred(request) for request in requests]
        written = self._model.write(prompts, NOTHING, advance, barred) if requests else []
        return [
            Answer(parse(request.task, _respelt(text, request.excerpt)), confidence, certainty)
            for request, (text, confidence, certainty) in zip(requests, written, strict=True)
        ]

    def _barred(self, request: Request) -> list[int]:
        """List the whole words of the model's vocabulary that the check would refuse."""
        if not request.is_strict:
            return []
        spoken = " ".join(said.text for said in request.excerpt)
        allowed, pieces = content(spoken) | MINUTES_WORDS, set(self._model.tokens(plain(spoken)))
        return [token for token, stems in self._word_stems.items() if stems - allowed and token not in pieces]

    @cached_property
    def _word_stems(self) -> dict[int, set[str]]:
        return {token: content(word) for word, token in self._model.words().items() if len(word) > 2}

    def judge(self, questions: Sequence[Question]) -> list[float]:
        return self._model.yes_or_no([prompt_for(question) for question in questions]) if questions else []

    def translate(self, lines: Sequence[str], language: str) -> list[str]:
        raise NotImplementedError("our own writers write English alone")


def prompt_for(asked: Request | Question) -> list[tuple[str, float]]:
    turns = [
        (f"{'** ' * said.marked}{said.speaker}: {plain(said.text)}{' **' * said.marked}", said.bias)
        for said in asked.excerpt
    ]
    if isinstance(asked, Request):
        return [(_TASKS[asked.task], 0.0), *turns]
    return [(f'{_RELATIONS[asked.relation]} "{plain(asked.line)}"', 0.0), *turns]


def plain(text: str) -> str:
    """Drop the marks that prompts and answers use, and accents, most of which the model cannot spell."""
    letters = unicodedata.normalize("NFKD", without_marks(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _respelt(text: str, excerpt: Excerpt) -> str:
    """Give words back the accents that they were said with."""
    said = {word for turn in excerpt for word in re.findall(r"\w+", turn.text)}
    accented = {plain(word): word for word in sorted(said) if plain(word) not in said}
    return re.sub(r"\w+", lambda match: accented.get(match[0], match[0]), text)
