"""Cues, the pieces that a transcript comes in, and how they become turns of a useful length."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from meetsum.meeting import MAX_TURN_S, Span, Turn

BYTES_PER_S = 15.0  # ordinary speech in UTF-8; unlike a word count, it holds for Chinese and Japanese too
MAX_PAUSE_S = 2.0  # within a sentence
MAX_PAUSE_IF_INTERRUPTED_S = 0.3
SLOWEST = 1.5  # the time that words take, as a share of the usual; the rest of a stretch is silence
SLACK_S = 5.0  # a turn this little over the limit is better left whole

_STOP = r"[.!?…。！？؟।][\"'”’»)\]」]{0,2}"
_CUTS = [
    re.compile(rf"(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs){_STOP} |[。！？]"),
    re.compile(r"[,;:] |[、，]"),
    re.compile(" "),
]


@dataclass(frozen=True)
class Cue(Span):
    speaker: str | None
    text: str
    utterance: str | None = None  # shared by cues that the file marks as pieces of one


@dataclass(frozen=True)
class Parsed:
    cues: list[Cue]
    heading: str | None = None
    timed: bool = True
    notes: tuple[str, ...] = ()


def speaking_time_s(text: str) -> float:
    return max(1.0, len(text.encode()) / BYTES_PER_S)


def paced(spoken: Sequence[tuple[str | None, str]], start: float, room_s: float, fastest: float = 0.0) -> list[Cue]:
    """Estimate the times of speakers' words that follow one another from `start`, within `room_s` if it is positive."""
    lengths = [speaking_time_s(text) for _, text in spoken]
    pace = min(SLOWEST, max(fastest, room_s / sum(lengths))) if spoken and room_s > 0 else 1.0
    cues = []
    for (speaker, text), length in zip(spoken, lengths, strict=True):
        cues.append(Cue(start, start + pace * length, speaker, text))
        start = cues[-1].end
    return cues


def ends_sentence(text: str) -> bool:
    return re.search(f"{_STOP}$", text[-3:]) is not None


def join_sentences(cues: Iterable[Cue]) -> list[Cue]:
    """Join a cue that stops mid-sentence to its speaker's next one, even past another person's "mhm"."""
    joined: list[Cue] = []
    latest: dict[str | None, int] = {}
    for cue in sorted(cues, key=lambda cue: cue.start):
        if (place := latest.get(cue.speaker)) is not None:
            before = joined[place]
            max_pause_s = MAX_PAUSE_S if place == len(joined) - 1 else MAX_PAUSE_IF_INTERRUPTED_S
            fits = cue.end - before.start <= MAX_TURN_S and speaking_time_s(before.text) < 2 * MAX_TURN_S
            follows = cue.start - before.end <= max_pause_s or (cue.utterance and cue.utterance == before.utterance)
            if fits and follows and not ends_sentence(before.text):
                end, text = max(before.end, cue.end), f"{before.text} {cue.text}"
                joined[place] = replace(cue, start=before.start, end=end, text=text)
                continue
        latest[cue.speaker] = len(joined)
        joined.append(cue)
    return joined


def turns_of(cues: Iterable[Cue]) -> tuple[Turn, ...]:
    pieces = sorted((piece for cue in cues for piece in _split(cue)), key=lambda piece: piece.start)
    return tuple(
        Turn(round(piece.start, 3), round(piece.end, 3), f"t{number}", piece.speaker, piece.text)
        for number, piece in enumerate(pieces, 1)
    )


def shorten(turn: Turn, taken_ids: set[str]) -> Iterator[Turn]:
    """Split a stored turn that is too long. Its first piece keeps the id."""
    if turn.duration <= MAX_TURN_S + SLACK_S:
        yield turn
        return
    for number, piece in enumerate(_split(Cue(turn.start, turn.end, turn.speaker, turn.text)), 1):
        name = turn.id if number == 1 else f"{turn.id}.{number}"
        while number > 1 and name in taken_ids:
            name += "b"
        yield Turn(piece.start, piece.end, name, turn.speaker, piece.text)


def _split(cue: Cue) -> Iterator[Cue]:
    """Cut at sentences where possible, sharing out the time by length."""
    # A few words left on screen through a long silence did not take that long to say.
    duration = min(cue.duration, max(MAX_TURN_S, 3 * speaking_time_s(cue.text)))
    per_letter_s = duration / max(1, len(cue.text))
    most = int(MAX_TURN_S / max(per_letter_s, 0.5 / BYTES_PER_S)) if duration > MAX_TURN_S else 900
    first = 0
    while first < len(cue.text):
        last = len(cue.text) if len(cue.text) - first <= most else _last_cut(cue.text, first, first + most)
        if text := cue.text[first:last].strip():
            yield Cue(cue.start + first * per_letter_s, cue.start + last * per_letter_s, cue.speaker, text)
        first = last


def _last_cut(text: str, first: int, limit: int) -> int:
    for pattern in _CUTS:
        if cuts := [match.end() for match in pattern.finditer(text, first + (limit - first) // 5, limit)]:
            return cuts[-1]
    return limit
