"""A reader that marks the words of a text that answer a question, or finds that none do."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from meetsum.engines.device import float_type, quiet_transformers, torch_device
from meetsum.engines.store import fetch
from meetsum.engines.table import EXTRACTION

MAX_ANSWER_TOKENS = 30


class Extraction:
    def __init__(self, models: Path | None) -> None:
        self._models = models

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        from transformers import RobertaForQuestionAnswering, RobertaTokenizer

        quiet_transformers()
        folder = fetch(EXTRACTION, self._models)
        model = RobertaForQuestionAnswering.from_pretrained(folder, dtype=float_type())
        return RobertaTokenizer.from_pretrained(folder), model.to(torch_device())

    def mark(self, question: str, texts: Sequence[str]) -> list[tuple[float, int, int]]:
        """Return, for each text, the log odds that it holds an answer, and where the likeliest starts and ends."""
        import torch

        marks = []
        for text in texts:
            tokenizer, model = self._parts
            pair = tokenizer([question], [text], truncation=True, max_length=384, return_tensors="pt")
            with torch.inference_mode():
                found = model(pair["input_ids"].to(model.device))
            starts, ends = found.start_logits[0].float().cpu(), found.end_logits[0].float().cpu()
            in_text = torch.tensor([part == 1 for part in pair.sequence_ids()])
            allowed = (in_text[:, None] & in_text).triu().tril(MAX_ANSWER_TOKENS)
            odds = (starts[:, None] + ends - starts[0] - ends[0]).masked_fill(~allowed, -torch.inf)
            first, last = divmod(int(odds.argmax()), len(ends))
            offsets = pair.encodings[0].offsets
            marks.append((float(odds.max()), offsets[first][0], offsets[last][1]))
        return marks
