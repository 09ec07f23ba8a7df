"""The parts of a recording that are played, one after the other, and how the two clocks relate."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from meetsum.meeting import Span, Turn, text_of
from meetsum.spans import Timeline, middle


@dataclass(frozen=True)
class Cut:
    spans: tuple[Span, ...]  # of the source, in order and apart

    @classmethod
    def without(cls, left_out: Iterable[Span], duration: float) -> "Cut":
        return cls(tuple(Timeline([Span(0.0, duration)]) - Timeline(left_out)))

    @property
    def duration(self) -> float:
        return self._offsets[-1]

    def placed(self, source_s: float) -> float:
        """Return when a moment is played. One that is left out falls on the join."""
        index = max(0, bisect_right(self.spans, source_s, key=lambda span: span.start) - 1)
        span = self.spans[index]
        return self._offsets[index] + min(max(source_s - span.start, 0.0), span.duration)

    def in_source(self, played_s: float) -> float:
        index = min(max(0, bisect_right(self._offsets, played_s) - 1), len(self.spans) - 1)
        return self.spans[index].start + played_s - self._offsets[index]

    def turns(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        """Move turns to the played clock, with the words that are played. Without word times, half must be."""
        for turn in turns:
            words = tuple(
                replace(word, start=self.placed(word.start), end=self.placed(word.end))
                for word in turn.words
                if self._plays(middle(word))
            )
            start, end = self.placed(turn.start), self.placed(turn.end)
            if words or (not turn.words and end > start and end - start >= turn.duration / 2):
                text = turn.text if len(words) == len(turn.words) else text_of(words)
                yield replace(turn, start=start, end=end, text=text, words=words, original=None)

    def _plays(self, source_s: float) -> bool:
        index = bisect_right(self.spans, source_s, key=lambda span: span.start) - 1
        return index >= 0 and source_s <= self.spans[index].end

    @cached_property
    def _offsets(self) -> list[float]:
        return [0.0, *accumulate(span.duration for span in self.spans)]
