"""SmolLM3's layers, laid out so that a passage is read once however many questions are then asked about it.

A passage, its cues and their questions share one row of keys and values. A question sees only itself, its cue and the
passage. The adapter acts on questions and answers alone (Greenewald et al. 2025), so the rest is read by the public
model, and training need not go back through it.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from torch.nn.functional import pad, rms_norm, silu

from meetsum.engines.attention import attend
from meetsum.engines.device import float_type, torch_device
from meetsum.engines.linear import stacked

NONE = -1
_SPARE_TOKENS = 64
# Each of our layers, with the checkpoint's layers that it joins: one product is faster than several.
PARTS = {
    "attend": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "mix": ("self_attn.o_proj",),
    "widen": ("mlp.gate_proj", "mlp.up_proj"),
    "narrow": ("mlp.down_proj",),
}


class Token(NamedTuple):
    id: int
    position: int
    cue: int = NONE
    question: int = NONE
    bias: float = 0.0  # added to the scores with which questions and answers attend to this token

    def followed_by(self, ids: Sequence[int]) -> list["Token"]:
        return [Token(token, at, self.cue, self.question) for at, token in enumerate(ids, self.position + 1)]


class Memory:
    """The keys and values of one passage and of all that is asked about it."""

    def __init__(self, expected: int = 0) -> None:
        self.size = expected + _SPARE_TOKENS
        # (layers, keys and values, heads, tokens, width). As one block, it goes back to the system when freed.
        self._kept: Any = None
        self._tokens = torch.empty((0, len(Token._fields)))

    def admit(self, tokens: Sequence[Token]) -> Any:
        """Return what is added to the attention scores of these new tokens."""
        self._tokens = torch.cat([self._tokens, torch.tensor(tokens)])
        if len(self._tokens) > self.size:
            self.size = len(self._tokens) + _SPARE_TOKENS
        _, position, cue, question, bias = self._tokens.T
        new = slice(-len(tokens), None)
        seen = position <= position[new, None]
        for branch in (cue, question):
            seen &= (branch == NONE) | (branch == branch[new, None])
        return torch.where(seen, bias * (question[new, None] != NONE), -torch.inf).to(torch_device(), float_type())

    def extended(self, layer: int, layers: int, new: Any) -> Any:
        end = len(self._tokens)
        start = end - new.shape[2]
        if new.requires_grad:
            return torch.cat([self._kept[layer, :, :, :start], new], dim=2)
        if self._kept is None:
            self._kept = new.new_empty((layers, *new.shape[:2], self.size, new.shape[3]))
        elif self._kept.shape[3] < end:
            self._kept = pad(self._kept, (0, 0, 0, self.size - self._kept.shape[3]))
        self._kept[layer, :, :, start:end] = new
        return self._kept[layer, :, :, :end]


class Causal:
    def __init__(self, folder: Path, layer_of: Callable[[Any], Any] = stacked) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self.adapter: dict[str, Any] = {}
        files = json.loads((folder / "model.safetensors.index.json").read_bytes())["weight_map"]

        def weight(name: str) -> Any:
            # Opened anew each time, or the whole mapped file would stay in memory.
            with safe_open(folder / files[f"model.{name}.weight"], "pt") as file:
                return file.get_tensor(f"model.{name}.weight")

        def norm(name: str) -> Any:
            return weight(name).to(torch_device(), float_type(), copy=True)

        layers = range(self.config["num_hidden_layers"])
        self._head = layer_of([weight("embed_tokens")])
        self._embeddings = partial(weight, "embed_tokens")
        self._last_norm = norm("norm")
        self._norms = [[norm(f"layers.{n}.{name}_layernorm") for name in ("input", "post_attention")] for n in layers]
        self.layers = {
            f"{n}.{part}": layer_of([weight(f"layers.{n}.{name}") for name in names])
            for n in layers
            for part, names in PARTS.items()
        }

    def read(self, rows: Sequence[tuple[Memory, Sequence[Token]]]) -> Any:
        """Add tokens to their passages' memories, and return the final states of those of questions and answers."""
        tokens = [token for _, own in rows for token in own]
        masks = [memory.admit(own) for memory, own in rows]
        asking = torch.tensor([token.question != NONE for token in tokens], device=torch_device())
        states = self._embeddings()[[token.id for token in tokens]].to(torch_device(), torch.float32)
        rotate = self._rotation(torch.tensor([token.position for token in tokens], device=states.device))
        sizes = [len(own) for _, own in rows]
        every, asked = _places(torch.ones_like(asking), sizes), _places(asking, sizes)
        heads, shared = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        for n, (first, second) in enumerate(self._norms):
            joined = self._apply(f"{n}.attend", self._normed(states, first), asking)
            matching, values = joined.view(len(tokens), heads + 2 * shared, -1).split([heads + shared, shared], dim=1)
            queries, keys = (rotate(matching) if self.config["no_rope_layers"][n] else matching).split(heads, dim=1)
            pairs = torch.stack([keys, values]).transpose(1, 2).split(sizes, dim=2)
            kept = [memory.extended(n, len(self._norms), pair) for (memory, _), pair in zip(rows, pairs, strict=True)]
            going, within = every if n + 1 < len(self._norms) else asked  # the others' last states are never used
            parts = zip(queries.split(sizes), kept, masks, within, strict=True)
            if attended := [attend(own[on], pair, mask[on]) for own, pair, mask, on in parts if len(on)]:
                mixed = states[going] + self._apply(f"{n}.mix", torch.cat(attended), asking[going])
                gate, wide = self._apply(f"{n}.widen", self._normed(mixed, second), asking[going]).chunk(2, dim=-1)
                narrowed = self._apply(f"{n}.narrow", silu(gate) * wide, asking[going])
                states = states.index_copy(0, going, mixed + narrowed)
        return states[asking]

    def scores(self, states: Any) -> Any:
        """Return the log probability of each next token."""
        return self._head(self._normed(states, self._last_norm)).float().log_softmax(dim=-1)

    def _apply(self, name: str, x: Any, asking: Any) -> Any:
        y = self.layers[name](x)
        if f"{name}.up" not in self.adapter:
            return y
        return y.addmm(x @ self.adapter[f"{name}.down"].T * asking[:, None], self.adapter[f"{name}.up"].T)

    def _normed(self, states: Any, weight: Any) -> Any:
        return rms_norm(states, weight.shape, eps=self.config["rms_norm_eps"]).to(weight) * weight

    def _rotation(self, positions: Any) -> Callable[[Any], Any]:
        half = self.config["hidden_size"] // self.config["num_attention_heads"] // 2
        rates = self.config["rope_theta"] ** -(torch.arange(half, device=positions.device) / half)
        angles = (positions[:, None] * rates)[:, None, :]
        cos, sin = torch.cat([angles.cos()] * 2, dim=-1), torch.cat([-angles.sin(), angles.sin()], dim=-1)
        return lambda x: (x * cos + x.roll(half, dims=-1) * sin).to(x)


def _places(chosen: Any, sizes: list[int]) -> tuple[Any, list[Any]]:
    """Return where the chosen tokens are among all, and in each row. Unlike a mask, these make no GPU wait."""
    return chosen.nonzero().flatten(), [own.nonzero().flatten() for own in chosen.split(sizes)]
