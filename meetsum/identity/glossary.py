"""Put right the names and jargon that a recogniser misheard, and leave ordinary English alone."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from rapidfuzz import fuzz

from meetsum.characters import letters_of
from meetsum.english import COMMON, EVERYDAY, frequency, is_never_a_name
from meetsum.identity.spelling import ADDRESS, WORD, is_capitalised, sound_of
from meetsum.meeting import Meeting, Turn, Word

MAX_PIECES = 4  # words that one term may have been heard as
REMEMBERED = 10_000  # stretches of words; most that come again do so soon, or often

_ENDINGS = ("s", "es", "d", "ed", "ing", "er", "ers", "ly", "n", "an", "ian", "y")
_NAME_CLOSENESS = {0: 100, 1: 100, 2: 100, 3: 70}  # the fewer its consonant sounds, the more letters must agree
_DETERMINERS = {"a", "an", "the", "our", "your", "their", "his", "her", "my", "its", "this", "that", "each", "every"}


@dataclass(frozen=True)
class _Fix:
    first: int  # offsets in the text
    last: int
    term: str


def correct_terms(meeting: Meeting, terms: Sequence[str]) -> Meeting:
    """Respell near misses of the terms in an English meeting. Of two terms that differ only in case, the first wins."""
    if not terms or not meeting.in_english:
        return meeting
    people = {person.name for person in meeting.participants} | {turn.speaker or "" for turn in meeting.turns}
    people |= {message.speaker or "" for message in meeting.chat}
    glossary = _Glossary(terms, _spellings(people), _spellings(message.text for message in meeting.chat))
    return replace(meeting, turns=tuple(_corrected(turn, glossary) for turn in meeting.turns))


def _spellings(texts: Iterable[str]) -> set[str]:
    return {letters_of(word) for text in texts for word in WORD.findall(text)}


def _is_lone_name(words: Sequence[re.Match[str]], at: int) -> bool:
    """Beside another capitalised word, it is part of a title or a full name."""
    word = words[at]
    before = at and words[at - 1].end() + 1 == word.start() and is_capitalised(words[at - 1])
    after = words[at + 1 :] and words[at + 1].start() == word.end() + 1 and words[at + 1][0].istitle()
    return is_capitalised(word) and not before and not after


class _Glossary:
    def __init__(self, terms: Sequence[str], names: set[str], typed: set[str]) -> None:
        self.names = names
        self.typed = typed | _spellings(terms)
        self.by_letters: dict[str, str] = {}
        self.by_sound: dict[str, list[str]] = defaultdict(list)
        for term in (" ".join(term.split()) for term in terms):
            if (letters := letters_of(term)) and letters not in self.by_letters:
                self.by_letters[letters] = term
                self.by_sound[sound_of(letters)].append(term)
        self.best = lru_cache(REMEMBERED)(self._best)

    def fixes(self, text: str) -> list[_Fix]:
        """Find the stretches to respell, in order. Where two overlap, the closer match wins."""
        words = list(WORD.finditer(ADDRESS.sub(lambda address: "|" * len(address[0]), text)))
        found = []
        for first, opening in enumerate(words):
            after_determiner = first > 0 and words[first - 1][0].lower() in _DETERMINERS
            for last in range(first, min(first + MAX_PIECES, len(words))):
                if last > first and text[words[last - 1].end() : words[last].start()] not in (" ", "-"):
                    break
                if best := self.best(tuple(word[0] for word in words[first : last + 1]), after_determiner):
                    found.append((best[0], first, last, _Fix(opening.start(), words[last].end(), best[1])))
            if _is_lone_name(words, first) and (best := self._taken_for_name(opening[0])):
                found.append((best[0], first, first, _Fix(opening.start(), opening.end(), best[1])))
        used: set[int] = set()
        fixes = []
        for _, first, last, fix in sorted(found, key=lambda one: (-one[0], one[1] - one[2])):
            if used.isdisjoint(range(first, last + 1)):
                used.update(range(first, last + 1))
                fixes.append(fix)
        return sorted((fix for fix in fixes if fix.term != text[fix.first : fix.last]), key=lambda fix: fix.first)

    def _best(self, heard: tuple[str, ...], after_determiner: bool) -> tuple[float, str] | None:
        letters = letters_of("".join(heard))
        if " ".join(heard) == self.by_letters.get(letters):
            return 100.0, " ".join(heard)
        terms = [self.by_letters[letters]] if letters in self.by_letters else self.by_sound.get(sound_of(letters), [])
        fitting = [term for term in terms if self._fits(heard, term, after_determiner)]
        return max(((fuzz.ratio(letters, letters_of(term)), term) for term in fitting), default=None)

    def _taken_for_name(self, word: str) -> tuple[float, str] | None:
        """A recogniser that hears a name it does not know writes the nearest word that it does, with a capital."""
        letters = letters_of(word)
        if letters in self.names or letters in self.typed or not 0 < frequency(word) < COMMON:
            return None
        sound = sound_of(letters)
        coined = {letters_of(term): term for term in self.by_sound.get(sound, []) if term.isalpha()}
        coined = {
            meant: term for meant, term in coined.items() if not (frequency(meant) or _is_form_of(letters, meant))
        }
        best = max(((fuzz.ratio(letters, meant), term) for meant, term in coined.items()), default=None)
        return best if best and best[0] >= _NAME_CLOSENESS.get(len(sound), 50) and is_never_a_name(word) else None

    def _fits(self, heard: Sequence[str], term: str, after_determiner: bool) -> bool:
        # Words that are already right say nothing about the rest: "Project Alma" is not "Project Elmo".
        right = {letters_of(word) for word in WORD.findall(term)}
        wrong = [word for word in heard if letters_of(word) not in right]
        if re.search(r"^\W|\W$", term):  # "C++" and ".NET" are not their letters
            return False
        if not wrong:
            is_plain = "".join(heard).islower() and not all(map(frequency, heard))
            return is_plain and letters_of("".join(heard)) == letters_of(term)
        said = {letters_of(word) for word in heard}
        meant = letters_of("".join(word for word in WORD.findall(term) if letters_of(word) not in said))
        if any(letters_of(word) in self.names for word in wrong) or (len(wrong) == 1 and frequency(wrong[0])):
            return False
        return _is_mishearing(wrong, meant, after_determiner)


def _is_mishearing(words: Sequence[str], meant: str, after_determiner: bool) -> bool:
    letters, sound = letters_of("".join(words)), sound_of(meant)
    closeness = fuzz.ratio(letters, meant)
    counts = [frequency(word) for word in words]
    if letters == meant and len(words) >= 3 and all(len(word) == 1 for word in words):  # spelled out
        return True
    if all(counts):
        # "Our sales force" and "we work" are meant as they stand; "cooper nettles" is not.
        if after_determiner or max(counts) > EVERYDAY or frequency(meant):
            return False
        return len(meant) >= 7 and (letters == meant or (len(sound) >= 5 and closeness >= 75))
    if letters == meant:
        return True
    if re.findall(r"\d+", letters) != re.findall(r"\d+", meant) or any(word.isupper() for word in words if word[1:]):
        return False
    if _is_form_of(letters, meant):
        return False
    if any(frequency(word) > EVERYDAY for word in (words[0], words[-1])) and closeness < 90:
        return False  # it would swallow the "to" or "a" beside a term
    return len(meant) >= 4 and closeness >= (60 if len(sound) >= 5 else 75)


def _is_form_of(one: str, other: str) -> bool:
    return any(one == other + ending or other == one + ending for ending in _ENDINGS)


def _corrected(turn: Turn, glossary: _Glossary) -> Turn:
    if not (fixes := glossary.fixes(turn.text)):
        return turn
    return replace(
        turn,
        text=_applied(turn.text, fixes),
        words=_corrected_words(turn.words, glossary),
        original=turn.original or turn.text,
    )


def _applied(text: str, fixes: Sequence[_Fix]) -> str:
    for fix in reversed(fixes):
        text = text[: fix.first] + fix.term + text[fix.last :]
    return text


def _corrected_words(words: Sequence[Word], glossary: _Glossary) -> tuple[Word, ...]:
    """Merge the words that one term replaces into one, which spans their time."""
    merged = list(words)
    starts = [0, *accumulate(len(word.text) for word in words)]
    for fix in reversed(glossary.fixes("".join(word.text for word in words))):
        first, last = bisect_right(starts, fix.first) - 1, bisect_left(starts, fix.last)
        shifted = _Fix(fix.first - starts[first], fix.last - starts[first], fix.term)
        text = _applied("".join(word.text for word in merged[first:last]), [shifted])
        confidence = min(word.confidence for word in merged[first:last])
        merged[first:last] = [Word(merged[first].start, merged[last - 1].end, text, confidence)]
    return tuple(merged)
