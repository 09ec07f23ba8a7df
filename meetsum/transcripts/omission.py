"""Take spans out of an imported meeting."""

from collections.abc import Sequence
from dataclasses import replace

from meetsum.meeting import Meeting, Span, Turn, merge_spans, participants_of, text_of
from meetsum.spans import Timeline


def without(meeting: Meeting, spans: Sequence[Span]) -> Meeting:
    """Where a turn has no word times, all of it goes if any of it lies in a span: when unsure, leave out more."""
    if not spans:
        return meeting
    turns = tuple(kept for turn in meeting.turns if (kept := _rest_of(turn, spans)))
    speakers, gaps = {turn.speaker for turn in turns}, Timeline(spans)
    within = [Span(span.start, min(span.end, meeting.duration)) for span in spans if span.start < meeting.duration]
    return replace(
        meeting,
        turns=turns,
        left_out=tuple(merge_spans([*meeting.left_out, *within])),
        participants=participants_of(turns, (person.name for person in meeting.participants if person.inferred)),
        chat=tuple(message for message in meeting.chat if not _touches(Span(message.start, message.start), spans)),
        slides=tuple(slide for slide in meeting.slides if not any(_touches(span, spans) for span in slide.shown)),
        events=tuple(event for event in meeting.events if not _touches(Span(event.time, event.time), spans)),
        speech=tuple(
            replace(one, start=part.start, end=part.end)
            for one in meeting.speech
            if one.speaker in speakers
            for part in Timeline([one]) - gaps
        ),
    )


def _touches(span: Span, spans: Sequence[Span]) -> bool:
    return any(other.overlap(span) > 0 or other.start <= span.start < other.end for other in spans)


def _rest_of(turn: Turn, spans: Sequence[Span]) -> Turn | None:
    if not _touches(turn, spans):
        return turn
    words = tuple(word for word in turn.words if not _touches(word, spans))
    text = text_of(words)
    return (
        replace(turn, start=words[0].start, end=words[-1].end, text=text, words=words, original=None) if text else None
    )
