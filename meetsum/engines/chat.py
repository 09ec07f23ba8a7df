"""Any transformers chat model, with a bias on its attention to each line of the last message."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from meetsum.engines.chat_batch import Row, batches
from meetsum.engines.decoding import greedy
from meetsum.engines.device import has_bfloat16, quiet_transformers, room_on_gpu, torch_device
from meetsum.engines.linear import has_integers, linear
from meetsum.errors import ModelError
from meetsum.progress import Advance, ignore

BATCH_TOKENS = 7000  # each token's attention passes over all of them, even those that it may not see
GPU_BATCH_TOKENS = 16_000
GPU_BYTES_PER_TOKEN = 1e6  # more than the keys, values and passing states of a model of 32B weights
USUAL_ANSWER_TOKENS = 50
MIN_YES = 0.1  # below this, the rest of an answer is not worth writing
ROUNDED_FROM_WIDTH = 2048  # a narrower model is quick anyway
# Models just call their layers of these names; some others have their weights read.
_PLAIN_LAYERS = {f"{name}_proj" for name in "q k v o qkv gate up gate_up down".split()}
_LOCAL = {"trust_remote_code": False, "local_files_only": True}


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[dict[str, str]]
    biases: Sequence[tuple[str, float]] = ()  # parts of the last message, in order


class ChatModel:
    def __init__(self, folder: Path) -> None:
        quiet_transformers()
        self._name = folder.name
        with self._explained("cannot load it"):
            self.tokenizer = AutoTokenizer.from_pretrained(folder, **_LOCAL)
            if not self.tokenizer.chat_template:
                raise ValueError("it has no chat template")
            self.model = _load(folder)
        self.context = _context(self.model.config.get_text_config())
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
            room = min(self.context, max(BATCH_TOKENS, min(GPU_BATCH_TOKENS, room_on_gpu() / GPU_BYTES_PER_TOKEN)))
            for batch, steps in batches(self.model, rows, room, min(max_tokens, USUAL_ANSWER_TOKENS)):
                scores = steps.read(back + 1)
                yes = scores[:, 0, choices].softmax(dim=-1)[:, 0]
                first = scores[:, -1].argmax(dim=-1).masked_fill(yes < MIN_YES, min(self._ends))
                written = greedy(steps, first, self._ends, max_tokens, least_going=1.0)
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


def _context(config: Any) -> int:
    """Past its first length, Phi-3 rotates all keys anew, which those that are already kept cannot follow."""
    rotation = getattr(config, "rope_parameters", None) or {}
    if rotation.get("rope_type") == "longrope":
        return int(rotation["original_max_position_embeddings"])
    return int(getattr(config, "max_position_embeddings", 4096))


def _load(folder: Path) -> Any:
    unwidened = torch.float16 if torch_device() == "cuda" else torch.float32
    kind = torch.bfloat16 if has_bfloat16() else unwidened
    width = getattr(AutoConfig.from_pretrained(folder, **_LOCAL).get_text_config(), "hidden_size", 0)
    load = partial(AutoModelForCausalLM.from_pretrained, folder, use_safetensors=True, **_LOCAL)
    if not has_integers() or width < ROUNDED_FROM_WIDTH:
        return load(dtype=kind).to(torch_device())
    model = load(dtype="auto")  # left in the mapped file, until each layer is rounded
    for place in [place for place, _ in model.named_modules() if place.rpartition(".")[2] in _PLAIN_LAYERS]:
        if type(layer := model.get_submodule(place)) is torch.nn.Linear:
            model.set_submodule(place, linear(layer.requires_grad_(False).weight, layer.bias))
    for parameter in model.parameters():
        parameter.data = parameter.data.to(kind, copy=True)  # or the whole mapped file would stay in memory
    return model
