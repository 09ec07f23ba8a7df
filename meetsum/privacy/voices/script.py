"""Decide for each word whether it is heard as it was said, spoken again or bleeped."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from meetsum.meeting import Meeting, Span, Turn, Word
from meetsum.privacy.names import REMOVED
from meetsum.privacy.voices.sparing import MIN_STRETCH_S, Hides
from meetsum.privacy.voices.words import UNCLEAR, spoken_span, text_of, with_words, words_of
from meetsum.spans import Timeline, middle, padded
from meetsum.terms import SENTENCE_ENDS

MIN_CONFIDENCE = 0.4  # about 3% of words fall below it, and two in five of those are misheard
MIN_AUDIBLE = 0.6  # a spared word that loses more to another voice is spoken again
PRIVATE_MARGIN_S = 0.2
MAX_WORD_LETTERS = 60
BREAK_S = 0.45
CLAUSE_S, MAX_PHRASE_S, MAX_PHRASE_WORDS = 3.0, 9.0, 50
MAX_BORROWED_S = 1.0  # of the pause that follows
CLAUSE_ENDS = tuple(",;:，、")
BLEEP = ""


@dataclass(frozen=True)
class Bleep(Span):
    speaker: str | None  # as the captions name them
    text: str  # the recogniser's guess, which may be a misheard name; or REMOVED


@dataclass(frozen=True)
class Phrase(Span):
    speaker: str | None
    parts: tuple[str, ...]  # text, or BLEEP
    free_until: float  # when the next one is due
    walls: Span  # what is played around it without a break


@dataclass(frozen=True)
class Script:
    captions: tuple[Turn, ...]
    phrases: tuple[Phrase, ...]
    original: Timeline  # copied from the recording
    tones: Timeline  # over private words in a spared voice
    bleeped: tuple[Bleep, ...]


def write_script(
    meeting: Meeting, hidden: Meeting, hides: Hides, spared: Timeline, private: Timeline, played: Timeline,
    silenced: Timeline,
) -> Script:  # fmt: skip
    """`hidden` has the turns of `meeting`, with pseudonyms. `spared` is where only spared people are heard."""
    heard = played - silenced
    audible = Timeline(span for span in spared if span.duration >= MIN_STRETCH_S)
    captions, bleeped = [], []
    replaced: list[Span] = []
    phrases: list[Phrase] = []
    for before, turn in zip(meeting.turns, hidden.turns, strict=True):
        words = words_of(turn)
        # Without word times nobody knows where in the turn a word falls, so it is treated as a whole.
        kept = [word for word in words if not silenced.share_of(word if turn.words else turn)]
        all_again = hides(before.speaker) or (not turn.words and private.share_of(turn) > 0)
        again = [all_again or audible.share_of(spoken_span(word)) < MIN_AUDIBLE for word in kept]
        said_again = [word for word, is_again in zip(kept, again, strict=True) if is_again]
        replaced += [spoken_span(word) for word in said_again] if turn.words or not all_again else [turn]
        bleeped += [
            Bleep(word.start, word.end, turn.speaker, REMOVED if REMOVED in word.text else word.text.strip())
            for word, is_again in zip(kept, again, strict=True)
            if heard.around(middle(word)) and (REMOVED in word.text or (is_again and is_doubtful(word)))
        ]
        shown = [_marked(word) if is_again else word for word, is_again in zip(kept, again, strict=True)]
        if shown:
            captions.append(turn if shown == words else with_words(turn, shown))
        places = [is_again and heard.around(middle(word)) for word, is_again in zip(kept, again, strict=True)]
        for walls, run in groupby(zip(shown, places, strict=True), key=lambda pair: pair[1]):
            if walls:
                phrases += _phrases([word for word, _ in run], turn.speaker, walls)
    own_voice = (audible - Timeline(replaced)) & heard
    tones = padded(private, PRIVATE_MARGIN_S) & own_voice
    return Script(tuple(captions), _with_room(phrases, own_voice), own_voice - tones, tones, tuple(bleeped))


def is_doubtful(word: Word) -> bool:
    return word.confidence < MIN_CONFIDENCE or len(word.text.strip()) > MAX_WORD_LETTERS


def _marked(word: Word) -> Word:
    if REMOVED in word.text or not is_doubtful(word):
        return word
    ending = word.text[-1] * word.text.endswith(SENTENCE_ENDS + CLAUSE_ENDS)
    return replace(word, text=" " * word.text[0].isspace() + UNCLEAR + ending)


def _phrases(words: Sequence[Word], speaker: str | None, walls: Span) -> Iterator[Phrase]:
    first = 0
    for last, word in enumerate(words, 1):
        start = spoken_span(words[first]).start
        if (
            last == len(words)
            or word.text.endswith(SENTENCE_ENDS)
            or spoken_span(words[last]).start - word.end > BREAK_S
            or word.end - start > (CLAUSE_S if word.text.endswith(CLAUSE_ENDS) else MAX_PHRASE_S)
            or last - first >= MAX_PHRASE_WORDS
        ):
            runs = groupby(words[first:last], key=lambda word: REMOVED in word.text or UNCLEAR in word.text)
            parts = tuple(BLEEP if is_bleep else text_of(run).strip() for is_bleep, run in runs)
            yield Phrase(max(start, walls.start), min(word.end, walls.end), speaker, parts, word.end, walls)
            first = last


def _with_room(phrases: Sequence[Phrase], own_voice: Timeline) -> tuple[Phrase, ...]:
    onsets = [*sorted(span.start for span in [*phrases, *own_voice]), float("inf")]
    return tuple(
        replace(phrase, free_until=min(onset, phrase.end + MAX_BORROWED_S, phrase.walls.end))
        for phrase in sorted(phrases, key=lambda phrase: phrase.start)
        for onset in [onsets[bisect_left(onsets, phrase.end)]]
    )
