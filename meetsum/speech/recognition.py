"""Turn the stretches where someone speaks into timed words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from meetsum.engines.device import loaded
from meetsum.engines.whisper import MAX_TOKENS, WINDOW_S, label
from meetsum.errors import SettingsError
from meetsum.meeting import SAMPLE_RATE, Samples, Span, Word
from meetsum.progress import Advance, ignore
from meetsum.settings import Settings
from meetsum.spans import Timeline, padded
from meetsum.speech.packing import Window, pack, smaller

if TYPE_CHECKING:
    from meetsum.engines.whisper.model import Encoded, Guess, Whisper

MAX_COMPRESSION = 2.4  # text that packs tighter than this is a loop
MIN_CONFIDENCE = -1.0
MAX_NO_SPEECH = 0.6
MIN_LETTERS_PER_S = 3  # speech has about 15; far fewer means that the decoder stopped early
MIN_WINDOW_S = 8.0
MIN_MISSED_S = 2.0
WORD_MARGIN_S = 0.3
MAX_WORD_S = 1.2  # alignment hands a pause to the word after it


@dataclass(frozen=True)
class Recognition:
    words: tuple[Word, ...]
    language: str | None


def recognise(audio: Samples, speech: Sequence[Span], settings: Settings, advance: Advance = ignore) -> Recognition:
    from meetsum.engines.whisper.model import Whisper

    windows = list(pack(speech, audio, WINDOW_S))
    if not windows:
        return Recognition((), settings.language)
    advance(0, len(windows))
    model = loaded(Whisper, settings.recogniser, settings.models)
    if settings.language and settings.language not in model.languages:
        raise SettingsError(f"--language {settings.language}: use one of {', '.join(model.languages)}.")
    hint = ", ".join(settings.vocabulary) + "." if settings.vocabulary else ""

    def encode(window: Window) -> "Encoded":
        return model.encode(_levelled(window.read(audio)[: int(WINDOW_S * SAMPLE_RATE)]))

    def hear(batch: Sequence[Window]) -> list[Word]:
        encoded = [probes.pop(window) if window in probes else encode(window) for window in batch]
        guesses = model.decode(encoded, language, hint)
        if misled := [at for at, guess in enumerate(guesses) if hint and _is_misled(guess, batch[at], hint)]:
            for at, guess in zip(misled, model.decode([encoded[at] for at in misled], language), strict=True):
                guesses[at] = guess
        return [word for parts in zip(batch, encoded, guesses, strict=True) for word in words_in(*parts)]

    def words_in(window: Window, encoded: "Encoded", guess: "Guess") -> list[Word]:
        # Hindi or Tamil needs up to twice the tokens that the decoder has for a window. Loops end here too.
        if guess.tokens >= MAX_TOKENS and window.duration > MIN_WINDOW_S:
            return hear(list(smaller(window, audio)))
        if _loops(guess):
            (guess,) = model.decode([encoded], language, careful=True)
        if not any(map(str.isalnum, guess.text)) or _is_invented(guess, window):
            return []
        return [window.place(replace(word, start=max(word.start, word.end - MAX_WORD_S))) for word in guess.words]

    with model.pool() as pool:
        # The language is judged from all over the meeting, since greetings are often in another.
        spread = [] if settings.language else windows[len(windows) // 8 :: -(-len(windows) // 4)]
        probes = dict(zip(spread, pool.map(encode, spread), strict=True))
        language = settings.language or model.detect_language(list(probes.values()))
        words: list[Word] = []
        for done, heard in enumerate(pool.map(hear, batches := _batches(windows, model)), 1):
            words += heard
            advance(done, len(batches) + 1)
        # The decoder may give a window up early, or pass over a sentence.
        missed = [span for span in Timeline(speech) - padded(words, WORD_MARGIN_S) if span.duration >= MIN_MISSED_S]
        words += chain(*pool.map(hear, _batches(list(pack(missed, audio, WINDOW_S)), model)))
        advance(1, 1)
    return Recognition(tuple(sorted(words, key=lambda word: word.start)), language)


def _batches(windows: list[Window], model: "Whisper") -> list[list[Window]]:
    """Make as many for each worker, so that none idles at the end."""
    count = min(len(windows), model.workers * ceil(len(windows) / model.batch_size / model.workers))
    return [windows[n * len(windows) // count : (n + 1) * len(windows) // count] for n in range(count)]


def _levelled(samples: np.ndarray) -> np.ndarray:
    return samples * np.float32(max(1.0, 0.03 / (samples.std() + 1e-9)))


def _is_misled(guess: "Guess", window: Window, hint: str) -> bool:
    """A long list of terms can make the decoder give up, or carry the list on in place of what is said."""
    is_listing = guess.text.count(",") > 1 and all(word.text.strip(" ,.") in hint for word in guess.words)
    return is_listing or _stops_early(guess, window) or _loops(guess)


def _loops(guess: "Guess") -> bool:
    text = guess.text.encode()
    return len(text) > MAX_COMPRESSION * len(zlib.compress(text))


def _stops_early(guess: "Guess", window: Window) -> bool:
    return len(guess.text.encode()) < MIN_LETTERS_PER_S * window.duration


def _is_invented(guess: "Guess", window: Window) -> bool:
    """Over music or noise, Whisper mutters a doubtful word or two."""
    return guess.confidence < MIN_CONFIDENCE and (guess.no_speech > MAX_NO_SPEECH or _stops_early(guess, window))


def recognition_models(settings: Settings) -> dict[str, str]:
    return {"recognition": label(settings.recogniser)}
