"""The words of a text in any script."""

import unicodedata
from functools import lru_cache

import regex
import snowballstemmer

from meetsum.characters import UNSPACED

SENTENCE_ENDS = tuple(".?!。？！…।؟")
_UNSPACED = UNSPACED + "ー"
_RUNS = regex.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+(?:['’][^\W{_UNSPACED}]+)?)")


def terms(text: str) -> list[str]:
    """Split into words, or into pairs of characters in scripts that are written without spaces."""
    found: list[str] = []
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFKC", text).casefold()):
        found += [word] if word else [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
    return found


@lru_cache(maxsize=100_000)
def root(word: str) -> str:
    """Take an English word's ending off."""
    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer has state, so threads cannot share one
