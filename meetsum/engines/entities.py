"""The name tagger: BERT says of each word whether it names a person, an organisation, a place or something else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from meetsum.engines.device import float_type, quiet_transformers, torch_device
from meetsum.engines.store import fetch
from meetsum.engines.table import NAMES
from meetsum.progress import Advance

_KINDS = ("PER", "ORG", "LOC", "MISC")
_JUDGED_TOKENS = 142
_CONTEXT_TOKENS = 24  # on each side
_BATCH = 8


@dataclass(frozen=True)
class Tag:
    """A word's place in its text, and the probability of each kind of name."""

    start: int
    end: int
    person: float
    organisation: float
    place: float
    other: float


class Entities:
    def __init__(self, models: Path | None) -> None:
        from tokenizers.implementations import BertWordPieceTokenizer
        from transformers import AutoModelForTokenClassification

        quiet_transformers()
        folder = fetch(NAMES, models)
        self._tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False, strip_accents=False)
        self._model = AutoModelForTokenClassification.from_pretrained(folder, dtype=float_type()).to(torch_device())
        labels = self._model.config.id2label
        self._kinds = np.array([[labels[at].endswith(kind) for kind in _KINDS] for at in range(len(labels))], "f4")

    def is_proper(self, word: str) -> bool:
        """Say whether the model knows this word only with a capital, as it does "Peter" and "Monday"."""
        known = self._tokenizer.token_to_id
        return known(word.capitalize()) is not None and known(word.lower()) is None

    def tag(self, texts: Sequence[str], advance: Advance) -> list[list[Tag]]:
        """Tag the words of each text. The texts are read as one, so that each has its neighbours for context."""
        full_stop = self._tokenizer.encode(".", add_special_tokens=False).ids
        stream: list[int] = []
        words: list[list[list[int]]] = []  # for each word: its first token's place in the stream, its start and end
        for text in texts:
            encoding = self._tokenizer.encode(text, add_special_tokens=False)
            places: dict[int | None, list[int]] = {}
            for at, (word, (start, end)) in enumerate(zip(encoding.word_ids, encoding.offsets, strict=True)):
                places.setdefault(word, [len(stream) + at, start, end])[2] = end
            words.append(list(places.values()))
            stream += encoding.ids + full_stop * text[-1:].isalnum()
        scores = self._scores(stream, advance)
        return [[Tag(start, end, *scores[at].tolist()) for at, start, end in line] for line in words]

    def _scores(self, stream: list[int], advance: Advance) -> np.ndarray:
        import torch

        opening, closing, padding = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]", "[PAD]"))
        scores = np.zeros((len(stream), len(_KINDS)), np.float32)
        for first in range(0, len(stream), _JUDGED_TOKENS * _BATCH):
            last = min(len(stream), first + _JUDGED_TOKENS * _BATCH)
            starts = range(first, last, _JUDGED_TOKENS)
            seen = [stream[max(0, at - _CONTEXT_TOKENS) : at + _JUDGED_TOKENS + _CONTEXT_TOKENS] for at in starts]
            width = max(map(len, seen))
            width += -(width + 2) % 32  # few distinct lengths let the matrix kernels be reused
            rows = [[opening, *window, closing, *[padding] * (width - len(window))] for window in seen]
            ids = torch.tensor(rows, device=self._model.device)
            with torch.inference_mode():
                labels = self._model(ids, attention_mask=ids != padding).logits.float().softmax(-1).cpu().numpy()
            for at, row in zip(starts, labels @ self._kinds, strict=True):
                judged = scores[at : at + _JUDGED_TOKENS]
                judged[:] = row[1 + min(at, _CONTEXT_TOKENS) :][: len(judged)]
            advance(last, len(stream))
        return scores
