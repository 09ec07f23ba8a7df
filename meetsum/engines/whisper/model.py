"""Whisper as recognition uses it: encode a window, tell the language, decode a batch."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from tokenizers.decoders import DecodeStream

from meetsum.engines.decoding import greedy
from meetsum.engines.device import cores, torch_device
from meetsum.engines.whisper import MAX_TOKENS, folder_of
from meetsum.engines.whisper.alignment import token_starts, words_of
from meetsum.engines.whisper.checkpoint import read_checkpoint
from meetsum.engines.whisper.decoder import Decoder, Pass
from meetsum.engines.whisper.encoder import Encoder
from meetsum.errors import ModelError
from meetsum.meeting import SAMPLE_RATE, Word

_THREADS_PER_WORKER = 4
_BATCH_BYTES = 500e6  # of keys and values, for each worker
_MULTILINGUAL_TOKENS = 51865
_REPEAT_TOKENS = 6


@dataclass(frozen=True)
class Encoded:
    states: Any
    duration: float


@dataclass(frozen=True)
class Guess:
    words: list[Word]
    tokens: int
    confidence: float  # mean log probability of a token
    no_speech: float  # probability

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)


class Whisper:
    """Safe to call from `workers` threads at once, which uses a processor better than one wide call."""

    def __init__(self, name: str, models: Path | None) -> None:
        folder = folder_of(name, models)
        if not (folder / "tokenizer.json").is_file():
            raise ModelError(f"{folder}: it has no tokenizer.json. Copy that of the model it was made from.")
        try:
            checkpoint = read_checkpoint(folder)
            self._encoder, self._decoder = Encoder(checkpoint), Decoder(checkpoint)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            added = self._tokenizer.get_added_tokens_decoder().items()
            self._marks = {token.content.strip("<|>"): number for number, token in added}
            self._end = self._marks["endoftext"]
        except torch.OutOfMemoryError as error:
            raise ModelError(f"{name}: it does not fit the GPU's free memory. Give a smaller --asr.") from error
        except Exception as error:  # the tokenizer raises nothing narrower
            raise ModelError(f"{folder}: cannot load it as a Whisper model ({error}). Fetch it again.") from error
        self._tokenizer.encode_special_tokens = True
        suppressed = checkpoint.suppressed or _caption_marks(self._tokenizer)
        self._suppressed = [token for token in suppressed if token < self._end]
        self._is_multilingual = len(self._decoder.embeddings) >= _MULTILINGUAL_TOKENS
        self.languages = [mark for mark in self._marks if re.fullmatch("[a-z]{2,3}", mark)]
        self.languages = self.languages if self._is_multilingual else ["en"]
        on_gpu = torch_device() == "cuda"
        self.workers = 1 if on_gpu else min(cores(), max(2, min(4, cores() // _THREADS_PER_WORKER)))
        room = torch.cuda.mem_get_info()[0] / 3 if on_gpu else _BATCH_BYTES
        self.batch_size = int(np.clip(room / self._decoder.window_bytes, 1, 16))

    @contextmanager
    def pool(self) -> Iterator[Executor]:
        """Give the workers their share of the cores; on an error or Ctrl-C, drop the work not yet begun."""
        before = torch.get_num_threads()
        pool = ThreadPoolExecutor(self.workers, initializer=torch.set_num_threads, initargs=(cores() // self.workers,))
        try:
            yield pool
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            torch.set_num_threads(before)

    @torch.inference_mode()
    def encode(self, samples: np.ndarray) -> Encoded:
        return Encoded(self._encoder(torch.from_numpy(samples).float()), len(samples) / SAMPLE_RATE)

    @torch.inference_mode()
    def detect_language(self, windows: Sequence[Encoded]) -> str:
        if not self._is_multilingual:
            return "en"
        decoding = Pass(self._decoder, [window.states for window in windows], 1)
        states, _ = decoding.read(_rows([self._marks["startoftranscript"]], len(windows)))
        scores = self._decoder.scores(states[:, 0])[:, [self._marks[language] for language in self.languages]]
        return self.languages[int(scores.softmax(dim=-1).sum(dim=0).argmax())]

    @torch.inference_mode()
    def decode(self, windows: Sequence[Encoded], language: str, hint: str = "", careful: bool = False) -> list[Guess]:
        """Decode greedily; if `careful`, with no room to loop."""
        marks = self._marks
        before = self._tokenizer.encode(f" {hint}", add_special_tokens=False).ids[: MAX_TOKENS - 1]
        task = ["startoftranscript", *[language, "transcribe"] * self._is_multilingual]
        prompt = [*([marks["startofprev"], *before] if hint else []), *(marks[name] for name in task)]
        decoding = Pass(self._decoder, [window.states for window in windows], len(prompt) + 1 + MAX_TOKENS)
        opening = self._decoder.scores(decoding.read(_rows(prompt, len(windows)))[0][:, -len(task)])
        no_speech = opening.softmax(dim=-1)[:, marks["notimestamps"] - 1].tolist()
        steps = _Steps(self._decoder, decoding, self._suppressed, self._end, careful)
        first = steps.next_scores(_rows([marks["notimestamps"]], len(windows))[:, 0]).argmax(dim=-1)
        written = greedy(steps, first, {self._end}, MAX_TOKENS, least_going=1.0)
        guesses = []
        for tokens, logs, looks, window, quiet in zip(
            written, steps.logs, steps.looks, windows, no_speech, strict=True
        ):
            stream = DecodeStream(skip_special_tokens=True)
            pieces = [stream.step(self._tokenizer, token) or "" for token in tokens]
            starts = np.append(token_starts(torch.stack(looks), window.duration), window.duration)
            guesses.append(Guess(words_of(pieces, starts, logs, language), len(tokens), float(np.mean(logs)), quiet))
        return guesses


class _Steps:
    """A pass that writes text alone, and keeps for each window how sure it was and where it listened."""

    def __init__(self, decoder: Decoder, decoding: Pass, suppressed: list[int], end: int, careful: bool) -> None:
        self._decoder, self._decoding, self._end, self._careful = decoder, decoding, end, careful
        self._suppressed = torch.tensor(suppressed, dtype=torch.long, device=torch_device())
        self._given: list[list[int]] = [[] for _ in decoding.windows]
        self.logs: list[list[float]] = [[] for _ in decoding.windows]
        self.looks: list[list[Any]] = [[] for _ in decoding.windows]

    def next_scores(self, tokens: Any) -> Any:
        states, looks = self._decoding.read(tokens[:, None])
        scores = self._decoder.scores(states[:, 0])[:, : self._end + 1].index_fill_(1, self._suppressed, -torch.inf)
        windows = self._decoding.windows.tolist()
        for row, (window, token) in enumerate(zip(windows, tokens.tolist(), strict=True)):
            self._given[window].append(token)
            if len(self._given[window]) == 1:
                scores[row, self._end] = -torch.inf
            if self._careful:
                scores[row, _repeating(self._given[window])] = -torch.inf
        for window, log, look in zip(windows, scores.log_softmax(dim=-1).amax(dim=-1).tolist(), looks, strict=True):
            self.logs[window].append(log)
            self.looks[window].append(look)
        return scores

    def keep(self, rows: Any) -> None:
        self._decoding.keep(rows)


def _caption_marks(tokenizer: Tokenizer) -> list[int]:
    """Fine-tuning often empties the list of tokens to suppress, and the model then writes "(water running)"."""
    openings = (*"([{<*", "âĻ")  # the last is how the vocabulary spells the start of a musical note
    return [token for piece, token in tokenizer.get_vocab().items() if piece.lstrip("Ġ").startswith(openings)]


def _repeating(tokens: list[int]) -> list[int]:
    """List the tokens that would complete a run that has come before."""
    size = _REPEAT_TOKENS - 1
    return [tokens[end] for end in range(size, len(tokens)) if tokens[end - size : end] == tokens[-size:]]


def _rows(tokens: list[int], count: int) -> Any:
    return torch.tensor([tokens] * count, device=torch_device())
