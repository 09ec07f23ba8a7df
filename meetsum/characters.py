"""Text made fit to show, or to compare."""

import re
import unicodedata

# For a class of the `regex` module: the scripts that are written without spaces.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    """Drop line breaks, characters that XML forbids, and those that would reorder the text around them."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).split())


def printable(text: str, instead: str = " ") -> str:
    """For a terminal or a file's name. Unlike in `one_line`, invisible joiners go too, and spaces of any width stay."""
    if text.isprintable():
        return text
    return "".join(one if one.isprintable() or unicodedata.category(one) == "Zs" else instead for one in text)


def folded(text: str) -> str:
    """Drop the differences of case, width and spacing between two ways to type a name."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def letters_of(text: str) -> str:
    """Keep only letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
