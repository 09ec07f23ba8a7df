"""Text as words that can be compared, and joined again exactly."""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel

from meetsum.meeting import Span, Turn, Word, text_of

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # in Thai, Lao, Japanese and Chinese, each letter counts
_TOKEN = re.compile(rf"\s*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)")


def tokens_of(text: str) -> list[str]:
    """Each keeps its leading space, and the first is given one."""
    return _TOKEN.findall(f" {text.strip()}") if text.strip() else []


def key_of(token: str) -> str:
    return re.sub(r"\W", "", token.casefold()) or token.strip()


def keys_of(text: str) -> list[str]:
    return list(map(key_of, tokens_of(text)))


def likeness(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of words that the two have in common, in order."""
    return Indel.normalized_similarity(one, other)


def has_word_times(turn: Turn) -> bool:
    return bool(turn.words) and text_of(turn.words).split() == turn.text.split()


def words_of(turn: Turn) -> list[Word]:
    """Cut a turn into tokens, at the recogniser's times if it has them and else at estimates."""
    tokens = tokens_of(turn.text)
    if not has_word_times(turn):
        return spread(tokens, turn)
    by_letter = [word for word in turn.words for letter in word.text if not letter.isspace()]
    ends = accumulate(len(token.strip()) for token in tokens)
    heard = [by_letter[end - len(token.strip()) : end] for token, end in zip(tokens, ends, strict=True)]
    return [Word(own[0].start, own[-1].end, token, own[0].confidence) for token, own in zip(tokens, heard, strict=True)]


def spread(tokens: Sequence[str], span: Span) -> list[Word]:
    step = span.duration / max(1, len(tokens))
    return [Word(span.start + n * step, span.start + (n + 1) * step, token) for n, token in enumerate(tokens)]
