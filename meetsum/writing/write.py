"""Write: ask for a line for each candidate, check it, ask again if it fails, and quote as a last resort."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from meetsum.progress import Advance
from meetsum.writing.assignment import with_volunteer
from meetsum.writing.check import grounded, title_alone
from meetsum.writing.commitment import as_taken_on
from meetsum.writing.excerpts import around
from meetsum.writing.lines import Line
from meetsum.writing.quoting import as_quotation
from meetsum.writing.reasons import without_unsaid_reason
from meetsum.writing.requests import Answer, Entry, Excerpt, Question, Request, Task, Writer
from meetsum.writing.talk import Talk
from meetsum.writing.unreal import is_unreal

# A line's worth is how likely its turn is to hold an item, times the trust in its wording. The exponents and limits
# were fitted to model-judged lines from held-out meetings.
MIN_WORTH: dict[Task, float] = {
    "decision": 0.2, "action": 0.27, "problem": 0.2, "next": 0.12, "point": 0.33, "topic": 0.19,
}  # fmt: skip
RETRY_SCORE = 0.45
QUOTE_SCORE = 0.8  # a quotation reads worse than a line, so its turn must be surer
PLAINLY_DECIDED = 0.9  # a writer hesitates over "scrap that, it's the other one", which is often the main decision
ITEMS: tuple[Task, ...] = ("decision", "action", "problem", "next")
# Further tries, each with its share of the usual excerpt and whether it is strict. An item mostly lacks its subject;
# failing that, it mixes up its turns, as a topic does.
RETRIES: dict[Task, list[tuple[float, bool]]] = {
    **{task: [(1.7, False), (0.6, True)] for task in ITEMS},
    "topic": [(0.55, False)],
}


@dataclass(frozen=True)
class Candidate:
    task: Task
    likelihood: float  # by the spotter
    excerpt: Callable[[float], Excerpt]  # given its share of the usual size
    is_passage: bool = False


def candidate_at(talk: Talk, turn: int, task: Task) -> Candidate:
    return Candidate(task, float(talk.likelihood(task)[turn]), lambda share: around(talk, turn, task, share=share))


def write(
    candidates: Sequence[Candidate], talk: Talk, writer: Writer, advance: Advance, retries: bool = True
) -> list[list[Line]]:
    """Return each candidate's lines."""
    requests = [
        Request(candidate.task, candidate.excerpt(1.0), talk.in_english, is_passage=candidate.is_passage)
        for candidate in candidates
    ]
    answers = _answers(requests, writer, advance)
    scores = [_score(candidate, answer) for candidate, answer in zip(candidates, answers, strict=True)]
    live = [i for i, answer in enumerate(answers) if answer.entries and scores[i] >= MIN_WORTH[requests[i].task]]
    lines = _checked({i: (requests[i], answers[i]) for i in live}, scores, writer)

    failed = [i for i in live if len(lines[i]) < len(answers[i].entries) and scores[i] >= RETRY_SCORE]
    for attempt in range(max(map(len, RETRIES.values())) if retries else 0):
        again = {
            i: replace(requests[i], excerpt=candidates[i].excerpt(share), is_strict=is_strict)
            for i in failed
            for share, is_strict in RETRIES.get(requests[i].task, [])[attempt : attempt + 1]
            if not attempt or (not lines[i] and scores[i] >= QUOTE_SCORE)
        }
        # What a writer makes of less than its passage is worse than no line.
        again = {i: request for i, request in again.items() if request != requests[i] and not request.is_passage}
        second = zip(again.values(), _answers(list(again.values()), writer, lambda *_: advance(1, 1)), strict=True)
        for i, rewritten in _checked(dict(zip(again, second, strict=True)), scores, writer).items():
            lines[i] = max(lines[i], rewritten, key=len)

    for i in (i for i in live if not lines[i]):
        if requests[i].task == "topic" and i in failed:  # a title may stand though its sentence does not
            lines[i] = list(filter(None, [title_alone(requests[i], answers[i].entries[0])]))
        elif _may_be_quoted(candidates[i], scores[i]):
            lines[i] = list(filter(None, [as_quotation(requests[i], answers[i].entries[0], scores[i])]))
    return [lines.get(i, []) for i in range(len(candidates))]


def _may_be_quoted(candidate: Candidate, score: float) -> bool:
    """An item that needed its whole passage is not told by one turn."""
    is_plain = candidate.task == "decision" and candidate.likelihood >= PLAINLY_DECIDED
    return candidate.task in ITEMS and not candidate.is_passage and (score >= QUOTE_SCORE or is_plain)


def _answers(requests: Sequence[Request], writer: Writer, advance: Advance) -> list[Answer]:
    return [
        replace(answer, entries=tuple(filter(None, (_as_spoken(entry, request) for entry in answer.entries))))
        for request, answer in zip(requests, writer.write(requests, advance), strict=True)
    ]


def _as_spoken(entry: Entry, request: Request) -> Entry | None:
    """Leave out a task, an owner or a reason that the talk's own wording does not bear out."""
    if not request.in_english:
        return entry
    if request.is_passage:
        entry = replace(entry, text=without_unsaid_reason(entry.text, request.excerpt))
    if request.task != "action":
        return entry
    if is_unreal(entry.text, next(said.text for said in request.excerpt if said.marked)):
        return None
    return as_taken_on(with_volunteer(entry, request), request.excerpt) if request.is_passage else entry


def _score(candidate: Candidate, answer: Answer) -> float:
    return answer.confidence * (candidate.likelihood**0.7 if candidate.task in ITEMS else 1.0)


def _trust(entailed: float, answer: Answer) -> float:
    if answer.certainty is None:
        return entailed * (entailed >= 0.5)
    return entailed**0.75 * answer.certainty**3


def _cohesion(line: Line, request: Request) -> float:
    """A topic's sentence that is stitched from far-apart turns is seldom true, unless those between were read too."""
    is_stitched = line.task == "topic" and not request.is_passage
    return (max(line.evidence) - min(line.evidence) + 1) ** -0.2 if is_stitched else 1.0


def _checked(asked: dict[int, tuple[Request, Answer]], scores: list[float], writer: Writer) -> dict[int, list[Line]]:
    written = [
        (i, line, entry)
        for i, (request, answer) in asked.items()
        for entry in answer.entries
        if scores[i] * _trust(1, answer) >= MIN_WORTH[request.task] and (line := grounded(entry, request, scores[i]))
    ]
    verdicts = writer.judge([_question(asked[i][0], entry, line) for i, line, entry in written])
    lines: dict[int, list[Line]] = {i: [] for i in asked}
    for (i, line, _), entailed in zip(written, verdicts, strict=True):
        trust = _trust(entailed, asked[i][1])
        if (worth := line.score * trust * _cohesion(line, asked[i][0])) >= MIN_WORTH[line.task]:
            lines[i].append(replace(line, score=worth))
    return lines


def _question(request: Request, entry: Entry, line: Line) -> Question:
    return Question("supports", tuple(said for said in request.excerpt if said.index in line.evidence), entry.text)
