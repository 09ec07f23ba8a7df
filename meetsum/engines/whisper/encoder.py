"""From 30 seconds of sound to the 1,500 states that the decoder attends to."""

from typing import Any

import torch
from torch.nn import functional

from meetsum.engines.device import float_type, torch_device
from meetsum.engines.spectra import mel_power
from meetsum.engines.whisper import WINDOW_S
from meetsum.engines.whisper.checkpoint import Checkpoint
from meetsum.engines.whisper.layers import HEAD_SIZE, Block, Norm, feed_forward
from meetsum.meeting import SAMPLE_RATE


class Encoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        device, kind = torch_device(), float_type()
        self._convolutions = [[one.to(device, kind) for one in checkpoint.part(f"encoder/conv{n}")] for n in (1, 2)]
        self._positions = checkpoint.part("encoder/position_encodings")[0].to(device, torch.float32)
        self._bands = self._convolutions[0][0].shape[1]
        self._layers = [
            [Block(checkpoint, f"encoder/layer_{number}/{name}", kind) for name in ("self_attention", "ffn")]
            for number in range(checkpoint.layers["encoder"])
        ]
        self._norm = Norm(checkpoint, "encoder", kind)

    def __call__(self, samples: Any) -> Any:
        x = self._log_mel(samples)[None].to(self._convolutions[0][0])
        for stride, (weight, bias) in enumerate(self._convolutions, 1):
            x = functional.gelu(functional.conv1d(x, weight, bias, stride=stride, padding=1))
        x = x[0].T.contiguous().float() + self._positions
        for attention, mixing in self._layers:
            project, merge = attention.linears
            x += merge(_attend(project(attention.norm(x))))
            x += feed_forward(x, mixing)
        return self._norm(x)

    def _log_mel(self, samples: Any) -> Any:
        padded = functional.pad(samples, (0, int(WINDOW_S * SAMPLE_RATE) - len(samples)))
        bels = mel_power(padded, self._bands)[:, :-1].clamp(min=1e-10).log10()
        return (bels.clamp(min=bels.max() - 8) + 4) / 4


def _attend(projected: Any) -> Any:
    queries, keys, values = projected.view(len(projected), 3, -1, HEAD_SIZE).permute(1, 2, 0, 3).contiguous()
    if projected.is_cpu and projected.dtype == torch.bfloat16:  # head by head is twice as fast as the fused kernel
        queries *= HEAD_SIZE**-0.5
        heads = [(q @ k.T).softmax(dim=-1) @ v for q, k, v in zip(queries, keys, values, strict=True)]
    else:
        heads = list(functional.scaled_dot_product_attention(queries[None], keys[None], values[None])[0])
    return torch.cat(heads, dim=1)
