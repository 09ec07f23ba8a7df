"""The order of the stages, and which of their results are cached."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from meetsum import sound
from meetsum.exports import Bundle
from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.pipeline import minuting, seeing, transcription
from meetsum.pipeline.hiding import Hiding
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source, opened
from meetsum.progress import Progress
from meetsum.settings import Settings
from meetsum.writing.steering import read_agenda
from meetsum.writing.writers import choose_writer, suited_to

if TYPE_CHECKING:
    from meetsum.privacy.names import Names

Result = TypeVar("Result", bound=Meeting)
Save = Callable[[Meeting], None]  # given the result. If it fails, the pseudonym key is taken back.


def transcribe(path: Path, settings: Settings, progress: Progress, save: Save = lambda _: None) -> Meeting:
    job = Job(settings, progress)
    with opened(path) as source:
        if not settings.redact:
            save(meeting := transcript_of(source, job).meeting)
            return meeting
        hiding = Hiding.of(source, job)
        found = transcript_of(source, hiding.job, hiding)
        return _hidden(hiding.screened(found.meeting), hiding, hiding.names_in(found.meeting, found.tags), save)


def summarize(path: Path | Bundle, settings: Settings, progress: Progress, save: Save = lambda _: None) -> Minutes:
    job = Job(settings, progress)
    with opened(path) as source:
        if not settings.redact:
            minutes, found, agenda = minutes_of(source, job)
            save(minutes := minuting.with_pictures(minutes, found.sight, source, agenda, job))
            return minutes
        hiding = Hiding.of(source, job)
        minutes, found, agenda = minutes_of(source, hiding.job, hiding)
        names = hiding.names_in(minutes, found.tags)
        plain = replace(job, settings=replace(hiding.job.settings, show_faces=False))  # slides alone
        pictured = minuting.with_pictures(minutes, found.sight, source, agenda, plain, names)
        return _hidden(pictured, hiding, names, save)


def _hidden(meeting: Result, hiding: Hiding, names: "Names", save: Save) -> Result:
    from meetsum.pipeline.sparing import Sparing

    _, hidden = Sparing(hiding, names, meeting).attributed(meeting, names.hide(meeting))
    with hiding.key_written(names):
        save(hidden)
    return hidden


def transcript_of(source: Source, job: Job, hiding: Hiding | None = None) -> transcription.Transcription:
    agenda, _ = _checked_inputs(source, job)
    return _transcribed(source, agenda, job, hiding)


def minutes_of(
    source: Source, job: Job, hiding: Hiding | None = None
) -> tuple[Minutes, transcription.Transcription, list[str]]:
    """Return the minutes, unredacted and without frames, with what they were written from and the agenda."""
    agenda, microphones = _checked_inputs(source, job)
    writer, label = choose_writer(job.settings)
    found = _transcribed(source, agenda, job, hiding)
    meeting, weights = minuting.weigh(found, source, microphones, job)
    meeting = hiding.screened(meeting) if hiding else meeting
    writer, label, notes = suited_to(meeting, writer, label, job.settings)
    meeting = replace(meeting, notes=meeting.notes + notes)
    return minuting.write(meeting, weights, agenda, writer, label, job), replace(found, meeting=meeting), agenda


def _transcribed(source: Source, agenda: list[str], job: Job, hiding: Hiding | None) -> transcription.Transcription:
    found = transcription.transcribe(source, agenda, job)
    if hiding:
        hiding.check_speakers(found.uncut or found.meeting)
    return found


def _checked_inputs(source: Source, job: Job) -> tuple[list[str], np.ndarray | None]:
    """Read the agenda and the geometry now, so that a slip in any file is found before the long work."""
    settings = job.settings
    agenda = read_agenda(settings.agenda) if settings.agenda else []
    microphones = sound.read_geometry(settings.geometry) if settings.geometry else None
    seeing.check_cameras(job)
    if source.sound:
        from meetsum.media import audio_blocks

        first = next(audio_blocks(source.sound), None)
        if first is not None and microphones is not None:
            sound.measure_sound([first], microphones)
    return agenda, microphones
