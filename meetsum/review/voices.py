"""Know a speaker again by when they spoke, whatever their label now is."""

import re
from collections import defaultdict

from meetsum.meeting import Meeting, Span
from meetsum.review.edits import Edit, Misfit, Voice
from meetsum.review.locating import Locator, agreement, lasting, spans_of, times_of
from meetsum.spans import Timeline, seconds_in

MOSTLY = 2 / 3
SAMPLES = 12


def is_number(name: str) -> bool:
    """Such a label may be someone else's in the next run."""
    return bool(re.fullmatch(r"(?i)speaker[ _]?\d+", name))


def speakers_of(meeting: Meeting) -> list[str]:
    names = [*(person.name for person in meeting.participants), *(turn.speaker for turn in meeting.turns)]
    return [name for name in dict.fromkeys([*names, *(message.speaker for message in meeting.chat)]) if name]


def voice_of(meeting: Meeting, name: str) -> Voice:
    turns = sorted((turn for turn in meeting.turns if turn.speaker == name), key=lambda turn: -turn.duration)
    return Voice(name=name, spoke=tuple(sorted(times_of(turns[:SAMPLES]))))


def label_of(voice: Voice, locator: Locator) -> str | None:
    """Who now has most of a voice's longest turns."""
    votes: dict[str | None, float] = defaultdict(float)
    for span in spans_of(voice.spoke):
        if turns := [locator.turns[place] for place in locator.during(span)]:
            best = max(turns, key=lambda turn: (agreement(turn, span), turn.speaker == voice.name))
            votes[best.speaker] += lasting(span).overlap(lasting(best))
    return next((label for label, share in votes.items() if share >= MOSTLY * sum(votes.values())), None)


def labels_renamed(edit: Edit, meeting: Meeting) -> list[str]:
    """The labels that are this speaker and nobody else: several, if the voice is now split."""
    if not edit.times:  # they only typed or listened, so their name is the platform's
        if edit.was not in speakers_of(meeting):
            raise Misfit("Nobody has this name now.")
        return [edit.was]
    theirs = Timeline(spans_of(edit.times))
    turns: dict[str, list[Span]] = defaultdict(list)
    for turn in meeting.turns:
        if turn.speaker:
            turns[turn.speaker].append(lasting(turn))
    spoken = {label: Timeline(spans) for label, spans in turns.items()}
    inside = {label: own & theirs for label, own in spoken.items()}
    known = theirs | spans_of(edit.left_out)
    labels: list[str] = []
    taken = Timeline()
    for label in sorted(spoken, key=lambda label: (-round(seconds_in(inside[label]), 1), label != edit.was)):
        new_s = seconds_in(inside[label] - taken)  # whoever talked over them adds nothing
        if new_s > 0 and new_s >= MOSTLY * (seconds_in(inside[label]) + seconds_in(spoken[label] - known)):
            labels, taken = [*labels, label], taken | inside[label]
    still_heard = Timeline(span for own in inside.values() for span in own)
    if not labels or seconds_in(taken) < seconds_in(still_heard) / 2:
        raise Misfit("No speaker now matches the times at which this one spoke.")
    return labels
