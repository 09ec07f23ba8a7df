"""Make one meeting of the parts that its files gave, on one clock."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf, isfinite
from pathlib import Path

from rapidfuzz import fuzz

from meetsum.errors import InputError
from meetsum.meeting import DAY_S, ChatMessage, Speech, Turn
from meetsum.parts import Part
from meetsum.text import check_length

EARLY_S = 6 * 3600  # chat may be older than the recording
SAME_LENGTH_S = 5.0
SAME_WORDS = 70


@dataclass(frozen=True, kw_only=True)
class Export:
    title: str | None = None
    date: datetime.date | None = None
    turns: tuple[Turn, ...] = ()
    timed: bool = True
    chat: tuple[ChatMessage, ...] = ()
    attendees: tuple[str, ...] = ()
    speech: tuple[Speech, ...] = ()
    recordings: tuple[Path, ...] = ()  # of everyone, the best first
    pieces: tuple[Path, ...] = ()  # of a recording that is in several, in order
    tracks: dict[Path, str] = field(default_factory=dict)  # one person's microphone -> their name
    notes: tuple[str, ...] = ()


def combine(source: Path, found: Mapping[Path, Part], length_of: Callable[[Path], float | None]) -> Export:
    files = sorted(found, key=lambda path: -found[path].rank)
    parts = [found[path] for path in files]
    recordings = [part.recording for part in parts if part.recording and not part.speaker]
    _check_one_meeting(source, found)
    worded = _transcripts(source, found, files)
    notes = [note for part in parts if part in worded or not part.turns for note in part.notes]
    tracks = {part.recording: _storable(part.speaker) for part in parts if part.recording and part.speaker}
    best_of_each = {part.piece: part.recording for part in reversed(parts) if part.recording and not part.speaker}
    pieces = [path for _, path in sorted(best_of_each.items())] if len(best_of_each) > 1 else []
    stretches = None if pieces else _stretches(parts, length_of)
    if worded and (pieces or stretches):  # the transcript's clock runs on through the pauses
        recordings, tracks, pieces = [], {}, []
        notes.append("The recording is in several pieces, so only the transcript was used.")
    elif pieces:
        tracks = {}
        notes.append(f"The recording's {len(pieces)} pieces were joined, so times leave out the pauses between them.")
    elif stretches:
        raise _several(source, *stretches)
    if not worded and not any(part.recording for part in parts):
        # A file that should have held the words explains more than a chat or a list that never does.
        faults = sorted(
            (path for path in files if found[path].alone),
            key=lambda path: not found[path].notes or bool(found[path].chat),
        )
        reasons = (f"{path}: {found[path].alone}" for path in faults)
        raise InputError(next(reasons, f"{source}: it holds no transcript or recording. Give the meeting's download."))
    origin = _origin(parts, worded)
    spoken = [_on_clock(turn, part, origin) for part in worded for turn in part.turns]
    turns = [replace(turn, id=f"t{n}") for n, turn in enumerate(sorted(spoken, key=lambda turn: turn.start), 1)]
    chat, speech = _chat(parts, origin), next((part.speech for part in parts if part.speech), ())
    try:
        check_length(max([0, *(span.end for span in (*turns, *speech)), *(message.start for message in chat)]))
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return Export(
        title=next((_storable(part.title) for part in parts if part.title), None),
        date=next((part.date for part in parts if part.date), None),
        turns=tuple(turns),
        timed=all(part.timed for part in worded),
        chat=chat,
        attendees=tuple(dict.fromkeys(name for part in parts for name in part.attendees)),
        speech=speech,
        recordings=tuple(recordings),
        pieces=tuple(pieces),
        tracks=tracks,
        notes=tuple(dict.fromkeys(map(_storable, notes))),
    )


def _storable(text: str) -> str:
    """What comes from a file's name may hold bytes that are no text."""
    return text.encode(errors="replace").decode()


