"""Find the words that were heard as a spared person's, and that a platform's record gives to someone else."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from meetsum.meeting import Turn, Word
from meetsum.privacy.voices.sparing import Hides
from meetsum.privacy.voices.words import key_of, split, text_of, with_words
from meetsum.spans import SpanIndex, Timeline, middle, padded

INSTANT_S = 0.001  # a word may have no length


def without_disputed_speakers(
    heard: Sequence[Turn], hidden: Sequence[Turn], record: Iterable[Turn], hides: Hides
) -> Iterator[tuple[Turn, Turn]]:
    """Yield each turn as heard and as hidden, with such words as turns of nobody's.

    Hiding comes first, for it would miss a number that is cut in two. The record has no text if it gives only times.
    """
    known = SpanIndex(sorted(record, key=lambda turn: turn.start))
    for before, turn in zip(heard, hidden, strict=True):
        near = [] if hides(before.speaker) else known.overlapping(turn)
        disputed = [word for word in before.words if _is_disputed(word, before.speaker, near, hides)]
        yield from _parts(before, turn, padded(disputed, INSTANT_S)) if disputed else [(before, turn)]


def _is_disputed(word: Word, speaker: str | None, during_turn: Sequence[Turn], hides: Hides) -> bool:
    now = [one for one in during_turn if one.start <= middle(word) <= one.end]
    if not any(hides(one.speaker) for one in now):
        return bool(now) and all(one.speaker != speaker for one in during_turn)
    said_by = {one.speaker for one in now if key_of(word.text) in map(key_of, split(one.text))}
    return speaker not in said_by or any(map(hides, said_by))


def _parts(before: Turn, turn: Turn, disputed: Timeline) -> Iterator[tuple[Turn, Turn]]:
    first = 0
    for number, (is_disputed, run) in enumerate(groupby(turn.words, lambda word: bool(disputed.around(middle(word))))):
        part = with_words(replace(turn, id=f"{turn.id}.{number}" if number else turn.id), list(run))
        last = bisect_right(before.words, part.end + INSTANT_S, first, key=lambda word: word.end)
        words, first = before.words[first:last], last
        own = replace(part, speaker=before.speaker, text=text_of(words).strip(), words=words)
        yield (replace(own, speaker=None), replace(part, speaker=None)) if is_disputed else (own, part)
