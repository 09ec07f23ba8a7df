"""Replace stretches of a turn's text, in its timed words too, and keep what was heard."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from string import punctuation

import regex

from meetsum.characters import UNSPACED
from meetsum.meeting import Meeting, Turn, Word

_LETTER = rf"[^\W{UNSPACED}]"
# Whole words, the most that match. "l'" and "d'" are words of their own, and "don't" holds none.
_AS_WORDS = rf"(?p)(?<!{_LETTER}|[^\WdlDL]')(?:\L<exact>|(?i:\L<any_case>))(?!{_LETTER}|'t\b)"
ADDRESS = re.compile(r"(?<!\S)\S*?(?:[/@\\_=`]|\w\.\w)\S*")  # links, paths and code


@dataclass(frozen=True)
class Fix:
    first: int  # offsets in the text
    last: int
    term: str


Finder = Callable[[str], Sequence[Fix]]  # of a text's fixes, in order


def correct_as_told(meeting: Meeting, corrections: Mapping[str, str]) -> Meeting:
    """A key with capitals matches only those, so that "Fossil" spares "fossil fuels"."""
    if not corrections:
        return meeting
    corrections = {_straight(heard): meant for heard, meant in corrections.items()}
    pattern = regex.compile(_AS_WORDS, exact=list(corrections), any_case=list(filter(str.islower, corrections)))

    def fixes(written: str) -> list[Fix]:
        text = _straight(written)
        addresses = [(one.start(), one.end(), one[0].strip(punctuation)) for one in ADDRESS.finditer(text)]
        return [
            Fix(one.start(), one.end(), meant)
            for one in pattern.finditer(text)
            if (meant := corrections.get(one[0]) or corrections.get(one[0].lower()))
            and meant != written[one.start() : one.end()]
            and all(whole in one[0] for first, last, whole in addresses if first < one.end() and one.start() < last)
        ]

    return respelt(meeting, fixes)


def said_in(texts: Iterable[str], terms: Iterable[str]) -> list[str]:
    """Return the terms that stand in the texts as whole words, in any case."""
    said = _straight("\n".join(texts)).casefold()
    keys = {term: _straight(term).casefold() for term in terms}
    return [
        term for term, key in keys.items() if key in said and regex.search(_AS_WORDS, said, exact=[key], any_case=[key])
    ]


def _straight(text: str) -> str:
    return text.replace("’", "'")


def respelt(meeting: Meeting, fixes_in: Finder) -> Meeting:
    return replace(meeting, turns=tuple(_corrected(turn, fixes_in) for turn in meeting.turns))


def _corrected(turn: Turn, fixes_in: Finder) -> Turn:
    if not (fixes := fixes_in(turn.text)):
        return turn
    return replace(
        turn,
        text=_applied(turn.text, fixes),
        words=_corrected_words(turn.words, fixes_in),
        original=turn.original or turn.text,
    )


def _applied(text: str, fixes: Sequence[Fix]) -> str:
    for fix in reversed(fixes):
        text = text[: fix.first] + fix.term + text[fix.last :]
    return text


def _corrected_words(words: Sequence[Word], fixes_in: Finder) -> tuple[Word, ...]:
    """Merge the words that one term replaces into one, which spans their time."""
    merged = list(words)
    starts = [0, *accumulate(len(word.text) for word in words)]
    for fix in reversed(fixes_in("".join(word.text for word in words))):
        first, last = bisect_right(starts, fix.first) - 1, bisect_left(starts, fix.last)
        shifted = Fix(fix.first - starts[first], fix.last - starts[first], fix.term)
        text = _applied("".join(word.text for word in merged[first:last]), [shifted])
        confidence = min(word.confidence for word in merged[first:last])
        merged[first:last] = [Word(merged[first].start, merged[last - 1].end, text, confidence)]
    return tuple(merged)
