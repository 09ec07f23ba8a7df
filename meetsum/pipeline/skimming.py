"""From a recording to a short one that plays what matters most, with captions and chapters."""

import re
from collections.abc import Callable
from dataclasses import replace
from math import ceil, inf
from pathlib import Path

from meetsum import media
from meetsum.cut import Cut
from meetsum.engines.meaning import Meaning
from meetsum.errors import InputError, SettingsError
from meetsum.minutes import Minutes
from meetsum.pipeline import minutes_of, minuting
from meetsum.pipeline.job import Job, Written
from meetsum.pipeline.source import Source, opened
from meetsum.progress import Progress
from meetsum.render.captions import to_vtt
from meetsum.render.folder import NEW_NAME, check_folder, scratch, write_files
from meetsum.salience.clips import passages_of
from meetsum.salience.objective import objective_of
from meetsum.salience.selectors import Selector, selector_named
from meetsum.salience.skim import chapters_of, cut_of
from meetsum.settings import Settings
from meetsum.text import clock, parse_time
from meetsum.writing.illustration import illustrate
from meetsum.writing.spot import talk_of
from meetsum.writing.steering import focused

RATE = 32_000
RESERVE_S = 0.15  # encoders round a file up to whole frames


def skim(path: Path, target: Path, length: float | str, settings: Settings, progress: Progress) -> Written:
    budget_of, select = read_length(length), selector_named(settings.selector)
    job = Job(settings, progress)
    wants_picture = media.holds_picture(target)
    with opened(path) as source:
        hiding = None
        if settings.redact:
            from meetsum.pipeline import redaction

            hiding = redaction.prepared(source, target, job)
            job = hiding.job
        recording = _recording_of(source, job.settings)
        check_folder(target.parent, _inputs(source, job), _names(target), NEW_NAME)
        minutes, found, agenda = minutes_of(source, job, hiding)
        minutes = replace(minutes, notes=found.meeting.notes)  # the writer's are about a text that a skim lacks
        if minutes.slides:  # they title the topics, and so the chapters
            minutes = illustrate(minutes, agenda, Meaning(settings.models)).minutes
        if hiding:  # its sound was heard anew, so the minutes know how long that is
            kept = Cut.without([*settings.left_out, *hiding.plan.spans], minutes.duration)
            cut = _choose(minutes, kept, budget_of(kept.duration), select, job)
            chapters = chapters_of(minutes.topics, cut)
            written = redaction.write_redacted(hiding, minutes, found.tags, cut, target, chapters)
        else:
            with media.load_audio(recording, settings.left_out, job.advance("Reading sound"), RATE) as audio:
                kept = Cut.without(settings.left_out, audio.duration)
                cut = _choose(minutes, kept, budget_of(kept.duration), select, job)
                picture, chapters = source.picture if wants_picture else None, chapters_of(minutes.topics, cut)
                programme = media.Programme(cut=cut, picture=picture, sound=audio, rate=RATE, chapters=chapters)
                written = Written(_write(programme, minutes, source, target, job), (*minutes.notes, *audio.notes))
    notes = list(written.notes)
    notes += ["The recording is no longer than the length asked for, so all of it is played."] * (cut is kept)
    notes += ["The recording has no picture, so the skim has none."] * (wants_picture and not source.picture)
    return Written(written.paths, tuple(dict.fromkeys(notes)))


def read_length(length: float | str) -> Callable[[float], float]:
    """Return what turns the length of a recording into that of its skim."""
    advice = f"--length {length}: give a time, such as 3m or 90s, or a share, such as 10%."
    if percent := re.fullmatch(r"(\d{1,3}(?:\.\d+)?) ?%", str(length).strip()):
        if not 0 < (share := float(percent[1]) / 100) <= 1:
            raise SettingsError(advice)
        return lambda whole_s: share * whole_s
    try:
        seconds = parse_time(length) if isinstance(length, str) else length
    except SettingsError as error:
        raise SettingsError(advice) from error
    if not 0 < seconds < inf:
        raise SettingsError(advice)
    return lambda _: seconds


def _choose(minutes: Minutes, kept: Cut, budget_s: float, select: Selector, job: Job) -> Cut:
    if budget_s >= kept.duration > 0:
        return kept
    passages, settings = passages_of(minutes.turns, kept.spans), job.settings
    if not passages:
        raise InputError("None of the transcript's speech lies within the recording. Check that they belong together.")
    if (least_s := min(passage.duration for passage in passages) + RESERVE_S) > budget_s:
        raise SettingsError(f"--length: no sentence fits in {budget_s:.1f} s. Give at least {clock(ceil(least_s))}.")
    tags = minuting.tags_of(minutes, job)
    talk = focused(talk_of(minutes, tags), settings.focus, Meaning(settings.models)) if settings.focus else None
    objective = objective_of(minutes, passages, budget_s - RESERVE_S, tags, talk.relevance if talk else None)
    return cut_of(objective, select(objective))


def _write(programme: media.Programme, minutes: Minutes, source: Source, target: Path, job: Job) -> list[Path]:
    captions = to_vtt(replace(minutes, turns=tuple(programme.cut.turns(minutes.turns))))
    with scratch(target.parent) as folder:
        media.write_recording(folder / target.name, programme, job.advance("Cutting"))
        contents: tuple[Path | str, ...] = (folder / target.name, captions)
        return write_files(target.parent, dict(zip(_names(target), contents, strict=True)), _inputs(source, job))


def _names(target: Path) -> list[str]:
    return [target.name, f"{target.stem}.vtt"]


def _inputs(source: Source, job: Job) -> list[Path]:
    return [source.path, *source.files, *job.settings.cameras.values()]


def _recording_of(source: Source, settings: Settings) -> Path:
    if not source.sound:
        raise InputError(f"{source.path}: there is no recording to cut. Give one, or a folder that holds it too.")
    if not source.meeting.timed and not settings.retranscribe:
        raise InputError(f"{source.path}: its transcript has no times to cut by. Add --retranscribe.")
    return source.sound
