"""Rebuild the reading writer's weights: python -m training.reader [PASSAGES]

It learns once from each of that many passages, or else from all.
"""

import random
import sys
from typing import Any

import torch

from meetsum.engines.causal import Memory, Token
from meetsum.engines.device import float_type, torch_device
from meetsum.engines.linear import linear
from meetsum.engines.reader import Asked, Reader
from meetsum.writing.answers import NOTHING
from meetsum.writing.reading import passage_for, wording_for
from meetsum.writing.requests import Question, Request
from training import lora
from training.lessons import Lesson, lessons

RATE = 5e-4
CHUNK_TOKENS = 320  # read at a time: more would leave the processor's cache
FIRST_LAYER = 12
RANKS = {"attend": 16, "mix": 16, "narrow": 8}
VERDICT_WEIGHT = 4.0  # of an answer's first token: none, yes, no, or a decision's status


class Frozen(torch.nn.Module):
    """A fast layer that gradients pass through, by a second such layer with the weights transposed."""

    def __init__(self, weights: list[Any]) -> None:
        super().__init__()
        weight = torch.cat(weights)
        self.shape = weight.shape
        self.there, self.back = linear(weight), linear(weight.T.contiguous())

    def forward(self, x: Any) -> Any:
        return _Through.apply(x, self)


class _Through(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Any, layer: Frozen) -> Any:
        context.layer = layer
        return layer.there(x)

    @staticmethod
    def backward(context: Any, *gradients: Any) -> Any:
        return context.layer.back(gradients[0].contiguous()), None


def new_adapter(reader: Reader) -> dict[str, Any]:
    tensors = {}
    for name, layer in reader.model.layers.items():
        number, part = name.split(".")
        if int(number) >= FIRST_LAYER and part in RANKS:
            outputs, inputs = layer.shape
            tensors[f"{name}.down"] = torch.randn(RANKS[part], inputs) / inputs**0.5
            tensors[f"{name}.up"] = torch.zeros(outputs, RANKS[part])
    return {name: tensor.to(torch_device(), float_type()).requires_grad_() for name, tensor in tensors.items()}


def _wording(asked: Request | Question) -> tuple[str, str]:
    """Claims only teach it to tell true lines from false ones; it is never asked about one later."""
    if isinstance(asked, Request):
        return wording_for(asked)
    return f'Claim: "{asked.line}"\n', "Does the passage bear it out (yes or no):"


def loss_of(lesson: Lesson, reader: Reader) -> torch.Tensor:
    page = reader.page(passage_for(lesson.excerpt), [Asked(*_wording(example.asked)) for example in lesson.examples])
    memory = Memory(len(page.shared))
    with torch.no_grad():
        for first in range(0, len(page.shared), CHUNK_TOKENS):
            reader.model.read([(memory, page.shared[first : first + CHUNK_TOKENS])])
    placed: list[Token] = []
    places: list[int] = []
    targets, weights = [], []
    for question, example in zip(page.questions, lesson.examples, strict=True):
        answer = reader.tokens(f" {example.answer}") + [reader.end] * (example.answer not in (NOTHING, "yes", "no"))
        placed += question + question[-1].followed_by(answer[:-1])
        places += range(len(placed) - len(answer), len(placed))
        targets += answer
        weights += [VERDICT_WEIGHT] + [1.0] * (len(answer) - 1)
    scores = reader.model.scores(reader.model.read([(memory, placed)])[places])
    return -(scores[range(len(targets)), targets] @ torch.tensor(weights, device=scores.device)) / 150


def main(count: int | None) -> None:
    torch.manual_seed(0)
    steps = [[lesson] for lesson in lessons(held_out=False, count=count)]
    random.Random(0).shuffle(steps)
    reader = Reader(None, trained=False, layer_of=Frozen)
    adapter = reader.model.adapter = new_adapter(reader)
    lora.train(list(adapter.values()), steps, len(steps), lambda lesson: loss_of(lesson, reader), RATE)
    lora.save_tensors(adapter, "reader")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else None)
