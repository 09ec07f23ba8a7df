"""Find a moment again, in minutes that may have been heard or cut in another way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from meetsum.meeting import Span, Turn, Word, text_of
from meetsum.review.edits import Moment, Times
from meetsum.review.tokens import has_word_times, key_of, keys_of, likeness, words_of
from meetsum.spans import SpanIndex, Timeline, middle, seconds_in

ALIKE = 0.5  # the share of its words that a moment must still have
SAME_TURN = 0.7  # intersection over union
SLACK_S = 0.5  # by which two runs may differ about the time of a word
SHORTEST_S = 0.1  # some transcripts give a turn no length


@dataclass(frozen=True)
class Piece:
    """The words `first` to `stop` of the turn at this place."""

    place: int
    words: list[Word]
    first: int
    stop: int

    @property
    def own(self) -> list[Word]:
        return self.words[self.first : self.stop]


class Locator:
    def __init__(self, turns: Sequence[Turn]) -> None:
        self.turns = turns
        self._index = SpanIndex(turns)

    def during(self, span: Span) -> list[int]:
        """The places of the turns that touch the span, the closest match first."""
        span = lasting(span)
        near = self._index.places_touching(Span(span.start - SHORTEST_S, span.end))
        fits = {place: agreement(self.turns[place], span) for place in near}
        return sorted(
            (place for place in near if fits[place]), key=lambda place: (-fits[place], self.turns[place].start)
        )

    def moment_at(self, span: Span, shown: str) -> Moment:
        """Anchor a turn that reads as `shown`, perhaps after corrections."""
        pieces = self.locate(span, shown) or self._by_time(self._in_a_row(self.during(span)), span)
        said = text_of(word for piece in pieces for word in piece.own)
        return Moment(start=round(span.start, 3), end=round(span.end, 3), said=said or shown)

    def holding(self, moment: Moment) -> list[int]:
        """The turns in which the moment's words are heard; none if something else is said then."""
        if pieces := self.locate(moment.span, moment.said):
            return [piece.place for piece in pieces]
        places, said = self._in_a_row(self.during(moment.span)), keys_of(moment.said)
        heard = [key for place in places for key in keys_of(self.turns[place].text)]
        return places if LCSseq.similarity(said, heard) >= ALIKE * len(said) else []

    def exactly(self, span: Span, text: str) -> list[Piece]:
        runs = (self._run(row, keys_of(text), span) for row in self._rows(span))
        return next((pieces for pieces in runs if self._is_in_place(pieces, span)), [])

    def locate(self, span: Span, *texts: str) -> list[Piece]:
        """The very words of a turn that read as one of the texts, or nothing if their edges are unsure."""
        if pieces := next(filter(None, (self.exactly(span, text) for text in texts)), None):
            return pieces

        def fit(pieces: list[Piece]) -> float:
            found = [key_of(word.text) for piece in pieces for word in piece.own]
            return max(likeness(found, keys_of(text)) for text in texts)

        best = max((self._by_time(row, span) for row in self._rows(span)), key=fit, default=[])
        return best if fit(best) >= ALIKE and self._is_in_place(best, span) else []

    def _rows(self, span: Span) -> list[list[int]]:
        """The turns that the span may have become: those of one speaker, or of several in turn."""
        places = self.during(span)
        speakers = dict.fromkeys(self.turns[place].speaker for place in places)
        rows = [self._in_a_row([place for place in places if self.turns[place].speaker == who]) for who in speakers]
        return [*rows, self._in_a_row(places)]

    def _is_in_place(self, pieces: Sequence[Piece], span: Span) -> bool:
        """If a turn still has these very times, the same short word in a neighbour's turn is another one."""
        fits = {place: agreement(self.turns[place], span) for place in self.during(span)}
        is_uncut = max(fits.values(), default=0) >= SAME_TURN
        return any(fits[piece.place] >= ALIKE or not is_uncut for piece in pieces)

    def _in_a_row(self, places: Sequence[int]) -> list[int]:
        """Leave out whoever talks over the best matches."""
        row: list[int] = []
        for place in places:
            turn = self.turns[place]
            others = (self.turns[other] for other in row)
            if all(2 * turn.overlap(other) <= min(turn.duration, other.duration) for other in others):
                row.append(place)
        return sorted(row, key=lambda place: self.turns[place].start)

    def _run(self, row: Sequence[int], wanted: list[str], span: Span) -> list[Piece]:
        words = {place: words_of(self.turns[place]) for place in row}
        cells = [(place, number, word) for place in row for number, word in enumerate(words[place])]
        keys = [key_of(word.text) for _, _, word in cells]
        starts = [n for n in range(len(keys) - len(wanted) + 1) if wanted and keys[n : n + len(wanted)] == wanted]
        if not starts:
            return []
        first = min(starts, key=lambda n: abs(cells[n][2].start - span.start))
        run = cells[first : first + len(wanted)]
        turn = self.turns[run[0][0]]
        slack_s = SLACK_S if has_word_times(turn) else max(SLACK_S, turn.duration / 4)
        if not lasting(span).overlap(Span(run[0][2].start - slack_s, run[-1][2].end + slack_s)):
            return []
        numbers = {place: [number for own, number, _ in run if own == place] for place in row}
        return [Piece(place, words[place], own[0], own[-1] + 1) for place, own in numbers.items() if own]

    def _by_time(self, row: Sequence[int], span: Span) -> list[Piece]:
        pieces = []
        for place in row:
            turn, words = self.turns[place], words_of(self.turns[place])
            inside = [n for n, word in enumerate(words) if span.start <= middle(word) <= span.end]
            if span.start - SLACK_S <= turn.start and turn.end <= span.end + SLACK_S and inside:
                pieces.append(Piece(place, words, 0, len(words)))
            elif inside and has_word_times(turn):
                pieces.append(Piece(place, words, inside[0], inside[-1] + 1))
            elif inside and turn.overlap(span) > SLACK_S:
                return []
        return pieces


def lasting(span: Span) -> Span:
    return Span(span.start, max(span.end, span.start + SHORTEST_S))


def agreement(one: Span, other: Span) -> float:
    """Their intersection over their union."""
    one, other = lasting(one), lasting(other)
    shared = one.overlap(other)
    return shared / (one.duration + other.duration - shared) if shared > 0.001 else 0.0  # stored times are rounded


def spans_of(times: Times) -> list[Span]:
    return [Span(*pair) for pair in times]


def times_of(spans: Iterable[Span]) -> Times:
    return tuple((round(span.start, 3), round(span.end, 3)) for span in spans)


def beyond(gaps: Sequence[Span], others: Sequence[Span], span: Span) -> bool:
    """Whether the gaps take something of the span that the others do not."""
    return seconds_in((Timeline(gaps) - Timeline(others)).within(lasting(span))) > 1e-6
