"""The reading writer's model: SmolLM3 with our adapter, and how a passage and its questions are put to it."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from safetensors.torch import load_file
from tokenizers import Tokenizer

from meetsum.engines.adapter import WEIGHTS
from meetsum.engines.answering import Page, answers
from meetsum.engines.causal import Causal, Token
from meetsum.engines.decoding import Prompt, Written
from meetsum.engines.device import float_type, torch_device
from meetsum.engines.linear import stacked
from meetsum.engines.store import fetch
from meetsum.engines.table import PASSAGE_WRITER

_OPENING = "<|im_start|>system\nYou take the minutes of a meeting.<|im_end|>\n<|im_start|>user\n"
_HANDOVER = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n"


class Asked(NamedTuple):
    cue: str  # what the question is about, which several may share
    question: str  # the words that the answer starts with


class Reader:
    def __init__(self, models: Path | None, trained: bool = True, layer_of: Callable[[Any], Any] = stacked) -> None:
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

    def page(self, passage: Prompt, asked: Sequence[Asked]) -> Page:
        """Each cue follows the passage, and each question its cue, as if it were the only one."""
        row = [(token, 0.0) for token in self._opening]
        row += [(token, bias) for text, bias in passage for token in self.tokens(text)]
        row += [(token, 0.0) for token in self._handover]
        shared = [Token(token, at, bias=bias) for at, (token, bias) in enumerate(row)]
        ends: dict[str, Token] = {}
        for number, cue in enumerate(dict.fromkeys(one.cue for one in asked)):
            shared += [Token(token, at, number) for at, token in enumerate(self.tokens(cue), len(row))]
            ends[cue] = shared[-1]
        questions = [
            ends[cue]._replace(question=number).followed_by(self.tokens(question))
            for number, (cue, question) in enumerate(asked)
        ]
        return Page(shared, questions)

    def write(
        self, passages: Sequence[tuple[Prompt, Sequence[Asked]]], refusal: str
    ) -> Iterator[tuple[int, list[Written]]]:
        """Yield a passage's place as soon as it is done, with each best answer other than the one-token `refusal`."""
        (refuse,) = self.tokens(refusal)
        for place, own in answers(self.model, (self.page(*one) for one in passages), refuse, self.end):
            yield place, [Written(self._tokenizer.decode(one.ids), one.willing, one.certainty) for one in own]
