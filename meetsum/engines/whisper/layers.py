"""What Whisper's encoder and decoder are both made of."""

from typing import Any

from torch.nn import functional

from meetsum.engines.device import torch_device
from meetsum.engines.linear import linear
from meetsum.engines.whisper.checkpoint import Checkpoint

HEAD_SIZE = 64  # in every size of Whisper


class Norm:
    def __init__(self, checkpoint: Checkpoint, name: str, kind: Any) -> None:
        self._gain, self._bias = (one.to(torch_device(), kind) for one in checkpoint.part(f"{name}/layer_norm"))

    def __call__(self, x: Any) -> Any:
        return functional.layer_norm(x.to(self._gain), x.shape[-1:], self._gain, self._bias)


class Block:
    """A norm, and the linear layers that follow it."""

    def __init__(self, checkpoint: Checkpoint, name: str, kind: Any, count: int = 2) -> None:
        self.norm = Norm(checkpoint, name, kind)
        self.linears = [linear(*checkpoint.part(f"{name}/linear_{number}")).forward for number in range(count)]


def feed_forward(x: Any, block: Block) -> Any:
    widen, narrow = block.linears
    return narrow(functional.gelu(widen(block.norm(x))))
