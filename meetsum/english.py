"""Which words are ordinary English, and how ordinary."""

import re
from collections.abc import Mapping
from functools import cache

from spellchecker import SpellChecker

# Occurrences in the dictionary's corpus of film subtitles, where "mark" has 50,000 and "cube" 3,000.
COMMON = 20_000
EVERYDAY = 300_000

_TO_AMERICAN = [
    ("our", "or"),
    (r"([iy])s(?=e|ing|ation)", r"\1z"),
    (r"re(s?)$", r"er\1"),
    ("ll", "l"),
    ("ence", "ense"),
]


def frequency(word: str) -> int:
    """Return 0 for a word that the dictionary lacks, in either spelling and without an "'s" or "'ll"."""
    plain = re.sub(r"'(?:s|ll|d|ve|re|m)$", "", word.lower().replace("’", "'"))
    counts = _counts()
    return counts.get(plain) or max(
        counts.get(re.sub(british, american, plain), 0) for british, american in _TO_AMERICAN
    )


def could_be_typo(word: str) -> bool:
    """Say whether one slip of the fingers makes this word out of an ordinary one."""
    checker = _checker()
    return bool(checker.known(checker.edit_distance_1(word.lower())))


def _counts() -> Mapping[str, int]:
    return _checker().word_frequency.dictionary


@cache
def _checker() -> SpellChecker:
    return SpellChecker(language="en")
