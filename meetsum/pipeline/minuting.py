"""From who said what to the minutes."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from meetsum import salience, sound
from meetsum.engines import adapter, table
from meetsum.engines.meaning import Meaning
from meetsum.errors import ModelError
from meetsum.meeting import Meeting, Track, Turn
from meetsum.minutes import Minutes
from meetsum.pipeline import seeing
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source
from meetsum.pipeline.transcription import FOCUS, Transcription
from meetsum.sight import STEP_S, Sight
from meetsum.writing.compose import compose
from meetsum.writing.finish import finish
from meetsum.writing.illustration import illustrate
from meetsum.writing.lines import Draft
from meetsum.writing.requests import Writer
from meetsum.writing.spot import spot, talk_of
from meetsum.writing.typed import chat_as_meeting, typed_items, with_typed

if TYPE_CHECKING:
    from meetsum.vision.exposure import ScreenRules

Scores = tuple[list[tuple[float | None, dict[str, float]]], dict[str, float]]  # each turn's, and the parts' weights
SIGNALS = {"direction": "direction of sound", "activity": "visual activity", "focus": FOCUS}


def weigh(
    found: Transcription, source: Source, microphones: np.ndarray | None, job: Job
) -> tuple[Meeting, dict[str, float]]:
    """Return the meeting with each turn's salience, and the weights of its parts."""
    meeting = found.meeting
    recording = source.sound if meeting.timed else None
    activity = found.sight.activity if found.sight and meeting.timed and found.sight.activity.size else None

    def score() -> Scores:
        tracks = {}
        if recording:
            from meetsum.media import audio_blocks

            blocks = audio_blocks(recording, job.settings.left_out, advance=job.advance("Measuring sound"))
            tracks = sound.sound_tracks(sound.measure_sound(blocks, microphones), meeting.turns)
        if activity is not None:
            tracks["activity"] = Track(activity, STEP_S)
        turns, weights = salience.score_turns(meeting.turns, tracks, found.attention)
        return [(turn.salience, turn.salience_parts) for turn in turns], weights

    arrays = [
        a is not None and hashlib.sha256(a.tobytes()).hexdigest() for a in (microphones, found.attention, activity)
    ]
    key = ("salience", _without_names(meeting.turns), recording and job.key(recording), arrays)
    scores, weights = job.cached(key, Scores, score)
    turns = (replace(t, salience=s, salience_parts=p) for t, (s, p) in zip(meeting.turns, scores, strict=True))
    signals = dict.fromkeys([*(SIGNALS.get(part, part) for part in weights if part != "text"), *meeting.signals])
    return replace(meeting, turns=tuple(turns), signals=tuple(signals)), weights


def write(
    meeting: Meeting, weights: dict[str, float], agenda: list[str], writer: Writer, label: str, job: Job
) -> Minutes:
    settings = job.settings
    models = {"writing": label, "meaning": table.MEANING.label}
    if meeting.in_english:
        models["spotting"] = _spotter_label()
    meeting = replace(meeting, models=meeting.models | models)

    def draft() -> Draft:
        talk = talk_of(meeting, tags_of(meeting, job), weights.get("focus", 0))
        topics = salience.segment(meeting.turns, talk.tag("topic"), meeting.slides)
        advance = job.advance("Writing")
        advance(0, 1)
        return compose(talk, meeting.language or "en", topics, agenda, writer, settings, advance)

    scores = [(turn.salience, turn.salience_parts) for turn in meeting.turns]
    brief = (meeting.language, agenda, settings.length, settings.focus, settings.output_language, meeting.slides)
    drafted = job.cached(
        ("draft", _without_names(meeting.turns), scores, models, brief, settings.retries), Draft, draft
    )
    minutes = replace(finish(drafted, meeting), salience_weights=weights)
    typed = chat_as_meeting(meeting)
    if not typed.turns or not meeting.in_english or settings.output_language not in (None, "en"):
        return minutes

    def from_chat() -> Draft:
        return typed_items(talk_of(typed, tags_of(typed, job, "Reading the chat")), writer, Meaning(settings.models))

    return with_typed(
        minutes, finish(job.cached(("chat", _without_names(typed.turns), models), Draft, from_chat), typed)
    )


def tags_of(meeting: Meeting, job: Job, stage: str = "Reading") -> np.ndarray | None:
    """Return the spotter's tags for each turn, if it can read the language."""
    if not meeting.in_english:
        return None
    compute = partial(spot, meeting.turns, job.settings.models, job.advance(stage))
    key = ("tags", _without_names(meeting.turns), _spotter_label())
    return np.array(job.cached(key, list[list[float]], lambda: compute().tolist()))


def with_pictures(
    minutes: Minutes,
    sight: Sight | None,
    source: Source,
    agenda: list[str],
    job: Job,
    privacy: "ScreenRules | None" = None,
) -> Minutes:
    if sight is None and not minutes.slides:
        return minutes
    chosen = illustrate(minutes, agenda, Meaning(job.settings.models))
    try:
        return seeing.with_frames(chosen, source.picture, sight or Sight(), job, privacy)
    except ModelError:
        note = "There are no pictures: the model that covers faces cannot be fetched. Run 'meetsum models pull'."
        return replace(chosen.minutes, notes=(*minutes.notes, note))


def _spotter_label() -> str:
    return f"{table.SPOTTER.label}+{adapter.revision('spotter')}"


def _without_names(turns: tuple[Turn, ...]) -> object:
    """Describe the turns so that a cache key survives a speaker's renaming."""
    numbers = {speaker: n for n, speaker in enumerate(dict.fromkeys(turn.speaker for turn in turns))}
    return [(numbers[turn.speaker], turn.start, turn.end, turn.text) for turn in turns]
