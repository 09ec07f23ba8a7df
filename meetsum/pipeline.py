"""The order of the stages, and which of their results are cached."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from meetsum import cache, identity, salience, sound, transcripts
from meetsum.engines import adapter, table
from meetsum.engines.device import release_memory
from meetsum.errors import InputError, SettingsError
from meetsum.meeting import Meeting, Speech, Turn, participants_of
from meetsum.minutes import Minutes
from meetsum.progress import Progress
from meetsum.settings import Settings
from meetsum.text import clock
from meetsum.writing.compose import compose
from meetsum.writing.finish import finish
from meetsum.writing.lines import Draft
from meetsum.writing.spot import spot, talk_of
from meetsum.writing.steering import read_agenda
from meetsum.writing.writers import choose_writer

Result = TypeVar("Result")
Scores = tuple[list[tuple[float | None, dict[str, float]]], dict[str, float]]  # each turn's, and the parts' weights


class Run:
    """One source with one set of settings."""

    def __init__(self, source: Path, settings: Settings, progress: Progress) -> None:
        _check_source(source)
        self._source, self._settings, self._progress = source, settings, progress
        self._is_recording = not transcripts.is_transcript(source)
        # Read now, so that a slip in any file is found before a download or the long work.
        self._agenda = read_agenda(settings.agenda) if settings.agenda else []
        self._microphones = sound.read_geometry(settings.geometry) if settings.geometry else None
        if self._is_recording:
            from meetsum.media import audio_blocks

            first = next(audio_blocks(source), None)
            if first is not None and self._microphones is not None:
                sound.measure_sound([first], self._microphones)

    def transcribe(self) -> Meeting:
        settings = self._settings
        meeting = self._hear() if self._is_recording else transcripts.read_transcript(self._source)
        meeting = replace(
            self._leave_out(meeting),
            title=settings.title or meeting.title,
            date=settings.date or meeting.date,
            language=settings.language or meeting.language,
        )
        written = [*self._agenda, *(message.text for message in meeting.chat)]
        meeting = identity.correct_terms(meeting, [*settings.vocabulary, *identity.terms_in(written)])
        return identity.identify(meeting, settings.names, identity.infer_names)

    def summarize(self) -> Minutes:
        settings = self._settings
        writer, writer_label = choose_writer(settings)
        meeting = self.transcribe()
        said = _without_names(meeting.turns)
        heard = (
            (self._audio_key, self._microphones is not None and self._microphones.tolist())
            if self._is_recording
            else None
        )
        scores, weights = self._cached(("salience", said, heard), Scores, partial(self._score, meeting))
        turns = (replace(t, salience=s, salience_parts=p) for t, (s, p) in zip(meeting.turns, scores, strict=True))
        models = {"writing": writer_label, "meaning": table.MEANING.label}
        if meeting.in_english:
            models["spotting"] = f"{table.SPOTTER.label}+{adapter.revision('spotter')}"
        meeting = replace(meeting, turns=tuple(turns), models=meeting.models | models)

        def write() -> Draft:
            tags = self._spot(meeting, said) if meeting.in_english else None
            talk = talk_of(meeting, tags)
            topics = salience.segment(meeting.turns, talk.tag("topic"))
            advance = partial(self._progress, "Writing")
            advance(0, 1)
            return compose(talk, meeting.language or "en", topics, self._agenda, writer, settings, advance)

        brief = (meeting.language, self._agenda, settings.length, settings.focus, settings.output_language)
        draft = self._cached(("draft", said, scores, models, brief), Draft, write)
        return replace(finish(draft, meeting), salience_weights=weights)

    def _hear(self) -> Meeting:
        from meetsum import speech
        from meetsum.media import load_audio

        settings = self._settings

        def listen() -> Meeting:
            with load_audio(self._source, settings.left_out, partial(self._progress, "Decoding")) as audio:
                diarize = partial(speech.diarize, audio, settings, partial(self._progress, "Finding speakers"))
                spans = self._cached(("speech", *voices), list[Speech], diarize)
                heard = speech.recognise(audio, spans, settings, partial(self._progress, "Recognising"))
            turns, spans = speech.without_phantoms(speech.make_turns(heard.words, spans), spans)
            return Meeting(
                title="",
                duration=audio.duration,
                language=heard.language,
                participants=participants_of(turns),
                turns=tuple(turns),
                speech=tuple(spans),
                notes=audio.notes,
            )

        diarizers = speech.diarization_models(settings)
        models = diarizers | speech.recognition_models(settings)
        voices = (self._audio_key, settings.speakers, diarizers)
        meeting = self._cached(("turns", *voices, models, settings.language, settings.vocabulary), Meeting, listen)
        if not meeting.turns:
            where = " in the part that --from, --to and --omit leave" * bool(settings.left_out)
            raise InputError(f"{self._source}: no speech was found{where}. Check that it is the right recording.")
        title, date = transcripts.title_from_name(self._source), transcripts.date_in_name(self._source)
        return replace(meeting, title=title, date=date, models=models)

    def _leave_out(self, meeting: Meeting) -> Meeting:
        spans = self._settings.left_out
        if spans and not meeting.timed:
            raise SettingsError(
                f"{self._source}: it has no times, so --from, --to and --omit cannot apply. Edit a copy."
            )
        if late := [span for span in self._settings.omit if span.start >= meeting.duration]:
            raise SettingsError(
                f"{self._source}: --omit starts at {clock(late[0].start)}, but the meeting lasts "
                f"{clock(meeting.duration)}. Times count from its start, as minutes:seconds."
            )
        meeting = transcripts.without(meeting, spans)
        if not meeting.turns:
            raise SettingsError(f"{self._source}: --from, --to and --omit leave no speech. Widen them.")
        gaps = [f"{clock(s.start)}–{clock(min(s.end, meeting.duration))}" for s in spans if s.start < meeting.duration]
        return replace(meeting, notes=(*meeting.notes, f"Left out on request: {', '.join(gaps)}.")) if gaps else meeting

    def _score(self, meeting: Meeting) -> Scores:
        tracks = {}
        if self._is_recording:
            from meetsum.media import audio_blocks

            advance = partial(self._progress, "Measuring sound")
            blocks = audio_blocks(self._source, self._settings.left_out, advance=advance)
            tracks = sound.sound_tracks(sound.measure_sound(blocks, self._microphones), meeting.turns)
        turns, weights = salience.score_turns(meeting.turns, tracks)
        return [(turn.salience, turn.salience_parts) for turn in turns], weights

    def _spot(self, meeting: Meeting, said: object) -> np.ndarray:
        def compute() -> list[list[float]]:
            return spot(meeting.turns, self._settings.models, partial(self._progress, "Reading")).tolist()

        return np.array(self._cached(("tags", said, meeting.models["spotting"]), list[list[float]], compute))

    @cached_property
    def _audio_key(self) -> object:
        return self._settings.cache and (cache.digest(self._source), self._settings.left_out)

    @cached_property
    def _own_models(self) -> object:
        """The user may replace the weights in their folder, under the same name."""
        files = sorted(self._settings.models.glob("*/**/*.*")) if self._settings.models else []
        return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files if file.is_file()]

    def _cached(self, key: object, kind: Any, compute: Callable[[], Result]) -> Result:
        result = cache.remembered((key, self._own_models), kind, compute) if self._settings.cache else compute()
        release_memory()
        return result


def _check_source(source: Path) -> None:
    if source.is_dir():
        raise InputError(f"{source}: this is a folder. Give the recording or the transcript in it.")
    if source.exists() and not source.is_file():
        raise InputError(f"{source}: this is not an ordinary file. Save it as one first.")
    try:
        with source.open("rb") as file:
            empty = not file.read(1)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. Check the path and its permissions.") from error
    if empty:
        raise InputError(f"{source}: this file is empty. Save or download it again.")


def _without_names(turns: tuple[Turn, ...]) -> object:
    """Describe the turns so that a cache key survives a speaker's renaming."""
    numbers = {speaker: n for n, speaker in enumerate(dict.fromkeys(turn.speaker for turn in turns))}
    return [(numbers[turn.speaker], turn.start, turn.end, turn.text) for turn in turns]