def _several(source: Path, one: Path, other: Path) -> InputError:
    return InputError(
        f"{source}: {one.name} and {other.name} seem to be of different meetings, or of different parts of one. "
        "Give one file, or put each in a folder of its own."
    )


def _check_one_meeting(source: Path, found: Mapping[Path, Part]) -> None:
    meetings = list({part.meeting: path for path, part in found.items() if part.meeting}.values())
    if len(meetings) > 1:
        raise _several(source, *meetings[:2])


def _stretches(parts: Sequence[Part], length_of: Callable[[Path], float | None]) -> tuple[Path, Path] | None:
    """Find two recordings that are no views of the same time. A lesser view, such as a share, may be shorter."""
    recorded = [part for part in parts if part.recording and not part.speaker]
    if len(recorded) < 2:
        return None
    lengths = sorted(
        (length, part.recording)
        for part in recorded
        if part.recording
        and (not part.meeting or part.rank == recorded[0].rank)
        and isfinite(length := length_of(part.recording) or inf)
    )
    return (lengths[0][1], lengths[-1][1]) if lengths and lengths[-1][0] - lengths[0][0] > SAME_LENGTH_S else None


def _transcripts(source: Path, found: Mapping[Path, Part], files: list[Path]) -> list[Part]:
    """Return the best transcript, with any of its rank that goes on where it stops."""
    worded = [path for path in files if found[path].turns]
    # The same words with their speakers' names beat any rank without.
    named = [path for path in worded if any(turn.speaker for turn in found[path].turns)]
    if named and _agree(found[named[0]], found[worded[0]]):
        worded = named
    best = [path for path in worded if found[path].rank == found[worded[0]].rank]
    best.sort(key=lambda path: (found[path].turns[0].start, -len(found[path].turns)))
    kept = best[:1]
    for before, path in pairwise(best):
        if found[path].meeting and found[path].turns[0].start >= found[kept[-1]].turns[-1].start:
            kept.append(path)
        elif not _agree(found[before], found[path]):
            raise _several(source, before, path)
    return [found[path] for path in kept]


def _agree(*parts: Part) -> bool:
    one, other = (" ".join(turn.text for turn in part.turns[:200])[:2000].casefold() for part in parts)
    return fuzz.token_set_ratio(one, other) >= SAME_WORDS


def _origin(parts: Sequence[Part], worded: Sequence[Part]) -> float:
    """Return the time of day at which the meeting's own clock starts; failing all else, that of its first words."""
    stated = (part.started_at for part in parts if part.started_at is not None)
    first_words = (part.turns[0].start for part in worded if part.is_time_of_day)
    first_chat = (part.chat[0].start for part in parts if part.is_time_of_day and part.chat)
    return next(stated, next(first_words, next(first_chat, 0.0)))


def _elapsed(time: float, part: Part, origin: float, later_s: float = 0.0) -> float:
    since = (time - origin + EARLY_S) % DAY_S - EARLY_S if part.is_time_of_day else time
    return max(0.0, round(since + later_s, 3))


def _on_clock(turn: Turn, part: Part, origin: float) -> Turn:
    """The end goes by the start, so that the two never fall on different days."""
    start, end = (_elapsed(turn.start, part, origin, later_s) for later_s in (0.0, turn.duration))
    return replace(turn, start=start, end=end)


def _chat(parts: Sequence[Part], origin: float) -> tuple[ChatMessage, ...]:
    """One chat may be saved in several files, each with its own clock; yet someone may say "thanks" twice."""
    messages, earlier = [], Counter[tuple[str | None, str]]()
    for part in parts:
        own: dict[tuple[str | None, str], int] = defaultdict(int)
        for message in part.chat:
            said = (message.speaker, " ".join(message.text.split()))
            own[said] += 1
            if own[said] > earlier[said]:
                messages.append(replace(message, start=_elapsed(message.start, part, origin)))
        earlier |= Counter(own)
    return tuple(replace(message, id=f"c{n}") for n, message in enumerate(sorted(messages, key=lambda m: m.start), 1))
