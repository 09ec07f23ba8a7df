"""The tagger: RoBERTa reads turns in their context and gives each a probability for every tag."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from meetsum.engines.adapter import fold_in
from meetsum.engines.device import float_type, quiet_transformers, torch_device
from meetsum.engines.store import fetch
from meetsum.engines.table import SPOTTER
from meetsum.progress import Advance

# support: needed to word an item. revision: reverses, corrects or withdraws one. recap: repeats one.
TAGS = ("decision", "action", "problem", "next", "point", "support", "revision", "recap", "topic")
LAYERS = 18  # of 24; those above serve to guess masked words, and tag no better
WINDOW_TOKENS = 400
TURN_TOKENS = 195  # two turns must fit a window
_BEFORE_TOKENS = 110
_AFTER_TOKENS = 40


class Spotter:
    def __init__(self, models: Path | None, trained: bool = True) -> None:
        import torch
        from tokenizers import Tokenizer
        from transformers import RobertaModel

        quiet_transformers()
        folder = fetch(SPOTTER, models)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # "</s>" in a transcript is text
        self.encoder = RobertaModel.from_pretrained(
            folder, add_pooling_layer=False, num_hidden_layers=LAYERS, dtype=torch.bfloat16, attn_implementation="eager"
        )
        self.encoder.requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.encoder.config.hidden_size, len(TAGS))
        if trained:
            self.head.load_state_dict(fold_in(self.encoder, "spotter"))
        self.encoder.to(torch_device(), float_type())
        self.head.to(torch_device())

    def tag(self, speakers: Sequence[object], texts: Sequence[str], advance: Advance) -> np.ndarray:
        """Return (turns, TAGS) probabilities."""
        import torch

        tokens = self.tokenize(texts)
        tags = np.zeros((len(tokens), len(TAGS)), np.float32)
        for seen, judged in _windows([len(turn) + 3 for turn in tokens]):
            with torch.inference_mode():
                scores = self.scores(speakers[seen], tokens[seen]).sigmoid().cpu().numpy()
            tags[judged] = scores[judged.start - seen.start : judged.stop - seen.start]
            advance(judged.stop, len(tokens))
        return tags

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        encoded = self._tokenizer.encode_batch([f" {text}" for text in texts], add_special_tokens=False)
        return [encoding.ids[:TURN_TOKENS] for encoding in encoded]

    def scores(self, speakers: Sequence[object], tokens: Sequence[list[int]]) -> Any:
        """Return the logits of one window's turns. Speakers are only numbers here, so names cannot sway it."""
        import torch

        config = self.encoder.config
        numbers = list(dict.fromkeys(speakers))
        labels = self.tokenize([f"{numbers.index(speaker) + 1}:" for speaker in speakers])
        turns = [[*label, *turn, config.eos_token_id] for label, turn in zip(labels, tokens, strict=True)]
        ids = [config.bos_token_id, *(token for turn in turns for token in turn)]
        # Few distinct lengths let the matrix kernels be reused.
        padded = torch.tensor([ids + [config.pad_token_id] * (-len(ids) % 32)], device=self.encoder.device)
        states = self.encoder(padded, attention_mask=padded != config.pad_token_id).last_hidden_state
        parts = states[0, 1 : len(ids)].float().split([len(turn) for turn in turns])
        return self.head(torch.stack([torch.cat([part.mean(dim=0), part[0]]) for part in parts]))


def _windows(lengths: list[int]) -> Iterator[tuple[slice, slice]]:
    """Yield the turns that a window sees and those that it judges, so that each is judged once, with context."""
    edges = np.concatenate([[0], np.cumsum(lengths)])
    done = 0
    while done < len(lengths):
        first = max(0, min(done - 1, int(np.searchsorted(edges, edges[done] - _BEFORE_TOKENS))))
        last = int(np.searchsorted(edges, edges[first] + WINDOW_TOKENS, "right")) - 1
        clear = last if last == len(lengths) else int(np.searchsorted(edges, edges[last] - _AFTER_TOKENS, "right")) - 1
        yield slice(first, last), slice(done, done := max(done + 1, clear))
