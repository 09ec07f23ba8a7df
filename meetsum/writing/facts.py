"""Names, numbers and dates: what a line must take from its evidence to the letter."""

import re

from meetsum.english import frequency
from meetsum.writing.wording import DATE_WORDS, NUMBER_WORDS, words

HEARD_LETTERS = 6
NUMERALS = NUMBER_WORDS | {"one", "first", "second"}
_SIGNS = {"£": "pound|quid", "$": "dollar|buck", "€": "euro", "%": "per ?cent"}
_NUMERAL = rf"(?:{'|'.join(sorted(NUMERALS))})\b"
_SCALE = r"(?:k|m|bn|hundred|thousand|million|billion)\b"
# A number is one fact however many words it takes: "five thousand" is no part of "twenty five thousand".
_NUMBER = re.compile(rf"\d+(?:[.,:]\d+)*(?: ?{_SCALE})*|\b{_NUMERAL}(?:[ -]{_NUMERAL})*")
_LETTER_AND_WORD = re.compile(r"\b([A-Z])-")  # "X-ray" is also written "Xray"
_PRONOUN_ONE = re.compile(rf"\b(that|this|the|which|each|other) one (?!{_SCALE})")


def facts(text: str) -> set[str]:
    dates = {word for word in words(text) if word in DATE_WORDS} | ({"may"} if text.startswith("May ") else set())
    return names(text) | dates | _numbers(text)


def clash(one: str, other: str) -> bool:
    """Say whether each has a name that the other lacks, or each a number or date."""
    named = [
        {_as_heard(name) for name in names(_LETTER_AND_WORD.sub(r"\1", text)) - DATE_WORDS} for text in (one, other)
    ]
    counted = [facts(text) - (names(text) - DATE_WORDS) for text in (one, other)]
    return any(ours - theirs and theirs - ours for ours, theirs in (named, counted))


def _as_heard(name: str) -> str:
    """A recogniser ends a long name that it does not know differently each time."""
    return name if frequency(name) else name[:HEARD_LETTERS]


def names(text: str) -> set[str]:
    """A first word has a capital anyway, so it is not among them."""
    capitalised = [
        word for word in re.findall(r"(?<=[^.!?] )[^\W\d_]+", " ".join(text.split())) if word != word.lower()
    ]
    return set(words(" ".join(capitalised))) - NUMERALS - {"i"}


def stated(text: str) -> set[str]:
    """Return all the facts that a line may take from this speech."""
    plain = {word for word in words(text) if word not in NUMERALS and not word[0].isdigit()}
    return plain | _numbers(text) | _numbers(_PRONOUN_ONE.sub(r"\1 one, ", text.lower()))


def has_unsaid_sign(text: str, spoken: str) -> bool:
    spoken = spoken.lower()
    return any(sign in text and sign not in spoken and not re.search(word, spoken) for sign, word in _SIGNS.items())


def _numbers(text: str) -> set[str]:
    return {re.sub(r"[ -]|,(?=\d{3}(?!\d))", "", number) for number in _NUMBER.findall(text.lower())}
