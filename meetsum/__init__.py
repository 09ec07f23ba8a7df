"""Turn a meeting recording or transcript into minutes, on this machine.

minutes = meetsum.summarize("standup.mp4", meetsum.Settings(speakers=4))
meetsum.save(minutes, "out", source="standup.mp4")
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meetsum.errors import MeetsumError
from meetsum.meeting import Meeting, Span
from meetsum.minutes import Minutes
from meetsum.progress import Progress, ignore
from meetsum.settings import Redaction, Settings

if TYPE_CHECKING:
    from meetsum.pipeline.job import Written
    from meetsum.review.recipe import Given
    from meetsum.search import Answer, Filter, Hit

__all__ = [
    "Filter", "Meeting", "MeetsumError", "Minutes", "Redaction", "Settings", "Span", "ask", "find", "plan_redaction",
    "redact", "save", "skim", "summarize", "summarize_into", "transcribe", "transcribe_into",
]  # fmt: skip

Place = str | PathLike[str]


def __getattr__(name: str) -> Any:
    """Search's records come with SQLite and the stemmers, so they load on first use."""
    if name not in ("Answer", "Filter", "Hit"):
        raise AttributeError(f"module 'meetsum' has no attribute {name!r}")
    from meetsum import search

    return getattr(search, name)


def transcribe(source: Place, settings: Settings | None = None, progress: Progress = ignore) -> Meeting:
    """Find who said what, and when, in a recording, a transcript or an export."""
    from meetsum import pipeline

    return pipeline.transcribe(Path(source), settings or Settings(), progress)


def summarize(source: Place, settings: Settings | None = None, progress: Progress = ignore) -> Minutes:
    """Write the minutes of a recording, a transcript or an export."""
    from meetsum import pipeline

    return pipeline.summarize(Path(source), settings or Settings(), progress)


def save(
    result: Meeting,
    folder: Place,
    source: Place | None = None,
    formats: Sequence[str] | None = None,
    templates: Sequence[str] = (),
    *,
    given: Given | None = None,
) -> list[Path]:
    """Write minutes, with the folder's edits, or a transcript. Given its source, minutes.html plays the recording.

    What was `given` for this meeting is noted, for a batch that makes its minutes again.
    """
    from meetsum.render import save_transcript
    from meetsum.render.folder import recording_in
    from meetsum.review import publish
    from meetsum.review.omissions import omission_notes

    inputs = [] if source is None else [recording_in(Path(source), result.recording)]
    is_replacing = any(Path(folder, name).exists() for name in ("minutes.json", "transcript.json"))
    for note in omission_notes(result, Path(folder)):
        logging.getLogger(__name__).warning("Note: %s", note)
    try:
        if isinstance(result, Minutes):
            return publish(result, Path(folder), next(iter(inputs), None), formats, templates, given)
        return save_transcript(result, Path(folder), inputs)
    finally:
        if is_replacing and (result.redacted or result.left_out):  # a search index may hold what is now hidden
            from meetsum.search import forget

            forget(folder)


def transcribe_into(
    source: Place, folder: Place, settings: Settings | None = None, progress: Progress = ignore
) -> Written:
    """`transcribe` and `save` as one step: the folder is checked first, and a failure leaves no pseudonym key."""
    from meetsum import pipeline, render

    settings = settings or Settings()
    render.check_transcript(Path(folder), [Path(source)], bool(settings.redact))
    return _into(pipeline.transcribe, source, folder, settings, progress)


def summarize_into(
    source: Place,
    folder: Place,
    settings: Settings | None = None,
    progress: Progress = ignore,
    formats: Sequence[str] | None = None,
    templates: Sequence[str] = (),
) -> Written:
    """`summarize` and `save` as one step, as `transcribe_into` is."""
    from meetsum import pipeline, render, review

    settings = settings or Settings()
    render.check_output(Path(folder), [Path(source)], formats, templates)
    review.check_publishable(Path(folder), bool(settings.redact))
    return _into(pipeline.summarize, source, folder, settings, progress, formats, templates)


def _into(
    run: Callable[[Path, Settings, Progress, Callable[[Meeting], None]], Meeting],
    source: Place,
    folder: Place,
    settings: Settings,
    progress: Progress,
    formats: Sequence[str] | None = None,
    templates: Sequence[str] = (),
) -> Written:
    from meetsum.pipeline.job import Written
    from meetsum.privacy.key import check_apart
    from meetsum.render import PartlyWritten
    from meetsum.review.given import given_by

    check_apart(settings.redact.key if settings.redact else None, Path(folder))
    paths: list[Path] = []
    refusals: list[PartlyWritten] = []

    def write(made: Meeting) -> None:
        try:
            paths.extend(save(made, folder, source, formats, templates, given=given_by(settings, made)))
        except PartlyWritten as error:  # what is written needs its pseudonym key
            refusals.append(error)

    result = run(Path(source), settings, progress, write)
    if refusals:
        raise refusals[0]
    return Written(paths, result.notes)


def redact(source: Place, out: Place, settings: Settings | None = None, progress: Progress = ignore) -> Written:
    """Write a copy of a recording without faces, voices and names, with its captions and a report."""
    from meetsum.pipeline import redaction

    return redaction.redact(Path(source), Path(out), settings or Settings(), progress)


def plan_redaction(source: Place, out: Place, settings: Settings | None = None, progress: Progress = ignore) -> Written:
    """Write, or add to, an editable list of what to hide. `Redaction(plan=out)` applies it."""
    from meetsum.pipeline import planning

    return planning.plan(Path(source), Path(out), settings or Settings(), progress)


def skim(
    source: Place, out: Place, length: float | str, settings: Settings | None = None, progress: Progress = ignore
) -> Written:
    """Cut a recording down to what matters most. The length is in seconds, or a text such as "3m" or "10%"."""
    from meetsum.pipeline import skimming

    return skimming.skim(Path(source), Path(out), length, settings or Settings(), progress)


def ask(
    question: str,
    path: Place,
    settings: Settings | None = None,
    progress: Progress = ignore,
    only: Filter | None = None,
) -> Answer:
    """Answer from one meeting or an archive, with citations."""
    from meetsum.pipeline import asking

    return asking.ask(question, Path(path), settings or Settings(), progress, only or asking.EVERYTHING)


def find(
    query: str,
    path: Place,
    limit: int = 10,
    settings: Settings | None = None,
    progress: Progress = ignore,
    only: Filter | None = None,
) -> list[Hit]:
    """Search one meeting or an archive, by words and by meaning."""
    from meetsum.pipeline import asking

    return asking.find(query, Path(path), limit, settings or Settings(), progress, only or asking.EVERYTHING)
