"""Lay a batch of prompts out in a transformers model."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import AttentionInterface, DynamicCache

from meetsum.engines.attention import attend

Row = list[tuple[int, float]]  # tokens, each with the bias of the attention to it
_CHUNK_TOKENS = {"cpu": 192, "cuda": 2048}  # read at a time


class Tree:
    """All prompts as one sequence, in which a beginning that several share is read and kept once.

    Each token sees only those of its own prompts.
    """

    def __init__(self, model: Any, rows: Sequence[Row]) -> None:
        self._model = model
        if model.config._attn_implementation == "sdpa":  # under a mask, it copies the keys for each head
            AttentionInterface.register("meetsum", _attention)
            model.set_attn_implementation("meetsum")
        config = model.config.get_text_config()
        self._window = getattr(config, "sliding_window", None)
        self._layers = _layer_types(model)
        self._cache = DynamicCache()  # made without the config, it drops no old token
        nodes: dict[tuple[int, int, float], tuple[int, int, int]] = {}  # by parent: the place, position and a row
        self._paths: list[list[int]] = []
        for number, row in enumerate(rows):
            path = [-1]
            for position, token in enumerate(row):
                path.append(nodes.setdefault((path[-1], *token), (len(nodes), position, number))[0])
            self._paths.append(path[1:])
        _, self._tokens, self._bias = (torch.tensor(part, device=model.device) for part in zip(*nodes, strict=True))
        _, self._positions, self._first_rows = torch.tensor(list(nodes.values()), device=model.device).T
        self._sees = torch.zeros((len(rows), len(nodes)), dtype=torch.bool, device=model.device)
        for sees, path in zip(self._sees, self._paths, strict=True):
            sees[path] = True

    @staticmethod
    def added(row: Row, before: Row) -> int:
        """Count the tokens that a row adds to a batch."""
        shared = (at for at, (one, other) in enumerate(zip(row, before, strict=False)) if one != other)
        return len(row) - next(shared, min(len(row), len(before)))

    def read(self, last: int) -> Any:
        """Return the scores that follow each of the prompts' `last` tokens."""
        ends = torch.tensor([path[-last:] for path in self._paths], device=self._tokens.device)
        wanted, places = ends.unique(return_inverse=True)
        scores = []
        for new in torch.arange(len(self._tokens), device=ends.device).split(_CHUNK_TOKENS[ends.device.type]):
            sees = self._sees[self._first_rows[new], : int(new[-1]) + 1]
            scores.append(self._forward(self._tokens[new], sees, torch.isin(new, wanted).nonzero()[:, 0]))
        return torch.cat(scores)[places]

    def next_scores(self, tokens: Any) -> Any:
        self._positions = torch.cat([self._positions, self._sees.sum(dim=1)])
        self._bias = torch.nn.functional.pad(self._bias, (0, len(tokens)))
        self._sees = torch.cat([self._sees, torch.eye(len(tokens), dtype=torch.bool, device=tokens.device)], dim=1)
        return self._forward(tokens, self._sees, torch.arange(len(tokens), device=tokens.device))

    def keep(self, rows: Any) -> None:
        self._sees = self._sees[rows]

    def _forward(self, tokens: Any, sees: Any, scored: Any) -> Any:
        positions = self._positions[: sees.shape[1]]
        ago = positions[-len(tokens) :, None] - positions

        def mask(window: int | None) -> Any:
            """With four dimensions, it is added to the attention scores as it is, so it must also hide the future."""
            seen = sees & (ago >= 0) & (ago < (window or len(positions)))
            return torch.where(seen, self._bias[: len(positions)], -torch.inf).to(self._model.dtype)[None, None]

        masks = mask(None if self._layers else self._window)
        if "sliding_attention" in self._layers:
            masks = {"full_attention": masks, "sliding_attention": mask(self._window)}
        output = self._model(
            input_ids=tokens[None],
            attention_mask=masks,
            position_ids=positions[None, -len(tokens) :],
            cache=self._cache,
            use_cache=True,
            logits_to_keep=scored,
        )
        return output.logits[0].float()


class Padded:
    """Prompts side by side, padded on the left. This is for recurrent layers, which can take no mask and no bias."""

    def __init__(self, model: Any, rows: Sequence[Row]) -> None:
        width = max(map(len, rows))
        padded = [[(0, 0)] * (width - len(row)) + [(token, 1) for token, _ in row] for row in rows]
        self._tokens, self._seen = torch.tensor(padded, device=model.device).unbind(dim=-1)
        self._model = model
        self._cache: Any = None

    @staticmethod
    def added(row: Row, before: Row) -> int:
        return max(len(row), len(before))

    def read(self, last: int) -> Any:
        return self._forward(self._tokens, last)

    def next_scores(self, tokens: Any) -> Any:
        self._seen = torch.nn.functional.pad(self._seen, (0, 1), value=1)
        return self._forward(tokens[:, None], 1)[:, -1]

    def keep(self, rows: Any) -> None:
        self._seen = self._seen[rows]
        self._cache.reorder_cache(rows)

    def _forward(self, tokens: Any, last: int) -> Any:
        looks_back = _layer_types(self._model) != {"linear_attention"}  # if not, the mask is for the new tokens alone
        output = self._model(
            input_ids=tokens,
            attention_mask=self._seen if looks_back else self._seen[:, -tokens.shape[1] :],
            position_ids=(self._seen.cumsum(dim=1) - 1).clamp(min=0)[:, -tokens.shape[1] :],
            cache=self._cache,
            use_cache=True,
            logits_to_keep=last,
        )
        self._cache = output.cache
        return output.logits[:, -last:].float()


def batches(model: Any, rows: Sequence[Row], room: float, spare: int) -> Iterator[tuple[list[int], Tree | Padded]]:
    """Put rows that begin alike together, up to about `room` tokens, with `spare` more for each row's answer."""
    layout = Tree if _layer_types(model) <= {"full_attention", "sliding_attention"} else Padded
    groups: list[list[int]] = []
    size, before = torch.inf, Row()
    for index in sorted(range(len(rows)), key=rows.__getitem__):
        size += layout.added(rows[index], before) + spare
        if size > room:
            groups.append([])
            size = len(rows[index]) + spare
        groups[-1].append(index)
        before = rows[index]
    return ((group, layout(model, [rows[index] for index in group])) for group in groups)


def _attention(_: Any, queries: Any, keys: Any, values: Any, attention_mask: Any, **options: Any) -> tuple[Any, None]:
    """`attend`, as transformers calls it."""
    queries = queries[0].transpose(0, 1)
    attended = attend(queries, (keys[0], values[0]), attention_mask[0, 0], options.get("scaling"))
    return attended.view(1, *queries.shape[:2], -1), None


def _layer_types(model: Any) -> set[str]:
    return set(getattr(model.config.get_text_config(), "layer_types", None) or ())
