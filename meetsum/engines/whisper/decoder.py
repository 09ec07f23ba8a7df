"""Whisper's decoder, a token at a time for a batch of windows."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional

from meetsum.engines.device import torch_device
from meetsum.engines.linear import linear
from meetsum.engines.whisper.checkpoint import Checkpoint
from meetsum.engines.whisper.layers import HEAD_SIZE, Block, Norm, feed_forward

_BLOCKS = {"self_attention": 2, "attention": 3, "ffn": 2}  # with the number of their linear layers
STATES = 1500


class Decoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.embeddings = checkpoint.part("decoder/embeddings")[0].to(torch_device())
        self.positions = checkpoint.part("decoder/position_encodings")[0].to(torch_device(), torch.float32)
        self.layers = [
            [Block(checkpoint, f"decoder/layer_{n}/{name}", torch.float32, count) for name, count in _BLOCKS.items()]
            for n in range(checkpoint.layers["decoder"])
        ]
        self.norm = Norm(checkpoint, "decoder", torch.float32)
        self.scores = linear(checkpoint.part("decoder/projection")[0])
        self.heads = self.embeddings.shape[1] // HEAD_SIZE
        upper_half = [[n, head] for n in range(len(self.layers) // 2, len(self.layers)) for head in range(self.heads)]
        # A distilled model may list its teacher's.
        aligned = [pair for pair in checkpoint.alignment_heads if pair[0] < len(self.layers)] or upper_half
        self.aligned = [[head for layer, head in aligned if layer == n] for n in range(len(self.layers))]

    @property
    def window_bytes(self) -> int:
        return 4 * STATES * self.embeddings.shape[1] * len(self.layers)


class _Memory:
    """The keys and values of one attention layer, in float16.

    One query's attention is two weighted sums of rows. `embedding_bag` does those at the speed of memory, three times
    that of a matrix product, and passes over finished windows without a copy.
    """

    def __init__(self, windows: int, heads: int, length: int) -> None:
        self.keys = torch.zeros((windows, heads, HEAD_SIZE, length), dtype=torch.float16, device=torch_device())
        self.values = self.keys.new_empty((windows, heads, length, HEAD_SIZE))

    def store(self, windows: Any, start: int, pairs: Any) -> None:
        """Take (windows, tokens, 2, heads, HEAD_SIZE)."""
        end, pairs = start + pairs.shape[1], pairs.half()
        self.keys[windows, :, :, start:end] = pairs[:, :, 0].permute(0, 2, 3, 1)
        self.values[windows, :, start:end] = pairs[:, :, 1].transpose(1, 2)

    def attend(self, queries: Any, bags: "_Bags", seen: int, is_causal: bool = False) -> tuple[Any, Any]:
        """Take (windows, tokens, heads, HEAD_SIZE). Return the mix, and the weights of the last token."""
        windows, tokens, heads, _ = queries.shape
        queries = queries * HEAD_SIZE**-0.5
        if tokens == 1:
            scores = _weighted_sums(self.keys, bags.keys, queries)[:, :seen]
            weights = scores.softmax(dim=-1)
            mixed = _weighted_sums(self.values, bags.values[:, :seen], weights)
            return mixed.view(windows, 1, -1).float(), weights.view(windows, heads, seen)
        mixes = []
        for query, keys, values in zip(queries.transpose(1, 2), self.keys, self.values, strict=True):  # the prompt
            scores = query @ keys[..., :seen].float()
            if is_causal:
                scores += torch.full_like(scores[0], -torch.inf).triu(seen - tokens + 1)
            mixes.append(scores.softmax(dim=-1) @ values[:, :seen].float())
        return torch.stack(mixes).transpose(1, 2).flatten(2), None


class _Bags:
    """The rows of a `_Memory` that each head of these windows reads."""

    def __init__(self, windows: Any, heads: int, length: int) -> None:
        own = (windows[:, None] * heads + torch.arange(heads, device=windows.device)).view(-1, 1)
        self.keys, self.values = ((own * n + torch.arange(n, device=own.device)).int() for n in (HEAD_SIZE, length))


def _weighted_sums(table: Any, rows: Any, weights: Any) -> Any:
    weights = weights.half().view(rows.shape)
    return functional.embedding_bag(rows, table.flatten(0, 2), per_sample_weights=weights, mode="sum")


class Pass:
    """The decoding of one batch of windows, for up to `length` tokens."""

    def __init__(self, decoder: Decoder, encoded: Sequence[Any], length: int) -> None:
        self._decoder, self._length, self._done = decoder, length, 0
        self._written = [_Memory(len(encoded), decoder.heads, length) for _ in decoder.layers]
        self._heard = [_Memory(len(encoded), decoder.heads, STATES) for _ in decoder.layers]
        for memory, (_, attention, _) in zip(self._heard, decoder.layers, strict=True):
            for window, states in enumerate(encoded):
                pairs = attention.linears[1](states).view(1, STATES, 2, -1, HEAD_SIZE)
                memory.store(slice(window, window + 1), 0, pairs)
        self.windows = torch.arange(len(encoded), device=torch_device())
        self.keep(self.windows)

    def keep(self, rows: Any) -> None:
        self.windows = self.windows[rows]
        self._own, self._across = (_Bags(self.windows, self._decoder.heads, n) for n in (self._length, STATES))

    def read(self, tokens: Any) -> tuple[Any, Any]:
        """Take (windows, tokens), several only before any window is dropped.

        Return their states, and for a single token the attention of the heads that follow the sound.
        """
        decoder, start = self._decoder, self._done
        self._done += tokens.shape[1]
        x = decoder.embeddings[tokens].float() + decoder.positions[start : self._done]
        looks = []
        for (own, across, mixing), written, heard, aligned in zip(
            decoder.layers, self._written, self._heard, decoder.aligned, strict=True
        ):
            projected = own.linears[0](own.norm(x)).view(*tokens.shape, 3, -1, HEAD_SIZE)
            written.store(self.windows, start, projected[:, :, 1:])
            x += own.linears[1](written.attend(projected[:, :, 0], self._own, self._done, is_causal=True)[0])
            queries = across.linears[0](across.norm(x)).view(*tokens.shape, -1, HEAD_SIZE)
            mixed, weights = heard.attend(queries, self._across, STATES)
            x += across.linears[2](mixed)
            x += feed_forward(x, mixing)
            if aligned and weights is not None:
                looks.append(weights[:, aligned])
        return decoder.norm(x), torch.cat(looks, dim=1) if looks else None
