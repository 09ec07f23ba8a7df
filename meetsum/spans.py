"""Arithmetic on spans of time."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import frexp
from typing import TYPE_CHECKING, Generic, TypeVar

from meetsum.meeting import Span, merge_spans

if TYPE_CHECKING:
    import numpy as np

Kind = TypeVar("Kind", bound=Span)


class Timeline:
    """A set of moments, as spans in order and apart."""

    def __init__(self, spans: Iterable[Span] = (), max_gap_s: float = 0.0) -> None:
        self.spans = merge_spans((span for span in spans if span.duration > 0), max_gap_s)

    def __iter__(self) -> Iterator[Span]:
        return iter(self.spans)

    def __or__(self, other: Iterable[Span]) -> "Timeline":
        return Timeline([*self, *other])

    def __and__(self, other: "Timeline") -> "Timeline":
        return Timeline(part for span in self for part in other.within(span))

    def __sub__(self, other: "Timeline") -> "Timeline":
        rest: list[Span] = []
        for span in self:
            holes = other.within(span)
            rest += map(Span, [span.start, *(hole.end for hole in holes)], [*(hole.start for hole in holes), span.end])
        return Timeline(rest)

    def within(self, span: Span) -> list[Span]:
        first = bisect_right(self.spans, span.start, key=lambda own: own.end)
        last = bisect_left(self.spans, span.end, key=lambda own: own.start)
        return [Span(max(own.start, span.start), min(own.end, span.end)) for own in self.spans[first:last]]

    def share_of(self, span: Span) -> float:
        """A span of no length counts as the moment around it."""
        span = span if span.duration > 0 else widened(span, 0.001)
        return seconds_in(self.within(span)) / span.duration

    def around(self, time: float) -> Span | None:
        index = bisect_right(self.spans, time, key=lambda own: own.start) - 1
        return self.spans[index] if index >= 0 and time <= self.spans[index].end else None


class SpanIndex(Generic[Kind]):
    """Find, among spans that may overlap one another, those at a given time. They come in the order given."""

    def __init__(self, spans: Sequence[Kind]) -> None:
        self._spans = spans
        # Lengths of another magnitude are kept apart, or one long span would bring every later one into each search.
        alike: dict[int, list[int]] = defaultdict(list)
        for place in sorted(range(len(spans)), key=lambda place: spans[place].start):
            alike[max(0, frexp(spans[place].duration)[1]) // 4].append(place)
        self._groups = [
            (places, [spans[at].start for at in places], list(accumulate((spans[at].end for at in places), max)))
            for places in alike.values()
        ]

    def places_touching(self, span: Span) -> list[int]:
        return sorted(
            place
            for places, starts, latest_ends in self._groups
            for place in places[bisect_left(latest_ends, span.start) : bisect_right(starts, span.end)]
            if self._spans[place].end >= span.start
        )

    def overlapping(self, span: Span) -> list[Kind]:
        return [self._spans[place] for place in self.places_touching(span) if self._spans[place].overlap(span)]


def seconds_in(spans: Iterable[Span]) -> float:
    return sum(span.duration for span in spans)


def widened(span: Span, margin_s: float) -> Span:
    return Span(max(0.0, span.start - margin_s), span.end + margin_s)


def padded(spans: Iterable[Span], margin_s: float) -> Timeline:
    return Timeline(widened(span, margin_s) for span in spans)


def middle(span: Span) -> float:
    return (span.start + span.end) / 2


def pieces(span: Span, most_s: float) -> list[Span]:
    """Cut a span into equal parts."""
    count = int(span.duration // most_s) + 1
    edges = [span.start + span.duration * number / count for number in range(count)] + [span.end]
    return list(map(Span, edges, edges[1:]))


def spans_where(marks: "np.ndarray", step_s: float, start_s: float = 0.0) -> list[Span]:
    """Return the runs of true marks, of which there is one for each step."""
    import numpy as np

    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2) * step_s + start_s
    return [Span(start, end) for start, end in edges.tolist()]
