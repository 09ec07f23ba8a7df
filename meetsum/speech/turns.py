"""Give every word a speaker, and gather the words into turns."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from meetsum.meeting import MAX_TURN_S, Span, Speech, Turn, Word, merge_spans, text_of
from meetsum.terms import SENTENCE_ENDS

MAX_PAUSE_S = 2.0
# What a change of speaker costs, in seconds of contrary evidence: people seldom swap in mid-sentence.
CHANGE_IN_SENTENCE = 0.7
CHANGE_AT_BREAK = 0.02
BREAK_S = 0.5


def make_turns(words: Sequence[Word], speech: Sequence[Speech]) -> list[Turn]:
    turns: list[Turn] = []
    for speaker, pairs in groupby(zip(words, _speakers(words, speech), strict=True), key=lambda pair: pair[1]):
        for part in _split([word for word, _ in pairs]):
            turns.append(Turn(part[0].start, part[-1].end, f"t{len(turns) + 1}", speaker, text_of(part), tuple(part)))
    return turns


def without_phantoms(
    turns: Sequence[Turn], speech: Sequence[Speech], named: Collection[str] = ()
) -> tuple[list[Turn], list[Speech]]:
    """Drop the voices that said no word, and number the rest by their first, but for those already named."""
    speakers = dict.fromkeys(turn.speaker for turn in turns if turn.speaker and turn.speaker not in named)
    labels = {speaker: f"Speaker {number}" for number, speaker in enumerate(speakers, 1)}
    labels |= {turn.speaker: turn.speaker for turn in turns if turn.speaker and turn.speaker in named}
    return (
        [replace(turn, speaker=turn.speaker and labels[turn.speaker]) for turn in turns],
        [replace(span, speaker=labels[span.speaker]) for span in speech if span.speaker in labels],
    )


def _speakers(words: Sequence[Word], speech: Sequence[Speech]) -> list[str]:
    """Find the sequence of speakers that best fits who was heard, by Viterbi's method."""
    if not words:
        return []
    names = sorted({span.speaker for span in speech})
    timelines = [merge_spans(span for span in speech if span.speaker == name) for name in names]
    best = np.zeros(len(names))
    came_from = []
    for previous, word in zip([words[0], *words], words, strict=False):
        at_break = previous.text.endswith(SENTENCE_ENDS) or word.start - previous.end > BREAK_S
        changed = best.max() - (CHANGE_AT_BREAK if at_break else CHANGE_IN_SENTENCE)
        came_from.append(np.where(best >= changed, np.arange(len(names)), best.argmax()))
        best = np.maximum(best, changed) + [_fit(word, timeline) for timeline in timelines]
    path = [int(best.argmax())]
    for step in reversed(came_from[1:]):
        path.append(step[path[-1]])
    return [names[index] for index in reversed(path)]


def _fit(word: Word, timeline: list[Span]) -> float:
    """Measure how long a person is heard during a word; if not at all, count a little against them by distance."""
    first = bisect_left(timeline, word.start, key=lambda span: span.end)
    last = bisect_right(timeline, word.end, key=lambda span: span.start)
    near = timeline[max(0, first - 1) : last + 1]
    distance = min(max(0.0, span.start - word.end, word.start - span.end) for span in near)
    return sum(word.overlap(span) for span in near) - 0.1 * distance / (1 + distance)


def _split(words: list[Word]) -> list[list[Word]]:
    """Cut one person's words at long pauses, and at the last sentence end that keeps a turn short."""
    parts: list[list[Word]] = [[]]
    for word in words:
        if parts[-1] and word.start - parts[-1][-1].end > MAX_PAUSE_S:
            parts.append([])
        while (part := parts[-1]) and word.end - part[0].start > MAX_TURN_S:
            cut = max((i for i, said in enumerate(part, 1) if said.text.endswith(SENTENCE_ENDS)), default=len(part))
            parts[-1:] = [part[:cut], part[cut:]]
        parts[-1].append(word)
    return parts
