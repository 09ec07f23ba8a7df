"""Text as search terms, in any script."""

import unicodedata
from itertools import pairwise

import regex

from meetsum.characters import UNSPACED
from meetsum.terms import root

# These scripts do not set words, or their endings, apart. Each character is a term, and a query asks for pairs.
_UNSPACED = UNSPACED + r"\p{Hangul}ー"
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}]").match
_WORD = regex.compile(rf"(?V1)[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+")
_IGNORED = regex.compile(
    r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]|(?<=\d),(?=\d{3}\b)|(?<=\w)['’](?:s|ll|d|ve|re|m)\b"
)
_FILLERS = regex.compile(r"(?i)\b(?:u[hm]+|erm?|hm+|mm+)(?:-h\w+)?\b[,.]? ?")

STOP_WORDS = frozenset(
    """a about after all also am an and any anybody anyone anything are as at be been before being but by can could did
    didn do does doesn doing don for from get getting go going got had has have he her him his how i if in into is isn
    it its many me much my of on or our out over regarding she should so some somebody someone something t than that the
    their them then there these they this those to up us was wasn we were what when where whether which who whom whose
    why will with would you your""".split()
)


def words(text: str) -> list[str]:
    """Split text, without case, accents or the commas in numbers."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return list(_WORD.findall(unicodedata.normalize("NFC", plain)))


def stem(word: str) -> str:
    return root(word) if word.isascii() and len(word) <= 40 else word


def terms(text: str) -> str:
    return " ".join(map(stem, words(text)))


def keys(query: str, skipped: frozenset[str] = STOP_WORDS) -> list[str]:
    """List the terms that a match should hold."""
    found: list[str] = []
    for part in regex.split(r"[\s\p{P}](?<!['’,])", query):
        split = words(part)
        pairs = [(a, b) for a, b in pairwise(split) if _IS_UNSPACED(a) and _IS_UNSPACED(b)]
        paired = {word for pair in pairs for word in pair}
        found += [stem(word) for word in split if word not in paired and word not in skipped]
        found += map(" ".join, pairs)
    return list(dict.fromkeys(found))


def held(wanted: list[str], text: str) -> list[str]:
    spaced = f" {terms(text)} "
    return [key for key in wanted if f" {key} " in spaced]


def is_called(name: str | None, given: str) -> bool:
    """Say whether "ana" or "Ruiz" may mean "Ana Ruiz". "Speaker 1" does not mean "Speaker 12"."""
    return name is not None and set(words(given)) <= set(words(name))


def without_fillers(text: str) -> str:
    return str(_FILLERS.sub("", text))


def is_latin(text: str) -> bool:
    return len(regex.findall(r"\p{Latin}", text)) * 2 > len(regex.findall(r"\p{L}", text))
