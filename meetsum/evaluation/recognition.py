"""What was said: word error rates."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import regex

from meetsum.characters import UNSPACED
from meetsum.evaluation.scores import Scores, library, share
from meetsum.meeting import Turn

_FILLERS = regex.compile(r"\b(?:uh-?huh|m+-?h+m+|h+m+|mm+|u+h+|u+m+|erm?|ah|eh)\b", regex.IGNORECASE)
_WORDS = regex.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")


def spoken_words(text: str, language: str | None = None) -> list[str]:
    """Remove what is only spelling. In scripts without spaces, each character counts as a word.

    English, which an unknown language is taken for, also loses fillers, contractions and the form of its numbers.
    """
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    if language not in (None, "en"):
        return _WORDS.findall(text)
    from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

    # Whisper's normaliser drops whatever stands in round brackets, but a recogniser's are spoken words.
    plain = regex.sub(r"\b(?:ok|o\.k)\b", "okay", _FILLERS.sub(" ", regex.sub(r"[()]", " ", text)))
    words = (word.rstrip(".") for word in EnglishTextNormalizer({})(plain).split())
    return [word for word in words if word]


def word_errors(reference: str, found: str, language: str | None = None) -> Scores:
    said = spoken_words(reference, language)
    edits = _edits(said, spoken_words(found, language))
    return {"wer": share(sum(edits.values()), len(said)), **edits, "words": len(said)}


def speaker_word_errors(reference: Sequence[Turn], found: Sequence[Turn], language: str | None = None) -> Scores:
    """Return cpWER: each speaker's words are joined, and speakers are paired so that errors are fewest."""
    from scipy.optimize import linear_sum_assignment

    said, heard = _words_by_speaker(reference, language), _words_by_speaker(found, language)
    size = max(len(said), len(heard), 1)
    said, heard = (side + [[]] * (size - len(side)) for side in (said, heard))
    costs = [[sum(_edits(truth, guess).values()) for guess in heard] for truth in said]
    errors = sum(costs[row][column] for row, column in zip(*linear_sum_assignment(costs), strict=True))
    return {"cpwer": share(errors, sum(map(len, said))), "cpwer_errors": errors}


def joined_text(turns: Sequence[Turn]) -> str:
    return " ".join(turn.text for turn in sorted(turns, key=lambda turn: turn.start))


def _words_by_speaker(turns: Sequence[Turn], language: str | None) -> list[list[str]]:
    speakers = defaultdict(list)
    for turn in turns:
        speakers[turn.speaker].append(turn)
    return [spoken_words(joined_text(own), language) for own in speakers.values()]


def _edits(said: list[str], heard: list[str]) -> dict[str, int]:
    alignment = library("jiwer").process_words(" ".join(said), " ".join(heard))
    return {kind: getattr(alignment, kind) for kind in ("substitutions", "deletions", "insertions")}
