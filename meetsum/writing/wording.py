"""Plain handling of words: tidying speech, and comparing what was written with what was said."""

import re

import regex

from meetsum.terms import SENTENCE_ENDS, root, terms

_FILLER = re.compile(
    r"(?<![\w'-])(?:[Uu]+[mh]+|[Ee]rm?|[Hh]mm+|[Mm]m+-hmm|(?<!\w )(?:[Mm]m+|[Yy]ou know,|I mean,))(?![\w'-])[,.]?\s*"
)
_REPEAT = re.compile(r"\b((?:[^\W\d]+(?:'\w+)? ){0,2}[^\W\d]+(?:'\w+)?)(?:,? \1(?![\w']))+", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"\b([a-z]{1,5})- (?=\1)")
_WORD = regex.compile(r"\d+(?:[.,:]\d+)*|[\p{L}\p{M}]+")
_SENTENCE_END = re.compile(r"(?<=[.?!।؟])(?<!\b[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\bMrs\.)\s+|(?<=[。？！])")

# Not "march", "may" or "august", which are other words too.
_UNCASED_DATE = re.compile(
    r"(?<![\w./@-])(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|april|june|july|september|october"
    r"|november|december)(?![\w/@]|\.\w)"
)

NEGATION = re.compile(r"\b(?:not|no|never)\b|n't", re.IGNORECASE)
NUMBER_WORDS = frozenset(
    """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen
    half quarter third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth thirtieth""".split()
)
DATE_WORDS = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december today tonight tomorrow yesterday noon midnight fortnight""".split()
)
FUNCTION_WORDS = frozenset(
    """a about after again all also an and any are as at be because been before being both but by can cannot could d
    did didn do does doesn don done down each for from get go going gonna got had has have he her here him his how i
    if in into is isn it its just kind know like ll m may me mean might more much must my no not now of off oh ok okay
    on one only onto or other our out over per re really right s said say shall she should since so some still such
    sure t than that the their them then there these they thing things think this those to too under until up us ve
    very via was we well were what when where whether which while who whose why will with within without won would
    yeah yes yet you your""".split()
)


def tidy(text: str) -> str:
    """Take out English fillers, stutters and false starts, and nothing that carries meaning."""

    def once(match: re.Match[str]) -> str:
        """Only little words stutter safely: "twenty twenty" is a year, and "if it fails, it fails over" a sentence."""
        said = set(words(match[1]))
        return match[1] if said <= FUNCTION_WORDS - {"no", "one", "oh"} else match[0]

    plain = text.replace("’", "'").replace("…", " ").replace("...", " ")
    return _REPEAT.sub(once, " ".join(_BROKEN_WORD.sub("", _FILLER.sub("", plain)).split()))


def with_dates_cased(text: str) -> str:
    """A recogniser can write a whole stretch in small letters."""
    return _UNCASED_DATE.sub(lambda word: word[0].title(), text)


def words(text: str) -> list[str]:
    return [term for word in _WORD.findall(text.lower()) for term in ([word] if word.isascii() else terms(word))]


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def stem(word: str) -> str:
    return word if word[0].isdigit() else root(word)[:5]


def content(text: str) -> set[str]:
    """Return the stems of the words that carry a text's meaning."""
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text  # "iPads" keeps its case


def as_sentence(text: str) -> str:
    text = capitalised(text.strip(" ,;:-"))
    return text if text.endswith((*SENTENCE_ENDS, '"')) else f"{text}."
