"""What one file of a platform's export adds to its meeting."""

import datetime
from dataclasses import dataclass
from pathlib import Path

from meetsum.meeting import ChatMessage, Speech, Turn


@dataclass(frozen=True, kw_only=True)
class Part:
    """An empty part claims a file that adds nothing, so that nothing else takes it for speech."""

    title: str | None = None
    date: datetime.date | None = None
    turns: tuple[Turn, ...] = ()
    chat: tuple[ChatMessage, ...] = ()  # public messages alone; their ids are given later
    attendees: tuple[str, ...] = ()
    speech: tuple[Speech, ...] = ()  # who spoke when, without words
    recording: Path | None = None
    speaker: str | None = None  # set if the recording holds this person's microphone alone
    piece: int = 0  # its place, where the recording was stopped and started again
    rank: int = 0  # of several transcripts, or several videos, the highest is used
    timed: bool = True  # false if the times of the turns are estimates
    is_time_of_day: bool = False  # its times count from local midnight, and may pass 24 h
    started_at: float | None = None  # when the recording began, in seconds from local midnight
    meeting: str | None = None  # files that differ in this belong to different meetings
    notes: tuple[str, ...] = ()
    alone: str | None = None  # why it is refused if nothing beside it has words, and what to do
