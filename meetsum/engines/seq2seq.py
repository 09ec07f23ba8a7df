"""The smaller writer's model: flan-t5 with our adapter, and a bias on its attention to each part of the prompt."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import exp
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import T5ForConditionalGeneration

from meetsum.engines.adapter import fold_in
from meetsum.engines.decoding import Prompt, Written, greedy
from meetsum.engines.device import float_type, quiet_transformers, torch_device
from meetsum.engines.store import fetch
from meetsum.engines.table import WRITER
from meetsum.progress import Advance

MAX_PROMPT_TOKENS = 512
MAX_ANSWER_TOKENS = 72
MIN_WILLING = 0.1  # below this, the rest of an answer is not worth writing
BATCH_TOKENS = 4000  # bounds the memory that attention keeps
_HIDDEN = -1e4


class Seq2Seq:
    def __init__(self, models: Path | None, trained: bool = True) -> None:
        quiet_transformers()
        folder = fetch(WRITER, models)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        self.model = T5ForConditionalGeneration.from_pretrained(folder, dtype=torch.bfloat16).requires_grad_(False)
        self._end = self.model.config.eos_token_id
        for module in self.model.modules():
            if hasattr(module, "act"):
                module.act = torch.nn.GELU("tanh")  # the same function, in one pass instead of eight
        if trained:
            fold_in(self.model, "writer")
        self.model.to(torch_device(), float_type())
        self.model.decoder.set_attn_implementation("eager")  # the fused kernel is slow for a single token

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def words(self) -> dict[str, int]:
        """Return the tokens that open a word."""
        return {piece[1:]: token for piece, token in self._tokenizer.get_vocab().items() if piece.startswith("▁")}

    def inputs(self, prompts: Sequence[Prompt]) -> tuple[Any, Any]:
        """Return padded token ids and their biases. Padding has a bias that hides it."""
        rows = [[(token, bias) for text, bias in prompt for token in self.tokens(text)] for prompt in prompts]
        rows = [[*row[: MAX_PROMPT_TOKENS - 1], (self._end, 0.0)] for row in rows]
        width = -(-max(map(len, rows)) // 8) * 8
        both = torch.tensor([row + [(0, _HIDDEN)] * (width - len(row)) for row in rows], device=self.model.device)
        return both[..., 0].long(), both[..., 1]

    @torch.inference_mode()
    def write(
        self, prompts: Sequence[Prompt], refusal: str, advance: Advance, barred: Sequence[Sequence[int]] = ()
    ) -> list[Written]:
        """Return each prompt's best answer other than the one-token `refusal`, without its `barred` tokens."""
        (refuse,) = self.tokens(refusal)
        answers: dict[int, Written] = {}
        for batch in self._batches(prompts):
            steps = self._read([prompts[index] for index in batch])
            scores = steps.first_scores()
            steps.barred = [barred[index] if barred else () for index in batch]
            willing = 1 - scores.softmax(dim=-1)[:, refuse]
            scores[:, refuse] = -torch.inf
            first = scores.argmax(dim=-1).masked_fill(willing < MIN_WILLING, self._end)
            written = self._tokenizer.decode_batch(greedy(steps, first, {self._end}, MAX_ANSWER_TOKENS))
            for row, index in enumerate(batch):
                answers[index] = Written(written[row], float(willing[row]), steps.certainty(row))
            advance(len(answers), len(prompts))
        return [answers[index] for index in range(len(prompts))]

    @torch.inference_mode()
    def yes_or_no(self, prompts: Sequence[Prompt]) -> list[float]:
        choices = self.tokens("yes no")
        answers: dict[int, float] = {}
        for batch in self._batches(prompts):
            scores = self._read([prompts[index] for index in batch]).first_scores()
            answers.update(zip(batch, scores[:, choices].softmax(dim=-1)[:, 0].tolist(), strict=True))
        return [answers[index] for index in range(len(prompts))]

    def _batches(self, prompts: Sequence[Prompt]) -> Iterator[list[int]]:
        sizes = [min(MAX_PROMPT_TOKENS, sum(len(self.tokens(text)) for text, _ in prompt)) for prompt in prompts]
        order = sorted(range(len(prompts)), key=lambda index: -sizes[index])
        while order:
            count = BATCH_TOKENS // max(80, sizes[order[0]])
            yield order[:count]
            order = order[count:]

    def _read(self, prompts: Sequence[Prompt]) -> "_Decoder":
        ids, bias = self.inputs(prompts)
        states = torch.zeros((*ids.shape, self.model.config.d_model), dtype=self.model.shared.weight.dtype)
        states = states.to(ids.device)
        # A few rows at a time stay in the processor's cache, and need less padding.
        for rows in torch.arange(len(ids)).split(4 if ids.device.type == "cpu" else len(ids)):
            width = -(-int((bias[rows] > _HIDDEN).sum(dim=1).max()) // 8) * 8
            seen = bias[rows, :width] > _HIDDEN
            states[rows, :width] = self.model.encoder(ids[rows, :width], attention_mask=seen).last_hidden_state
        return _Decoder(self.model, states, bias[:, None, None, :].to(states.dtype))


class _Decoder:
    def __init__(self, model: Any, states: Any, bias: Any) -> None:
        self._model, self._states, self._bias, self._cache = model, states, bias, None
        self._rows = list(range(len(states)))
        self.barred: Sequence[Sequence[int]] = ()  # for each row
        self._best: list[list[tuple[int, float]]] = [[] for _ in self._rows]  # each step's token and log probability

    def certainty(self, row: int) -> float:
        end = self._model.config.eos_token_id
        logs = [log for _, log in takewhile(lambda best: best[0] != end, self._best[row][1:])]
        return exp(sum(logs) / len(logs)) if logs else 0.0

    def first_scores(self) -> Any:
        return self.next_scores(torch.zeros(len(self._states), dtype=torch.long, device=self._states.device))

    def next_scores(self, tokens: Any) -> Any:
        output = self._model(
            encoder_outputs=(self._states,),
            attention_mask=self._bias,  # with four dimensions, it is added to the scores as it is
            decoder_input_ids=tokens[:, None],
            cache=self._cache,
            use_cache=True,
        )
        self._cache = output.cache
        scores = output.logits[:, -1].float()
        scores = scores.log_softmax(dim=-1)  # before any is barred, so that a forced word counts as uncertain
        for place, row in enumerate(self._rows):
            if self.barred and self.barred[row]:
                scores[place, self.barred[row]] = -torch.inf
        logs, best = scores.max(dim=-1)
        for row, token, log in zip(self._rows, best.tolist(), logs.tolist(), strict=True):
            self._best[row].append((token, log))
        return scores

    def keep(self, rows: Any) -> None:
        self._states, self._bias = self._states[rows], self._bias[rows]
        self._rows = [self._rows[row] for row in rows.tolist()]
        self._cache.batch_select_indices(rows)  # type: ignore[attr-defined]
