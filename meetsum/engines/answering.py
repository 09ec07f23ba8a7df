"""Answer the questions about many passages in one stream of steps.

A step that only continues answers spends its time on fetching the weights. So the answers ride along with the steps
that read the next passages (Agrawal et al. 2023), and each passage is forgotten once its own are written.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from math import exp
from typing import Any, NamedTuple

import torch

from meetsum.engines.causal import NONE, Causal, Memory, Token

STEP_TOKENS = 160  # with more, the answers fall so far behind that their passages fill the memory
KEPT_TOKENS = 6500  # beyond these, no further passage is begun
MAX_ANSWER_TOKENS, USUAL_ANSWER_TOKENS = 90, 20
MIN_WILLING = 0.25  # below this, the rest of an answer is not worth writing


class Page(NamedTuple):
    shared: list[Token]  # a passage and its cues
    questions: list[list[Token]]


@dataclass
class Reply:
    last: Token
    ids: list[int] = field(default_factory=list)
    willing: float = 0.0  # the probability of not refusing
    logs: list[float] = field(default_factory=list)  # of the probability of each token but the first
    is_done: bool = False

    @property
    def certainty(self) -> float:
        return exp(sum(self.logs) / len(self.logs)) if self.logs else 0.0

    def extend(self, scores: Any, refuse: int, end: int) -> None:
        if not self.ids:
            self.willing = 1 - exp(scores[refuse])
            scores[refuse] = -torch.inf
        log, token = (value.item() for value in scores.max(dim=0))
        self.logs += [log] * bool(self.ids)
        if token == end or self.willing < MIN_WILLING:
            self.is_done = True
        else:
            self.ids.append(token)
            (self.last,) = self.last.followed_by([token])
            self.is_done = len(self.ids) == MAX_ANSWER_TOKENS


class _OpenPage:
    def __init__(self, page: Page) -> None:
        self.unread = deque(chain(page.shared, *page.questions))
        self.memory = Memory(len(self.unread) + USUAL_ANSWER_TOKENS * len(page.questions))
        self.replies = [Reply(question[-1]) for question in page.questions]


@torch.no_grad()
def answers(model: Causal, pages: Iterable[Page], refuse: int, end: int) -> Iterator[tuple[int, list[Reply]]]:
    """Yield each page's place and replies as it is done. Each reply is greedy, but never starts with `refuse`."""
    waiting = enumerate(map(_OpenPage, pages))
    opened: dict[int, _OpenPage] = {}
    while rows := _next_step(opened, waiting):
        states = model.read([(page.memory, tokens) for page, tokens in rows.items()])
        asked = [(page.replies[one.question], one) for page, own in rows.items() for one in own if one.question != NONE]
        due = {at: reply for at, (reply, token) in enumerate(asked) if token == reply.last}
        for reply, scores in zip(due.values(), model.scores(states[list(due)]) if due else (), strict=True):
            reply.extend(scores, refuse, end)
        for place in [place for place, page in opened.items() if all(reply.is_done for reply in page.replies)]:
            yield place, opened.pop(place).replies


def _next_step(opened: dict[int, _OpenPage], waiting: Iterator[tuple[int, _OpenPage]]) -> dict[_OpenPage, list[Token]]:
    """Continue every answer, and fill the step with what is still to be read."""
    rows = {page: [one.last for one in page.replies if one.ids and not one.is_done] for page in opened.values()}
    for _ in range(STEP_TOKENS - sum(map(len, rows.values()))):
        page = next(reversed(rows), None)
        if not page or not page.unread:
            if sum(one.memory.size for one in rows) > KEPT_TOKENS or not (following := next(waiting, None)):
                break
            place, page = following
            opened[place], rows[page] = page, []
        rows[page].append(page.unread.popleft())
    return {page: tokens for page, tokens in rows.items() if tokens}
