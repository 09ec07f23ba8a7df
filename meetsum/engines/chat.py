"""Any transformers chat model, with a bias on its attention to each line of the last message."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from meetsum.engines.decoding import greedy
from meetsum.engines.device import has_bfloat16, quiet_transformers, torch_device
from meetsum.errors import ModelError
from meetsum.progress import Advance, ignore

BATCH_TOKENS = 8000  # bounds the memory that attention keeps
MIN_YES = 0.1  # below this, the rest of an answer is not worth writing
Row = list[tuple[int, float]]  # tokens, each with its bias


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[dict[str, str]]
    biases: Sequence[tuple[str, float]] = ()  # parts of the last message, in order


class ChatModel:
    def __init__(self, folder: Path) -> None:
        quiet_transformers()
        self._name = folder.name
        unwidened = torch.float16 if torch_device() == "cuda" else torch.float32
        options = {"trust_remote_code": False, "local_files_only": True}
        with self._explained("cannot load it"):
            self.tokenizer = AutoTokenizer.from_pretrained(folder, **options)
            if not self.tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self.model = AutoModelForCausalLM.from_pretrained(
                folder, dtype=torch.bfloat16 if has_bfloat16() else unwidened, use_safetensors=True, **options
            ).to(torch_device())
        self.context: int = getattr(self.model.config.get_text_config(), "max_position_embeddings", 4096)
        ends = self.model.generation_config.eos_token_id
        self._ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])} - {None}
        self.system_role = self._keeps_system_message()

    def tokens(self, prompt: Prompt, opening: str) -> Row:
        text = self._rendered(prompt.messages, opening)
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        biases = [0.0] * len(text)
        start = len(text) - len(opening)
        for part, bias in reversed(prompt.biases):  # from the end, because an example may hold the same words
            start = text.rindex(part, 0, start)
            biases[start : start + len(part)] = [bias] * len(part)
        spans = zip(encoded.input_ids, encoded.offset_mapping, strict=True)
        return [(token, biases[max(0, end - 1)]) for token, (_, end) in spans]

    @torch.inference_mode()
    def answer(
        self, prompts: Sequence[Prompt], opening: str, max_tokens: int, advance: Advance = ignore
    ) -> list[tuple[str, float]]:
        """Continue an answer that starts with `opening`.

        If that holds a "yes", its probability against "no" comes with each answer; otherwise 1.
        """
        answers: dict[int, tuple[str, float]] = {}
        with self._explained("cannot write with it"):
            rows = [self.tokens(prompt, opening) for prompt in prompts]
            back, choices = self._fork(opening)
            for batch in _batches([len(row) + max_tokens for row in rows]):
                steps = _Decoder(self.model, [rows[index] for index in batch])
                scores = steps.read(back + 1)
                yes = scores[:, 0, choices].softmax(dim=-1)[:, 0]
                first = scores[:, -1].argmax(dim=-1).masked_fill(yes < MIN_YES, min(self._ends))
                written = greedy(steps, first, self._ends, max_tokens)
                for index, tokens, probability in zip(batch, written, yes.tolist(), strict=True):
                    answers[index] = opening + self.tokenizer.decode(tokens, skip_special_tokens=True), probability
                advance(len(answers), len(prompts))
        return [answers[index] for index in range(len(prompts))]

    def _fork(self, opening: str) -> tuple[int, list[int]]:
        """Return how many tokens from the end the "yes" starts, and the tokens that compete there."""
        if "yes" not in opening:
            return 0, [0]  # one without a rival is certain
        yes, no = self.tokenizer([opening, opening.replace("yes", "no", 1)], add_special_tokens=False).input_ids
        place = next(place for place in range(len(yes)) if yes[place] != no[place])
        return len(yes) - place, [yes[place], no[place]]

    def _rendered(self, messages: Sequence[dict[str, str]], opening: str) -> str:
        # An answer that has begun is past its thinking, even where the template has no switch for that.
        chat = [*messages, {"role": "assistant", "content": opening}]
        return self.tokenizer.apply_chat_template(
            chat, tokenize=False, continue_final_message=True, enable_thinking=False
        )

    def _keeps_system_message(self) -> bool:
        """Some templates refuse one, and others leave it out without a word."""
        chat = [{"role": "system", "content": "Take minutes."}, {"role": "user", "content": "Hello."}]
        try:
            return "Take minutes." in self._rendered(chat, "Ready")
        except (TemplateError, ValueError):
            return False

    @contextmanager
    def _explained(self, failure: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # transformers, torch, safetensors and jinja share no base class
            cause = next(iter(str(error).strip().splitlines()), type(error).__name__)[:200]
            raise ModelError(
                f"{self._name}: {failure} ({cause}). Give --writer a transformers chat model that fits in memory, "
                "with safetensors weights and no code of its own, or serve this one and pass --writer-url."
            ) from error


def _batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    order = sorted(range(len(sizes)), key=lambda index: -sizes[index])
    while order:
        count = max(1, BATCH_TOKENS // sizes[order[0]])
        yield order[:count]
        order = order[count:]


class _Decoder:
    """A batch of prompts, padded on the left so that all answers start in the same column."""

    def __init__(self, model: Any, rows: Sequence[Row]) -> None:
        width = max(map(len, rows))
        padded = [[(0, -torch.inf)] * (width - len(row)) + row for row in rows]
        both = torch.tensor(padded, device=model.device)
        self._model, self._prompts, self._bias = model, both[..., 0].long(), both[..., 1]
        config = model.config.get_text_config()
        self._window = getattr(config, "sliding_window", None)
        self._layers = set(getattr(config, "layer_types", None) or ())
        # Recurrent layers have no scores to add to, and need the plain mask to skip padding.
        self._biased = self._layers <= {"full_attention", "sliding_attention"}
        self._cache = DynamicCache() if self._biased else None  # made without the config, it drops no old token

    def read(self, last: int) -> Any:
        """Return the scores that follow each of the prompts' `last` tokens."""
        return self._forward(self._prompts, last)

    def next_scores(self, tokens: Any) -> Any:
        self._bias = torch.nn.functional.pad(self._bias, (0, 1))
        return self._forward(tokens[:, None], 1)[:, -1]

    def keep(self, rows: Any) -> None:
        self._bias = self._bias[rows]
        self._cache.reorder_cache(rows)  # type: ignore[union-attr]

    def _forward(self, tokens: Any, last: int) -> Any:
        seen, count = self._bias.isfinite().long(), tokens.shape[1]
        output = self._model(
            input_ids=tokens,
            attention_mask=self._masks(count) if self._biased else seen,
            position_ids=(seen.cumsum(dim=1) - 1).clamp(min=0)[:, -count:],
            cache=self._cache,
            use_cache=True,
            logits_to_keep=last,
        )
        self._cache = output.cache
        return output.logits[:, -last:].float()

    def _masks(self, count: int) -> Any:
        if "sliding_attention" in self._layers:
            return {"full_attention": self._mask(count, None), "sliding_attention": self._mask(count, self._window)}
        return self._mask(count, None if self._layers else self._window)

    def _mask(self, count: int, window: int | None) -> Any:
        """With four dimensions, a mask is added to the scores as it is, so it must also hide the future."""
        places = torch.arange(self._bias.shape[1], device=self._bias.device)
        ago = places[-count:, None] - places
        mask = self._bias[:, None, None, :].masked_fill((ago < 0) | (ago >= (window or len(places))), -torch.inf)
        # Halved, so that adding a score cannot overflow: a row of padding that sees nothing would give NaN.
        return mask.clamp(min=torch.finfo(self._model.dtype).min / 2).to(self._model.dtype)
