"""Take the words of a transcript that the user edited, and keep the times that were heard."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from rapidfuzz.distance import Levenshtein

from meetsum.errors import InputError
from meetsum.meeting import Meeting, Span, Turn, Word, participants_of
from meetsum.privacy.names.pseudonyms import PATTERN, REMOVED
from meetsum.privacy.voices.script import is_doubtful
from meetsum.privacy.voices.words import UNCLEAR, key_of, rounded, split, spread, text_of, with_words, words_of
from meetsum.spans import Timeline, middle, padded
from meetsum.text import as_seen, clock

MAX_LETTERS = 3_000_000  # some fifty hours of talk
MIN_SHARED = 0.5  # of the recognised words
WORD_S = 0.3  # given to a word that the recogniser missed
MAX_WORDS_PER_S, SPARE_WORDS = 8, 8
NEAR_OMISSION_S = 1.5
_REMARK = re.compile(rf"(?!{re.escape(UNCLEAR)}|{re.escape(REMOVED)})\[[^\[\]]{{0,80}}\]")  # such as [laughs]


@dataclass(frozen=True)
class _Token:
    word: Word
    turn: int
    speaker: str | None
    is_mark: bool = False  # a pseudonym or a bleep, which stands for whatever was recognised there

    @property
    def key(self) -> str:
        return key_of(self.word.text)


@dataclass(frozen=True)
class Corrected:
    meeting: Meeting
    covered: frozenset[Word] = frozenset()  # its words that the file hides. They stay, so that names are found again.


_Pair = tuple[list[_Token], list[_Token]]  # recognised, given
_Labels = dict[str | None, str | None]  # a speaker in the file -> in the meeting


def with_corrections(
    meeting: Meeting, given: Meeting, left_out: Sequence[Span] = (), pseudonyms: Collection[str] = ()
) -> Corrected:
    """Every word that `given` spells out is certain, unless it still carries the recogniser's doubt."""
    if sum(len(turn.text) for turn in given.turns) > MAX_LETTERS:
        raise InputError(f"a transcript of corrections may have up to {MAX_LETTERS:,} letters. Give this recording's.")
    if left_out and not given.timed:
        raise InputError("it has no times, so what --from, --to and --omit leave out cannot be told. Give a .vtt file.")
    heard = [_Token(word, n, turn.speaker) for n, turn in enumerate(meeting.turns) for word in words_of(turn)]
    written = list(_written(given, meeting, pseudonyms))
    # A transcript of the whole recording holds what is left out; redacted captions do not, and have another clock.
    gone = Timeline(left_out)
    rest = [token for token in written if not gone.around(middle(token.word))]
    count, written = len(written), min(rest, written, key=lambda tokens: _distance([(heard, tokens)]))
    who = _speakers(heard, written)
    pairs = min([(heard, written)], _by_speaker(heard, written, who), key=_distance)
    shared = sum(step.src_end - step.src_start for pair in pairs for step in _steps(*pair) if step.tag == "equal")
    marks = sum(token.is_mark for _, new in pairs for token in new)
    if not shared or shared < MIN_SHARED * (len(heard) - marks):
        raise InputError("most of its words are not this recording's. Edit the transcript or captions made from it.")
    edit = _Edit(meeting, padded(left_out, NEAR_OMISSION_S), who, is_trimmed=len(written) < count)
    for pair in pairs:
        edit.apply(*pair)
    turns = edit.turns()
    inferred = [person.name for person in meeting.participants if person.inferred]
    spoke = {person.name: person for person in participants_of(turns, inferred)}
    participants = tuple(spoke.get(one.name, one) for one in meeting.participants)
    return Corrected(replace(meeting, turns=turns, participants=participants), frozenset(map(rounded, edit.covered)))


