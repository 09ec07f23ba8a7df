"""Put right the names and jargon that a recogniser misheard, and leave ordinary English alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from jellyfish import metaphone
from rapidfuzz import fuzz

from meetsum.characters import letters_of
from meetsum.english import EVERYDAY, could_be_typo, frequency
from meetsum.identity.respelling import ADDRESS, Fix, respelt
from meetsum.meeting import Meeting

MAX_PICKED_TERMS = 500
MAX_PIECES = 4  # words that one term may have been heard as
REMEMBERED = 10_000  # stretches of words; most that come again do so soon, or often

_WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)?")
_UNVOICED = str.maketrans("BVZ0", "PFST", "HWY ")
_SILENT_R = re.compile(r"(?<=[aeiou])r(?=[^aeiouyr])")  # as it is in many accents
_ENDINGS = ("s", "es", "d", "ed", "ing", "er", "ers", "ly", "n", "an", "ian", "y")
_DETERMINERS = {"a", "an", "the", "our", "your", "their", "his", "her", "my", "its", "this", "that", "each", "every"}


def terms_in(texts: Iterable[str]) -> list[str]:
    """Pick the names and jargon out of agenda or chat lines, the most used first. Likely typos are left out."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    deliberate = set()
    for text in texts:
        text = ADDRESS.sub(" ", text)
        for match in _WORD.finditer(text):
            word = match[0]
            is_cut_off = text.startswith(("...", "…"), match.end())  # as in the quotation above a reply
            if 4 <= len(word) <= 30 and word.isalpha() and not is_cut_off and not frequency(word):
                spellings[word.casefold()][word] += 1
                is_inside_sentence = re.fullmatch(r"[\w,] ", text[max(0, match.start() - 2) : match.start()])
                if not word[1:].islower() or (word.istitle() and is_inside_sentence):
                    deliberate.add(word.casefold())
    picked: dict[str, str] = {}
    for key in sorted(spellings, key=lambda key: -spellings[key].total())[: 4 * MAX_PICKED_TERMS]:
        word = max(spellings[key], key=lambda word: (spellings[key][word], not word.islower()))
        if key in deliberate or ((word.istitle() or spellings[key].total() > 1) and not could_be_typo(word)):
            picked.setdefault(_sound(letters_of(word)), word)  # of two that sound alike, the rarer is the slip
    return list(picked.values())[:MAX_PICKED_TERMS]


def correct_terms(meeting: Meeting, terms: Sequence[str]) -> Meeting:
    """Respell near misses of the terms in an English meeting. Of two terms that differ only in case, the first wins."""
    if not terms or not meeting.in_english:
        return meeting
    people = {person.name for person in meeting.participants} | {turn.speaker or "" for turn in meeting.turns}
    people |= {message.speaker or "" for message in meeting.chat}
    glossary = _Glossary(terms, names={letters_of(part) for name in people for part in _WORD.findall(name)})
    return respelt(meeting, glossary.fixes)


class _Glossary:
    def __init__(self, terms: Sequence[str], names: set[str]) -> None:
        self.names = names
        self.by_letters: dict[str, str] = {}
        self.by_sound: dict[str, list[str]] = defaultdict(list)
        for term in (" ".join(term.split()) for term in terms):
            if (letters := letters_of(term)) and letters not in self.by_letters:
                self.by_letters[letters] = term
                self.by_sound[_sound(letters)].append(term)
        self.best = lru_cache(REMEMBERED)(self._best)

    def fixes(self, text: str) -> list[Fix]:
        """Find the stretches to respell, in order. Where two overlap, the closer match wins."""
        words = list(_WORD.finditer(ADDRESS.sub(lambda address: "|" * len(address[0]), text)))
        found = []
        for first, opening in enumerate(words):
            after_determiner = first > 0 and words[first - 1][0].lower() in _DETERMINERS
            for last in range(first, min(first + MAX_PIECES, len(words))):
                if last > first and text[words[last - 1].end() : words[last].start()] not in (" ", "-"):
                    break
                if best := self.best(tuple(word[0] for word in words[first : last + 1]), after_determiner):
                    found.append((best[0], first, last, Fix(opening.start(), words[last].end(), best[1])))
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
        terms = [self.by_letters[letters]] if letters in self.by_letters else self.by_sound.get(_sound(letters), [])
        fitting = [term for term in terms if self._fits(heard, term, after_determiner)]
        return max(((fuzz.ratio(letters, letters_of(term)), term) for term in fitting), default=None)

    def _fits(self, heard: Sequence[str], term: str, after_determiner: bool) -> bool:
        # Words that are already right say nothing about the rest: "Project Alma" is not "Project Elmo".
        right = {letters_of(word) for word in _WORD.findall(term)}
        wrong = [word for word in heard if letters_of(word) not in right]
        if re.search(r"^\W|\W$", term):  # "C++" and ".NET" are not their letters
            return False
        if not wrong:
            is_plain = "".join(heard).islower() and not all(map(frequency, heard))
            return is_plain and letters_of("".join(heard)) == letters_of(term)
        said = {letters_of(word) for word in heard}
        meant = letters_of("".join(word for word in _WORD.findall(term) if letters_of(word) not in said))
        if any(letters_of(word) in self.names for word in wrong) or (len(wrong) == 1 and frequency(wrong[0])):
            return False
        return _is_mishearing(wrong, meant, after_determiner)


def _is_mishearing(words: Sequence[str], meant: str, after_determiner: bool) -> bool:
    letters, sound = letters_of("".join(words)), _sound(meant)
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
    if any(letters == meant + ending or meant == letters + ending for ending in _ENDINGS):
        return False
    if any(frequency(word) > EVERYDAY for word in (words[0], words[-1])) and closeness < 90:
        return False  # it would swallow the "to" or "a" beside a term
    return len(meant) >= 4 and closeness >= (60 if len(sound) >= 5 else 75)


def _sound(letters: str) -> str:
    """Metaphone, made deaf to the differences that recognisers miss."""
    return re.sub(r"(.)\1+", r"\1", metaphone(_SILENT_R.sub("", letters)).translate(_UNVOICED))
