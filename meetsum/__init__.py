"""Turn a meeting recording or transcript into minutes, on this machine.

minutes = meetsum.summarize("standup.mp4", meetsum.Settings(speakers=4))
meetsum.save(minutes, "out", source="standup.mp4")
"""

from os import PathLike
from pathlib import Path

from meetsum.errors import MeetsumError
from meetsum.meeting import Meeting, Span
from meetsum.minutes import Minutes
from meetsum.progress import Progress, ignore
from meetsum.settings import Settings

__all__ = ["Meeting", "MeetsumError", "Minutes", "Settings", "Span", "save", "summarize", "transcribe"]


def transcribe(source: str | PathLike[str], settings: Settings | None = None, progress: Progress = ignore) -> Meeting:
    """Find who said what, and when, in a recording, a transcript or an export."""
    from meetsum import pipeline

    return pipeline.transcribe(Path(source), settings or Settings(), progress)


def summarize(source: str | PathLike[str], settings: Settings | None = None, progress: Progress = ignore) -> Minutes:
    """Write the minutes of a recording, a transcript or an export."""
    from meetsum import pipeline

    return pipeline.summarize(Path(source), settings or Settings(), progress)


def save(result: Meeting, folder: str | PathLike[str], source: str | PathLike[str] | None = None) -> list[Path]:
    """Write minutes or a transcript to a folder. Given its source, minutes.html can play the recording."""
    from meetsum.render import save_minutes, save_transcript

    inputs = [] if source is None else [Path(source)]
    inputs = [path / result.recording if result.recording and path.is_dir() else path for path in inputs]
    if isinstance(result, Minutes):
        return save_minutes(result, Path(folder), next(iter(inputs), None))
    return save_transcript(result, Path(folder), inputs)
