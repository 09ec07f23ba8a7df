"""The reading writer's model: SmolLM3 with our adapter. It reads a passage once, then answers questions about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import ceil, exp
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer

from meetsum.engines.adapter import WEIGHTS
from meetsum.engines.causal import Causal, Memory, Token
from meetsum.engines.decoding import Prompt, Written, greedy
from meetsum.engines.device import float_type, torch_device
from meetsum.engines.linear import linear
from meetsum.engines.store import fetch
from meetsum.engines.table import PASSAGE_WRITER

MAX_ANSWER_TOKENS = 90
MIN_WILLING = 0.25  # below this, the rest of an answer is not worth writing
CHUNK_TOKENS = 320  # read at a time: more would leave the processor's cache, and attend to more that is masked
_OPENING = "<|im_start|>system\nYou take the minutes of a meeting.<|im_end|>\n<|im_start|>user\n"
_HANDOVER = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"


@dataclass(eq=False)
class Page:
    """A passage that has been read."""

    length: int
    memory: Memory = field(default_factory=Memory)
    cues: dict[str, Token] = field(default_factory=dict)  # the last token of each that has been read
    questions: int = 0


class Asked(NamedTuple):
    page: Page
    cue: str  # what the question is about, which several may share
    question: str  # the words that the answer starts with


Placed = tuple[Page, Token]


class Reader:
    def __init__(self, models: Path | None, trained: bool = True, layer_of: Callable[[Any], Any] = linear) -> None:
        folder = fetch(PASSAGE_WRITER, models)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._opening, self._handover = self.tokens(_OPENING), self.tokens(_HANDOVER)
        self._tokenizer.encode_special_tokens = True  # from here on, "<|im_end|>" is only what someone said
        self.model = Causal(folder, layer_of)
        self.end: int = self.model.config["eos_token_id"]
        if trained:
            tensors = load_file(WEIGHTS / "reader.safetensors")
            self.model.adapter = {name: tensor.to(torch_device(), float_type()) for name, tensor in tensors.items()}

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    @torch.no_grad()
    def read(self, passage: Prompt) -> Page:
        row = [(token, 0.0) for token in self._opening]
        row += [(token, bias) for text, bias in passage for token in self.tokens(text)]
        row += [(token, 0.0) for token in self._handover]
        page = Page(len(row))
        self._in_chunks([(page, Token(token, at, bias=bias)) for at, (token, bias) in enumerate(row)], is_adapted=False)
        return page

    @torch.no_grad()
    def read_cues(self, asked: Sequence[Asked]) -> None:
        placed = []
        for page, cue, _ in asked:
            if cue not in page.cues:
                ids = enumerate(self.tokens(cue), page.length)
                placed += [(page, Token(token, at, len(page.cues))) for at, token in ids]
                page.cues[cue] = placed[-1][1]
        self._in_chunks(placed, is_adapted=False)

    def placed(self, asked: Asked, answer: Sequence[int] = ()) -> list[Placed]:
        """Put a question after its cue, which must have been read."""
        page, last = asked.page, asked.page.cues[asked.cue]
        page.questions += 1
        ids = enumerate([*self.tokens(asked.question), *answer], last.position + 1)
        return [(page, Token(token, at, last.cue, page.questions)) for at, token in ids]

    def states(self, placed: Sequence[Placed], is_adapted: bool = True) -> Any:
        """Tokens of one page must be neighbours."""
        rows = [(page.memory, [token for _, token in own]) for page, own in groupby(placed, lambda pair: pair[0])]
        return self.model.read(rows, is_adapted)

    @torch.no_grad()
    def write(self, asked: Sequence[Asked], refusal: str) -> list[Written]:
        """Return each question's best answer other than the one-token `refusal`."""
        (refuse,) = self.tokens(refusal)
        scores, ends = self._first_scores(asked)
        willing = 1 - scores[:, refuse].exp()
        scores[:, refuse] = -torch.inf
        steps = _Decoder(self, ends)
        first = scores.argmax(dim=-1).masked_fill(willing < MIN_WILLING, self.end)
        texts = self._tokenizer.decode_batch(greedy(steps, first, {self.end}, MAX_ANSWER_TOKENS, least_going=1))
        return [Written(text, float(willing[row]), steps.certainty(row)) for row, text in enumerate(texts)]

    def _first_scores(self, asked: Sequence[Asked]) -> tuple[Any, list[Placed]]:
        self.read_cues(asked)
        rows = [self.placed(one) for one in asked]
        states = torch.cat(self._in_chunks([pair for row in rows for pair in row], is_adapted=True))
        last = torch.tensor([len(row) for row in rows]).cumsum(0) - 1
        return self.model.scores(states[last]), [row[-1] for row in rows]

    def _in_chunks(self, placed: Sequence[Placed], is_adapted: bool) -> list[Any]:
        size = ceil(len(placed) / ceil(len(placed) / CHUNK_TOKENS)) if placed else 1
        return [self.states(placed[first : first + size], is_adapted) for first in range(0, len(placed), size)]


class _Decoder:
    def __init__(self, reader: Reader, ends: Sequence[Placed]) -> None:
        self._reader, self._ends = reader, dict(enumerate(ends))
        self._logs: list[list[float]] = [[] for _ in ends]

    def certainty(self, row: int) -> float:
        logs = self._logs[row]
        return exp(sum(logs) / len(logs)) if logs else 0.0

    def next_scores(self, tokens: Any) -> Any:
        self._ends = {
            row: (page, last._replace(id=token, position=last.position + 1))
            for (row, (page, last)), token in zip(self._ends.items(), tokens.tolist(), strict=True)
        }
        scores = self._reader.model.scores(self._reader.states(list(self._ends.values())))
        for row, log in zip(self._ends, scores.amax(dim=-1).tolist(), strict=True):
            self._logs[row].append(log)
        return scores

    def keep(self, rows: Any) -> None:
        ends = list(self._ends.items())
        self._ends = dict(ends[row] for row in rows.tolist())
