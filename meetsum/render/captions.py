"""A transcript as WebVTT, and who spoke when as RTTM."""

import html

from meetsum.meeting import Meeting


def to_vtt(meeting: Meeting) -> str:
    blocks = ["WEBVTT"] if meeting.timed else ["WEBVTT", "NOTE The source has no times. These are estimates."]
    for turn in sorted(meeting.turns, key=lambda turn: turn.start):
        voice = f"<v {_escaped(turn.speaker)}>" if turn.speaker else ""
        timing = f"{_timestamp(turn.start)} --> {_timestamp(max(turn.end, turn.start + 0.001))}"
        blocks.append(f"{timing}\n{voice}{_escaped(turn.text)}")
    return "\n\n".join(blocks) + "\n"


def to_rttm(meeting: Meeting) -> str:
    stretches = [(span.start, span.duration, span.speaker) for span in meeting.speech] or [
        (turn.start, turn.duration, turn.speaker) for turn in meeting.turns if turn.speaker
    ]
    recording = _one_field(meeting.title)
    return "".join(
        f"SPEAKER {recording} 1 {start:.3f} {duration:.3f} <NA> <NA> {_one_field(speaker)} <NA> <NA>\n"
        for start, duration, speaker in sorted(stretches)
    )


def _escaped(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _timestamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def _one_field(text: str) -> str:
    return "_".join(text.split()) or "_"
