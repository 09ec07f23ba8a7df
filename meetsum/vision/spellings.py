"""Give each person one spelling, where their tag was misread or cut short in a small tile."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from meetsum.characters import letters_of
from meetsum.meeting import Span
from meetsum.spans import SpanIndex, seconds_in

SAME_NAME = 82
RARE = 0.25  # of the other spelling's time; two that are both often read may be two people
SMALLER = 0.85  # of the height of its letters
TOGETHER_S = 1.0


def best_spellings(shown: Sequence[tuple[str, Span]], heights: Mapping[str, float]) -> dict[str, str]:
    spans: dict[str, list[Span]] = defaultdict(list)
    for name, span in shown:
        spans[name].append(span)
    seconds = Counter({name: seconds_in(own) for name, own in spans.items()})
    index = {name: SpanIndex(own) for name, own in spans.items()}

    def stands_for(name: str, other: str) -> bool:
        plain, other_plain = letters_of(name), letters_of(other)
        is_cut = name.endswith(("..", "…")) and other_plain.startswith(plain)
        is_doubtful = seconds[name] < RARE * seconds[other] or heights.get(name, 0) < SMALLER * heights.get(other, 0)
        is_slip = is_doubtful and fuzz.ratio(plain, other_plain) >= SAME_NAME
        is_alike = plain == other_plain or is_cut or (is_slip and _digits(name) == _digits(other))
        return is_alike and not any(a.overlap(b) > TOGETHER_S for a in spans[name] for b in index[other].overlapping(a))

    best: dict[str, str] = {}
    for name in sorted(
        seconds, key=lambda name: (name.endswith(("..", "…")), -seconds[name] * heights.get(name, 10) ** 4)
    ):
        rivals = {other for other in best.values() if stands_for(name, other)}
        best[name] = rivals.pop() if len(rivals) == 1 else name
    return best


def _digits(name: str) -> list[str]:
    return [word for word in name.split() if word.isdigit() or len(word.strip(".")) == 1]
