"""Cut text into the pieces that names are made of, in prose, handles and file names alike."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import regex

from meetsum import characters

HIDDEN, SKIPPED = "\0", "\1"  # written over what was hidden before, and over what is judged apart
# Korean has spaces, but joins its particles to the name.
UNSPACED = characters.UNSPACED + r"ー\p{Hangul}"
_TOKEN = regex.compile(
    rf"[{UNSPACED}]\p{{M}}*|\d+|(?:\p{{Lu}}\p{{M}}*)+(?!\p{{Ll}}|\p{{M}})"
    rf"|\p{{Lu}}?[[\p{{L}}\p{{M}}\u00ad\u200b-\u200d]--[\p{{Lu}}{UNSPACED}]]+",
    regex.V1,
)
_ESCAPES = regex.compile(r"(?:%[0-9A-Fa-f]{2})+")
_IS_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\p{Cf}]")
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


class Token(NamedTuple):
    start: int
    end: int
    text: str
    key: str  # without case or accents
    gap: str  # what stands between the token before and this one


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@lru_cache(maxsize=2**16)
def fold(word: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.match(text))


def tokens_of(text: str) -> list[Token]:
    """Split at spaces, punctuation, digits and inner capitals. "Jos%C3%A9" is read as "José"."""
    plain, places = _unescaped(text)
    tokens, done = [], 0
    for match in _TOKEN.finditer(plain):
        start, end = match.span()
        if key := fold(match[0]):
            tokens.append(Token(places[start], places[end], match[0], key, plain[done:start]))
            done = end
    return tokens


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokens_of(text))


def edited(text: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + text[done:]


def _unescaped(text: str) -> tuple[str, list[int] | range]:
    """Undo percent-encoding, and say where each character came from."""
    if "%" not in text:
        return text, range(len(text) + 1)
    edits = [Edit(m.start(), m.end(), unquote(m[0], errors="surrogateescape")) for m in _ESCAPES.finditer(text)]
    places: list[int] = []
    done = 0
    for edit in edits:
        places += range(done, edit.start)
        done = edit.start
        for character in edit.text:
            places.append(done)
            done += 3 * len(character.encode("utf-8", "surrogateescape"))
    return edited(text, edits), [*places, *range(done, len(text) + 1)]
