"""Whisper's encoder in bfloat16, which CTranslate2 has only for GPUs.

It is spelt out here because importing transformers' Whisper takes longer than encoding five minutes of speech.
"""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional

HEAD_SIZE = 64  # in every size of Whisper


class Encoder:
    def __init__(self, weights: Path) -> None:
        self._weights = load_file(weights)
        self._layers = sum(name.endswith("fc1.weight") for name in self._weights)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            x = torch.from_numpy(features).bfloat16()
            for name, stride in (("conv1", 1), ("conv2", 2)):
                x = functional.gelu(functional.conv1d(x, *self._pair(name), stride=stride, padding=1))
            x = x.transpose(1, 2).contiguous().float() + self._weights["embed_positions.weight"]
            for layer in (f"layers.{number}" for number in range(self._layers)):
                x += self._attend(self._norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn")
                wide = self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
                x += self._linear(functional.gelu(wide), f"{layer}.fc2")
            return self._norm(x, "layer_norm").float().numpy()

    def _attend(self, x: torch.Tensor, name: str) -> torch.Tensor:
        queries, keys, values = (self._linear(x[0], f"{name}.{part}_proj").split(HEAD_SIZE, dim=1) for part in "qkv")
        # Head by head it is nearly three times as fast as torch's fused attention on a Zen 5.
        mixed = [
            ((query * HEAD_SIZE**-0.5) @ key.contiguous().T).softmax(dim=-1) @ value.contiguous()
            for query, key, value in zip(queries, keys, values, strict=True)
        ]
        return self._linear(torch.cat(mixed, dim=1)[None], f"{name}.out_proj")

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x.bfloat16(), x.shape[-1:], *self._pair(name))

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, *self._pair(name))

    def _pair(self, name: str) -> tuple[torch.Tensor, torch.Tensor | None]:
        return self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")
