"""Linear layers in 8-bit integers, where the processor multiplies those fastest.

They take half the time of bfloat16, and under half that of float32 with AVX2 alone. Each output has its own scale for
the weights, and each token its own for the inputs, so that one outlier costs no other token its precision. A few
channels of a transformer are far larger than the rest, so both sides are first rotated by a Hadamard matrix, which
spreads them and leaves the product as it is (Ashkboos et al. 2024). Without it, the worst layers are 10% off.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from scipy.linalg import hadamard

from meetsum.engines.device import float_type, is_x86, torch_device

_ZERO = 128  # oneDNN takes unsigned inputs
_LARGEST = 126  # rounding in bfloat16 may pass it by one
_BLOCK = 64  # channels that are rotated together
_ROWS = 1024  # that are rounded at a time, and so stay in the processor's cache
_WIDE = 1024


def has_integers() -> bool:
    return torch_device() == "cpu" and is_x86() and torch.backends.mkldnn.is_available()


def linear(weight: Any, bias: Any = None) -> Any:
    """Return this machine's fastest layer. It answers in the type that it is given."""
    return stacked([weight], bias)


def stacked(weights: Sequence[Any], bias: Any = None) -> Any:
    """Return one such layer with the outputs of several. Integers are made without joining the weights first."""
    if has_integers() and not weights[0].shape[1] % _BLOCK:
        return _Integers(weights, bias, _adds_pairs())
    return _Floats(torch.cat(list(weights)) if weights[1:] else weights[0], bias)


class _Floats(torch.nn.Module):
    """A wide model's weights stay in 16 bits, at half the memory, and are widened only while they are used."""

    weight = None  # T5 asks

    def __init__(self, weight: Any, bias: Any) -> None:
        super().__init__()
        is_half = weight.dtype == torch.float16 and torch_device() == "cuda"  # every GPU has that
        self._kind = torch.float16 if is_half else float_type()
        is_narrow = min(weight.shape) < _WIDE or self._kind != torch.float32 or torch_device() == "cuda"
        halved = torch.float16 if weight.dtype == torch.float16 else torch.bfloat16
        self._weight = weight.to(torch_device(), self._kind if is_narrow else halved, copy=True)
        self._bias = None if bias is None else bias.to(torch_device(), self._kind, copy=True)

    def forward(self, x: Any) -> Any:
        return torch.nn.functional.linear(x.to(self._kind), self._weight.to(self._kind), self._bias).to(x)


class _Integers(torch.nn.Module):
    weight = None  # T5 asks

    def __init__(self, weights: Sequence[Any], bias: Any, in_pairs: bool) -> None:
        super().__init__()
        parts = [_rounded(rows.to(float_type()), in_pairs) for weight in weights for rows in weight.split(_ROWS)]
        integers, steps = map(torch.cat, zip(*parts, strict=True))
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._steps = steps.float().flatten()
        self._zeros = torch.zeros(len(integers), dtype=torch.int64)
        self._biases = (
            {} if bias is None else {kind: bias.to(kind, copy=True) for kind in (torch.float32, float_type())}
        )

    def forward(self, x: Any) -> Any:
        integers, step = _rounded(x)
        integers = integers.view(torch.uint8).bitwise_xor_(_ZERO)
        y = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _ZERO, self._packed, self._steps, self._zeros, None, 1.0, 0, x.dtype, "none", [], ""
        )
        return torch.addcmul(self._biases[x.dtype], y, step, out=y) if self._biases else y.mul_(step)


def _rounded(rows: Any, in_pairs: bool = False) -> tuple[Any, Any]:
    """Return the rotated rows as integers, and each one's step. If `in_pairs`, the sum of two neighbours fits too."""
    rotated = (rows.reshape(-1, _BLOCK) @ _rotation(rows.dtype)).view(rows.shape)
    peak = rotated.abs().amax(dim=-1, keepdim=True)
    if in_pairs:
        peak = peak.maximum((rotated[:, ::2] + rotated[:, 1::2]).abs_().amax(dim=-1, keepdim=True))
    step = peak.clamp_(min=1e-12).div_(_LARGEST)
    return rotated.div_(step).round_().char(), step


@cache
def _rotation(kind: Any) -> Any:
    return torch.from_numpy(hadamard(_BLOCK) / _BLOCK**0.5).to(kind)


@cache
def _adds_pairs() -> bool:
    """Without VNNI, the products of two neighbouring channels are added in 16 bits, which can overflow."""
    peaks = torch.eye(1, _BLOCK).repeat(_BLOCK, 1)  # rotates to the largest value in every channel
    return not torch.allclose(_Integers([peaks], None, False)(peaks), peaks @ peaks.T, rtol=0.02)