def without_covered(hidden: Meeting, covered: Collection[Word]) -> tuple[Meeting, list[Span]]:
    """Remove the covered words that no pseudonym has replaced, which the user hid by hand. Say when they were said."""
    turns, spans = [], []
    for turn in hidden.turns:
        words: list[Word] = []
        for is_covered, group in groupby(turn.words, key=covered.__contains__):
            run = list(group)
            if is_covered:
                ending = run[-1].text[len(run[-1].text.rstrip(".,;:?!…。、，？！")) :]
                run = [Word(run[0].start, run[-1].end, " " * run[0].text[0].isspace() + REMOVED + ending)]
                spans.append(Span(run[0].start, run[0].end))
            words += run
        turns.append(turn if tuple(words) == turn.words else with_words(turn, words))
    return replace(hidden, turns=tuple(turns)), spans


def _written(given: Meeting, meeting: Meeting, pseudonyms: Collection[str]) -> Iterator[_Token]:
    own = (rf"(?<!\w){re.escape(name)}(?!\w)" for name in pseudonyms)
    marks = re.compile("|".join([rf"\b{PATTERN}", re.escape(UNCLEAR), re.escape(REMOVED), *own]))
    untouched = {turn.text for turn in meeting.turns}
    for number, turn in enumerate(given.turns):
        # JSON holds a turn twice, as text and as words, and the user edits one of them.
        is_in_words = turn.words and (turn.text in untouched or turn.text == text_of(turn.words).strip())
        words = words_of(turn if is_in_words else replace(turn, text=_REMARK.sub(" ", as_seen(turn.text)), words=()))
        marked = Timeline(Span(*match.span()) for match in marks.finditer(text_of(words)))
        for word, end in zip(words, accumulate(len(word.text) for word in words), strict=True):
            is_mark = bool(marked.within(Span(end - len(word.text), end)))
            is_spaced = word.text[0].isspace() or (word is words[0] and len(split(word.text * 2)) == 1)
            yield _Token(replace(word, text=" " * is_spaced + word.text.strip()), number, turn.speaker, is_mark)


def _keys(tokens: Sequence[_Token]) -> list[str | None]:
    return [None if token.is_mark else token.key for token in tokens]


def _steps(old: Sequence[_Token], new: Sequence[_Token]) -> list:
    return list(Levenshtein.opcodes(_keys(old), _keys(new)))


def _distance(pairs: Sequence[_Pair]) -> int:
    return sum(Levenshtein.distance(_keys(old), _keys(new)) for old, new in pairs)


def _speakers(heard: list[_Token], written: list[_Token]) -> _Labels:
    """Find who the file's speakers are, by the pairs of words that only one person said."""
    said_by: dict[tuple[str, str], set[str | None]] = defaultdict(set)
    for token, following in pairwise(heard):
        said_by[token.key, following.key].add(token.speaker)
    votes: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for token, following in pairwise(written):
        if len(speakers := said_by.get((token.key, following.key), set())) == 1:
            votes[token.speaker].update(speakers)
    return {label: counts.most_common(1)[0][0] for label, counts in votes.items()}


def _by_speaker(heard: list[_Token], written: list[_Token], who: _Labels) -> list[_Pair]:
    """Where people talk at once, captions put their words in another order than turns do."""
    pairs: dict[str | None, _Pair] = defaultdict(lambda: ([], []))
    for token in heard:
        pairs[token.speaker][0].append(token)
    for token in written:
        pairs[who.get(token.speaker, token.speaker)][1].append(token)
    return list(pairs.values())


