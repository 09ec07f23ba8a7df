"""Find the names and jargon in what people typed, whose spelling can be trusted more than a recogniser's."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from meetsum.characters import letters_of
from meetsum.english import could_be_typo, frequency
from meetsum.identity.spelling import ADDRESS, WORD, is_capitalised, sound_of

MAX_PICKED_TERMS = 500


def terms_in(texts: Iterable[str]) -> list[str]:
    """Pick the names and jargon out of agenda or chat lines, the most used first. Likely typos are left out."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    deliberate = set()
    for text in texts:
        text = ADDRESS.sub(" ", text)
        for match in WORD.finditer(text):
            word = match[0]
            is_cut_off = text.startswith(("...", "…"), match.end())  # as in the quotation above a reply
            if 4 <= len(word) <= 30 and word.isalpha() and not is_cut_off and not frequency(word):
                spellings[word.casefold()][word] += 1
                if not word[1:].islower() or is_capitalised(match):
                    deliberate.add(word.casefold())
    picked: dict[str, str] = {}
    for key in sorted(spellings, key=lambda key: -spellings[key].total())[: 4 * MAX_PICKED_TERMS]:
        word = max(spellings[key], key=lambda word: (spellings[key][word], not word.islower()))
        is_meant = key in deliberate or (word.istitle() and spellings[key][word] > 1)
        if is_meant or ((word.istitle() or spellings[key].total() > 1) and not could_be_typo(word)):
            picked.setdefault(sound_of(letters_of(word)), word)  # of two that sound alike, the rarer is the slip
    return list(picked.values())[:MAX_PICKED_TERMS]
