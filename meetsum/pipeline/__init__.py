"""The order of the stages, and which of their results are cached."""

from pathlib import Path

import numpy as np

from meetsum import sound
from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.pipeline import minuting, seeing, transcription
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source, opened
from meetsum.progress import Progress
from meetsum.settings import Settings
from meetsum.writing.steering import read_agenda
from meetsum.writing.writers import choose_writer


def transcribe(path: Path, settings: Settings, progress: Progress) -> Meeting:
    job = Job(settings, progress)
    with opened(path) as source:
        agenda, _ = _checked_inputs(source, job)
        return transcription.transcribe(source, agenda, job).meeting


def summarize(path: Path, settings: Settings, progress: Progress) -> Minutes:
    job = Job(settings, progress)
    with opened(path) as source:
        agenda, microphones = _checked_inputs(source, job)
        writer, label = choose_writer(settings)
        found = transcription.transcribe(source, agenda, job)
        meeting, weights = minuting.weigh(found, source, microphones, job)
        minutes = minuting.write(meeting, weights, agenda, writer, label, job)
        return minuting.with_pictures(minutes, found.sight, source, agenda, job)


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
