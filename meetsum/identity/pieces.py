"""Cut speech into short pieces, each with the picture's evidence of who speaks it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Literal

import numpy as np

from meetsum.identity.speaking import lips, marks
from meetsum.meeting import Span, Speech
from meetsum.sight import Sight
from meetsum.spans import SpanIndex

MAX_PIECE_S = 3.0
SLIVER_S = 0.7
ONSET_S = 0.45
MIN_SURE_S = 1.2  # a call does not mark a murmur, nor do lips show it
SURE = 0.45  # the lead in evidence that corrects the sound
OVERLAPPED = 0.4  # of a piece, in which another voice is heard too


@dataclass(frozen=True)
class Piece(Speech):
    evidence: dict[str, float]  # for each person in sight, from 0 to 1
    source: Literal["border", "alone", "lips"]
    is_overlapped: bool
    caller: str | None  # whom the call marked just as this voice set in

    @property
    def leader(self) -> tuple[str, float]:
        """The person with the most evidence, and their lead over anyone else."""
        (person, best), (_, second) = [*Counter(self.evidence).most_common(2), ("", 0), ("", 0)][:2]
        return person, best - second

    @property
    def is_clear(self) -> bool:
        return self.duration >= MIN_SURE_S and not self.is_overlapped and bool(self.evidence)

    @property
    def sure(self) -> str | None:
        person, lead = self.leader
        return person if self.is_clear and lead >= SURE else None


def pieces_of(speech: Sequence[Speech], sight: Sight) -> Iterator[Piece]:
    highlights = sorted(marks(sight, speech), key=lambda one: one.start)
    moves = [one.start for one in highlights]
    lit, voices, mouths = SpanIndex(highlights), SpanIndex(speech), SpanIndex(list(lips(sight, speech)))
    for span in speech:
        new = highlights[bisect_left(moves, span.start - ONSET_S) : bisect_right(moves, span.start + ONSET_S)]
        is_answered = len(new) == 1 and new[0].overlap(span) >= 0.5 * min(span.duration, 2)
        inside = moves[bisect_right(moves, span.start + SLIVER_S) : bisect_left(moves, span.end - SLIVER_S)]
        for first, last in pairwise([span.start, *dict.fromkeys(inside), span.end]):
            for start, end in pairwise(np.linspace(first, last, ceil((last - first) / MAX_PIECE_S) + 1).tolist()):
                piece = Span(start, end)
                evidence: dict[str, float] = defaultdict(float)
                for one in (marked := lit.overlapping(piece)):
                    evidence[one.speaker] += one.overlap(piece) / piece.duration
                for mouth in [] if marked else mouths.overlapping(piece):
                    if np.isfinite(motion := mouth.mean_during(piece)):
                        evidence[mouth.speaker] = max(0.0, motion)
                others_s = sum(one.overlap(piece) for one in voices.overlapping(piece) if one.speaker != span.speaker)
                yield Piece(
                    start,
                    end,
                    span.speaker,
                    dict(evidence),
                    "lips" if not marked else "border" if any(one.is_border for one in marked) else "alone",
                    others_s > OVERLAPPED * piece.duration,
                    new[0].speaker if is_answered and start == span.start else None,
                )
