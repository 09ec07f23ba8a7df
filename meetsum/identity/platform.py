"""Bring together what a platform knows of who spoke, and what was heard or read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from meetsum.identity.faces import match_faces
from meetsum.identity.speaking import MARK_LAG_S
from meetsum.meeting import Meeting, Participant, Speech, Turn, participants_of
from meetsum.sight import Highlight, Sight
from meetsum.spans import SpanIndex


def name_voices(voices: Sequence[Speech], known: Sequence[Speech]) -> list[Speech]:
    """A platform's transcript or timeline marks who speaks, as its highlight does, so it names voices the same way."""
    marks = (Highlight(span.start + MARK_LAG_S, span.end + MARK_LAG_S, span.speaker, True) for span in known)
    return match_faces(voices, Sight(highlights=tuple(marks))).speech


def with_speakers(turns: Sequence[Turn], speech: Sequence[Speech]) -> tuple[Turn, ...]:
    """Give each nameless turn to whoever speaks most during it."""
    spans = SpanIndex(sorted(speech, key=lambda span: span.start))

    def speaker(turn: Turn) -> str | None:
        shares: Counter[str] = Counter()
        for span in spans.overlapping(turn):
            shares[span.speaker] += round(1000 * span.overlap(turn))
        return next((name for name, _ in (+shares).most_common(1)), None)

    return tuple(turn if turn.speaker else replace(turn, speaker=speaker(turn)) for turn in turns)


def with_attendees(meeting: Meeting, attendees: Sequence[str]) -> Meeting:
    """List those who only listened too. A report may write "Reyes, Ana (Guest)" for a speaker called "Ana Reyes"."""
    people = {_words(person.name): person for person in meeting.participants or participants_of(meeting.turns)}
    absent = {_words(name): name for name in attendees if _words(name) not in people}
    return replace(meeting, participants=(*meeting.participants, *(Participant(name, 0.0) for name in absent.values())))


def _words(name: str) -> frozenset[str]:
    return frozenset(name.partition(" (")[0].casefold().replace(",", " ").split())
