"""One batched greedy loop, for recognition and every local writer. transformers' own takes no attention bias."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol

import torch

Prompt = Sequence[tuple[str, float]]  # parts, each with the bias of its tokens


class Written(NamedTuple):
    text: str
    willing: float  # the probability of not refusing
    certainty: float  # the geometric mean of its tokens' probabilities


class Steps(Protocol):
    """A model that has read a batch of prompts."""

    def next_scores(self, tokens: Any) -> Any:
        """Take each row's latest token, and return the (rows, vocabulary) scores of the one after it."""

    def keep(self, rows: Any) -> None:
        """Forget all other rows."""


def greedy(
    steps: Steps, first: Any, ends: Collection[int], max_tokens: int, least_going: float = 0.71
) -> list[list[int]]:
    """Continue each row from its `first` token. The results begin with it, and hold no end token.

    Dropping finished rows may copy a cache, so it waits until under `least_going` of the rows go on.
    """
    written: list[list[int]] = [[] for _ in first]
    rows, finished, tokens = list(range(len(first))), set(), first
    for length in range(1, max_tokens + 1):
        for row, token in zip(rows, tokens.tolist(), strict=True):
            if token in ends:
                finished.add(row)
            elif row not in finished:
                written[row].append(token)
        going = [place for place, row in enumerate(rows) if row not in finished]
        if not going or length == max_tokens:
            break
        if len(going) < least_going * len(rows):
            kept = torch.tensor(going, device=tokens.device)
            steps.keep(kept)
            rows, tokens = [rows[place] for place in going], tokens[kept]
        tokens = steps.next_scores(tokens).argmax(dim=-1)
    return written
