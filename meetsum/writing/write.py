"""Write: ask for a line for each candidate, check it, ask again if it fails, and quote as a last resort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from meetsum.progress import Advance, ignore
from meetsum.writing.check import as_quotation, grounded, title_alone
from meetsum.writing.lines import Line
from meetsum.writing.requests import Answer, Entry, Excerpt, Question, Request, Task, Writer

MIN_SCORE: dict[Task, float] = {
    "decision": 0.45, "action": 0.45, "problem": 0.55, "next": 0.45, "point": 0.0, "topic": 0.0,
}  # fmt: skip
QUOTE_SCORE = 0.75  # a quotation reads worse than a line, so it must be surer
# Entailment times the writer's certainty of its wording. An item that falls short can be quoted instead.
MIN_TRUST: dict[Task, float] = {
    "decision": 0.6, "action": 0.62, "problem": 0.52, "next": 0.4, "point": 0.65, "topic": 0.52,
}  # fmt: skip
QUOTABLE = ("decision", "action", "problem", "next")
RETRY_SHARE = 0.55  # of the usual excerpt: with less to read, a writer mixes up less


@dataclass(frozen=True)
class Candidate:
    task: Task
    likelihood: float  # by the spotter
    excerpt: Callable[[float], Excerpt]  # given its share of the usual size


def write(candidates: Sequence[Candidate], writer: Writer, advance: Advance) -> list[list[Line]]:
    """Return each candidate's lines."""
    requests = [Request(candidate.task, candidate.excerpt(1.0)) for candidate in candidates]
    answers = writer.write(requests, advance)
    scores = [(c.likelihood * answer.confidence) ** 0.5 for c, answer in zip(candidates, answers, strict=True)]
    live = [i for i, answer in enumerate(answers) if answer.entries and scores[i] >= MIN_SCORE[requests[i].task]]
    lines = _checked({i: (requests[i], answers[i]) for i in live}, scores, writer)

    failed = [i for i in live if not lines[i] and requests[i].task in QUOTABLE]
    again = {i: Request(requests[i].task, candidates[i].excerpt(RETRY_SHARE)) for i in failed}
    again = {i: request for i, request in again.items() if request != requests[i]}
    second = zip(again.values(), writer.write(list(again.values()), ignore), strict=True)
    lines |= _checked(dict(zip(again, second, strict=True)), scores, writer)

    for i in failed:
        if not lines[i] and scores[i] >= QUOTE_SCORE:
            lines[i] = list(filter(None, [as_quotation(requests[i], answers[i].entries[0], scores[i])]))
    for i in live:
        if not lines[i] and requests[i].task == "topic":  # a title may stand though its sentence does not
            lines[i] = list(filter(None, [title_alone(requests[i], answers[i].entries[0])]))
    return [lines.get(i, []) for i in range(len(candidates))]


def _checked(asked: dict[int, tuple[Request, Answer]], scores: list[float], writer: Writer) -> dict[int, list[Line]]:
    written = [
        (i, line, _question(request, entry, line))
        for i, (request, answer) in asked.items()
        for entry in answer.entries
        if answer.certainty >= MIN_TRUST[request.task] and (line := grounded(entry, request, scores[i]))
    ]
    lines: dict[int, list[Line]] = {i: [] for i in asked}
    for (i, line, _), entailed in zip(written, writer.judge([question for *_, question in written]), strict=True):
        if (trust := entailed * asked[i][1].certainty) >= MIN_TRUST[line.task]:
            lines[i].append(replace(line, score=line.score * trust**0.5))
    return lines


def _question(request: Request, entry: Entry, line: Line) -> Question:
    return Question("supports", tuple(said for said in request.excerpt if said.index in line.evidence), entry.text)
