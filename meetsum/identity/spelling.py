"""The words of a line, and what their spelling tells."""

import re

from jellyfish import metaphone

WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)?")
ADDRESS = re.compile(r"(?<!\S)\S*?(?:[/@\\_=`]|\w\.\w)\S*")  # links, paths and code
_UNVOICED = str.maketrans("BVZ0E", "PFSTA", "HWY ")
_SILENT_R = re.compile(r"(?<=[aeiou])r(?=[^aeiouyr])")  # as it is in many accents


def is_capitalised(word: re.Match[str]) -> bool:
    """Inside a sentence, where a capital tells of a name."""
    return word[0].istitle() and bool(re.fullmatch(r"[\w,] ", word.string[max(0, word.start() - 2) : word.start()]))


def sound_of(letters: str) -> str:
    """Metaphone, made deaf to the differences that recognisers miss."""
    return re.sub(r"(.)\1+", r"\1", metaphone(_SILENT_R.sub("", letters)).translate(_UNVOICED))