class _Edit:
    def __init__(self, meeting: Meeting, near_omission: Timeline, who: _Labels, is_trimmed: bool) -> None:
        """`is_trimmed`: words were dropped from the file by estimated times, so that a missing one means nothing."""
        self.covered: list[Word] = []
        self._is_trimmed = is_trimmed
        self._meeting, self._near_omission, self._who = meeting, near_omission, who
        self._words: dict[int, list[Word]] = defaultdict(list)
        self._added: list[Turn] = []

    def apply(self, old: list[_Token], new: list[_Token]) -> None:
        for is_same, run in groupby(_steps(old, new), key=lambda step: step.tag == "equal"):
            steps = list(run)
            first, last = steps[0].src_start, steps[-1].src_end
            new_first, new_last = steps[0].dest_start, steps[-1].dest_end
            was, now = old[first:last], new[new_first:new_last]
            before = (old[first - 1], new[new_first - 1]) if first and new_first else None
            after = (old[last], new[new_last]) if last < len(old) and new_last < len(new) else None
            start = before[0].word.end if before else 0.0
            room = Span(start, max(start, after[0].word.start if after else self._meeting.duration))
            if is_same:
                self._swap(was, now)
            elif len(now) != len(was) and self._near_omission.share_of(room):
                # The new words may be those that are to be left out.
                is_hiding = any(token.is_mark for token in now) or (len(now) < len(was) and not self._is_trimmed)
                self._cover(was, now) if is_hiding else self._keep(was)
            elif len(now) > len(was) + SPARE_WORDS + MAX_WORDS_PER_S * room.duration:
                raise InputError(f"at {clock(start)} it has more words than there is time for. Take some out.")
            elif any(token.is_mark for token in now):
                self._around_marks(was, now)
            elif len(now) == len(was):
                self._swap(was, now)
            else:
                self._rewrite(was, now, room, before, after)

    def turns(self) -> tuple[Turn, ...]:
        kept = [with_words(turn, self._words[n]) for n, turn in enumerate(self._meeting.turns) if self._words[n]]
        return tuple(sorted([*kept, *self._added], key=lambda turn: turn.start))

    def _keep(self, tokens: Sequence[_Token]) -> None:
        for token in tokens:
            self._words[token.turn].append(token.word)

    def _cover(self, old: Sequence[_Token], new: Sequence[_Token]) -> None:
        self._keep(old)
        spelled, is_bleep = set(_keys(new)), any(UNCLEAR in token.word.text for token in new)
        self.covered += [one.word for one in old if one.key not in spelled and not (is_bleep and is_doubtful(one.word))]

    def _swap(self, old: Sequence[_Token], new: Sequence[_Token]) -> None:
        for was, now in zip(old, new, strict=True):
            confidence = now.word.confidence if was.key == now.key else 1.0
            self._words[was.turn].append(replace(was.word, text=now.word.text, confidence=confidence))

    def _around_marks(self, old: list[_Token], new: list[_Token]) -> None:
        """Marks keep what was recognised, so that a name is found again, and a bleep stays one."""
        marks = [place for place, token in enumerate(new) if token.is_mark]
        if len(old) == len(new):
            for was, now in zip(old, new, strict=True):
                self._cover([was], [now]) if now.is_mark else self._swap([was], [now])
            return
        leading = min(marks[0], max(0, len(old) - 1))
        trailing = min(len(new) - 1 - marks[-1], max(0, len(old) - 1 - leading))
        self._swap(old[:leading], new[:leading])
        self._cover(old[leading : len(old) - trailing], new[leading : len(new) - trailing])
        self._swap(old[len(old) - trailing :], new[len(new) - trailing :])

    def _rewrite(
        self, old: list[_Token], new: list[_Token], room: Span, before: tuple[_Token, _Token] | None,
        after: tuple[_Token, _Token] | None,
    ) -> None:  # fmt: skip
        """New words join the turn that the rest of their line is in; a whole new line becomes a turn."""
        unclaimed = {turn: [token.word for token in own] for turn, own in groupby(old, key=lambda token: token.turn)}
        for line, run in groupby(new, key=lambda token: token.turn):
            tokens = list(run)
            texts, speaker = [token.word.text for token in tokens], self._who.get(tokens[0].speaker)
            length = min(room.duration, WORD_S * len(texts))
            span = Span(room.start, room.start + length)
            if before and before[1].turn == line:
                turn: int | None = before[0].turn
            elif after and after[1].turn == line:
                turn, span = after[0].turn, Span(room.end - length, room.end)
            else:
                turn = next((n for n in unclaimed if self._meeting.turns[n].speaker == speaker), None)
                start = min(max(tokens[0].word.start, room.start), room.end - length)
                span = Span(start, start + length)
            if turn is None:
                words, name = tuple(spread(texts, span)), f"added{len(self._added) + 1}"
                self._added.append(Turn(span.start, span.end, name, speaker, text_of(words).strip(), words))
            else:
                own = unclaimed.pop(turn, None)
                self._words[turn] += spread(texts, Span(own[0].start, own[-1].end) if own else span)
