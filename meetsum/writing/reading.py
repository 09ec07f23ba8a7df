"""The larger built-in writer, which reads each passage once, and the prompts that it was trained on."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from meetsum.engines.device import loaded, release_memory
from meetsum.progress import Advance, ignore
from meetsum.writing.answers import NOTHING, parse, without_marks
from meetsum.writing.requests import Answer, Excerpt, Question, Request, Task
from meetsum.writing.tuned import TunedWriter

Passage = tuple[tuple[str, float], ...]  # parts, each with the bias of its tokens

# It words more freely than the smaller writer, and so is less sure. These powers put its scores on that one's scale.
# They were fitted to model-judged lines from AMI dev.
WILLING = 0.5
CERTAIN: dict[Task, float] = {"decision": 0.25, "action": 0.28, "problem": 0.6, "point": 0.65, "topic": 0.72}
FEW_WORDS = 8  # so short a turn is quoted with the end of the one before, which tells it from others like it
LEAD_WORDS = 14
_BRIEF = "\nQuote a turn, and minute what it settles, assigns or raises, if anything. Name the subject in full."
_QUESTIONS: dict[Task, str] = {
    "decision": "Decision settled here:",
    "action": "Task assigned here:",
    "problem": "Problem raised here:",
    "next": "Next meeting:",
    "point": "Key point here:",
    "topic": "Title and summary:",
}


class ReadingWriter:
    multilingual = False
    reads_passages = True
    is_tuned = True

    def __init__(self, models: Path | None) -> None:
        self._models = models
        self._quick = TunedWriter(models)

    def write(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        """Short excerpts go to the smaller model, which was trained on such."""
        read = iter(self._read([request for request in requests if request.is_passage], advance))
        quick = iter(self._quick.write([request for request in requests if not request.is_passage], ignore))
        return [next(read if one.is_passage else quick) for one in requests]

    def judge(self, questions: Sequence[Question]) -> list[float]:
        """The reader's verdicts on its own lines are little better than chance; the smaller model's are not."""
        return self._quick.judge(questions)

    def translate(self, lines: Sequence[str], language: str) -> list[str]:
        return self._quick.translate(lines, language)

    def _read(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        if not requests:
            return []
        from meetsum.engines.reader import Asked, Reader

        about: dict[Passage, list[Request]] = defaultdict(list)
        for request in requests:
            about[passage_for(request.excerpt)].append(request)
        groups = list(about.values())
        asked = [(passage, [Asked(*wording_for(one)) for one in own]) for passage, own in about.items()]
        answers: dict[Request, Answer] = {}
        for done, (place, written) in enumerate(loaded(Reader, self._models).write(asked, f" {NOTHING}"), 1):
            answers |= {one: _answer(one.task, *its) for one, its in zip(groups[place], written, strict=True)}
            advance(done, len(groups))
        release_memory()
        return [answers[request] for request in requests]


def _answer(task: Task, text: str, willing: float, certainty: float) -> Answer:
    return Answer(parse(task, text), willing**WILLING, certainty ** CERTAIN[task])


def passage_for(excerpt: Excerpt) -> Passage:
    """Give each speech one line, however many turns it has. Which turn is marked is left to the cue."""
    parts = []
    for (speaker, aside), own in groupby(excerpt, lambda said: (said.speaker, said.aside)):
        turns = [(f" {_plain(said.text)}", said.bias) for said in own]
        parts += [(f"{'(' * aside}{speaker}:", 0.0), *turns[:-1], (f"{turns[-1][0]}{')' * aside}\n", turns[-1][1])]
    return (*parts, (_BRIEF, 0.0))


def wording_for(asked: Request) -> tuple[str, str]:
    """Return the cue and the question. All tasks for one turn share their cue."""
    cue = "The whole passage.\n" if asked.task == "topic" else _marked(asked.excerpt)
    return cue, _QUESTIONS[asked.task]


def _marked(excerpt: Excerpt) -> str:
    at, said = next((at, said) for at, said in enumerate(excerpt) if said.marked)
    is_led = at and len(said.text.split()) < FEW_WORDS
    lead = f'After "{_plain(" ".join(excerpt[at - 1].text.split()[-LEAD_WORDS:]))}", ' if is_led else ""
    return f'{lead}{said.speaker} said: "{_plain(said.text)}"\n'


def _plain(text: str) -> str:
    """Speech must not close its quotation, or spell a control token."""
    return without_marks(text).replace('"', "'").replace("<", "< ")
