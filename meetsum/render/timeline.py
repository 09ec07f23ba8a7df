"""The shapes of the page's timeline. Places run from 0 to 100, across the meeting and down a lane."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from meetsum.meeting import Span, Turn, merge_spans, participants_of
from meetsum.minutes import Minutes
from meetsum.render.ranking import measured, parts_of
from meetsum.text import clock

VOICES = 8  # as many as theme.css has colours for
BARS = 90
LOWEST_BAR = 10
MAX_TICKS = 6
FINEST = 0.15  # about a pixel
_TICK_STEPS_S = (5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600)


@dataclass(frozen=True)
class Lane:
    name: str
    path: str  # in SVG's notation
    remark: str = ""


@dataclass(frozen=True)
class Timeline:
    length_s: float
    speakers: tuple[Lane, ...]  # those of `voices_of`, then one for all others
    salience: tuple[Lane, ...]  # the sum, then its parts if there are several
    ticks: tuple[tuple[float, str], ...]  # seconds, and their label

    def place(self, seconds: float) -> float:
        return _place(seconds, self.length_s)


def voices_of(minutes: Minutes) -> dict[str, int]:
    """Number those who talk most, who each get a colour and a lane."""
    talk_time = {person.name: person.talk_time for person in participants_of(minutes.turns)}
    most = set(sorted(talk_time, key=lambda name: -talk_time[name])[:VOICES])
    return {name: number for number, name in enumerate(name for name in talk_time if name in most)}


def timeline_of(minutes: Minutes) -> Timeline | None:
    length_s = max([minutes.duration, *(turn.end for turn in minutes.turns)])
    if not minutes.turns or length_s <= 0:
        return None
    step_s = next((step for step in _TICK_STEPS_S if length_s / step < MAX_TICKS), 3600 * (length_s // 18_000 + 1))
    ticks = [(float(time), clock(time)) for time in range(0, int(0.93 * length_s) + 1, int(step_s))]
    return Timeline(length_s, _speakers(minutes, length_s), _salience(minutes, length_s), tuple(ticks * minutes.timed))


def _speakers(minutes: Minutes, length_s: float) -> tuple[Lane, ...]:
    voices = voices_of(minutes)
    lanes = [Lane(name, _blocks((turn for turn in minutes.turns if turn.speaker == name), length_s)) for name in voices]
    others = [turn for turn in minutes.turns if turn.speaker not in voices]
    if names := sorted({turn.speaker or "Unnamed" for turn in others}):
        lanes.append(Lane(f"{len(names)} others" if len(names) > 1 else names[0], _blocks(others, length_s)))
    return tuple(lanes)


def _salience(minutes: Minutes, length_s: float) -> tuple[Lane, ...]:
    total = _bars(minutes.turns, lambda turn: turn.salience, length_s)
    if not total:
        return ()
    parts = [
        Lane(part.name, _bars(minutes.turns, partial(measured, part=part.key), length_s), f"{part.weight:.0%}")
        for part in parts_of(minutes)
    ]
    return (Lane("Salience", total), *(parts if len(parts) > 1 else ()))


def _blocks(turns: Iterable[Turn], length_s: float) -> str:
    spans = merge_spans((Span(_place(turn.start, length_s), _place(turn.end, length_s)) for turn in turns), FINEST)
    return "".join(_box(span.start, max(span.duration, FINEST), 100) for span in spans)


def _bars(turns: Iterable[Turn], value_of: Callable[[Turn], float | None], length_s: float) -> str:
    """Draw the mean over the time spoken in each stretch. Means of ranks lie close, so their range fills the lane."""
    width = 100 / BARS
    sums, spoken = [0.0] * BARS, [0.0] * BARS
    for turn in turns:
        if (value := value_of(turn)) is not None:
            span = Span(_place(turn.start, length_s) / width, _place(turn.end, length_s) / width)
            for bar in range(int(span.start), min(BARS, int(span.end) + 1)):
                share = span.overlap(Span(bar, bar + 1))
                sums[bar] += share * value
                spoken[bar] += share
    means = {bar: round(sums[bar] / spoken[bar], 4) for bar in range(BARS) if spoken[bar]}
    lowest, highest = min(means.values(), default=0), max(means.values(), default=0)
    scale = (100 - LOWEST_BAR) / (highest - lowest or 1)
    return "".join(_box(bar * width, 0.7 * width, LOWEST_BAR + scale * (mean - lowest)) for bar, mean in means.items())


def _box(left: float, width: float, height: float) -> str:
    return f"M{left:.2f} 100v-{height:.0f}h{width:.2f}V100z"


def _place(seconds: float, length_s: float) -> float:
    return round(min(100, max(0, 100 * seconds / length_s)), 3)
