"""One source with one set of settings, from the file to its transcript or minutes."""

import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from meetsum import focus, identity, salience, sound, transcripts
from meetsum.engines import adapter, table
from meetsum.engines.meaning import Meaning
from meetsum.errors import SettingsError
from meetsum.meeting import Meeting, Speech, Track, Turn, participants_of
from meetsum.minutes import Minutes
from meetsum.pipeline import seeing
from meetsum.pipeline.hearing import hear
from meetsum.pipeline.job import Job, check_file
from meetsum.progress import Progress
from meetsum.settings import Settings
from meetsum.sight import STEP_S, Sight
from meetsum.text import clock
from meetsum.writing.compose import compose
from meetsum.writing.finish import finish
from meetsum.writing.illustration import illustrate
from meetsum.writing.lines import Draft
from meetsum.writing.spot import spot, talk_of
from meetsum.writing.steering import read_agenda
from meetsum.writing.writers import choose_writer

Scores = tuple[list[tuple[float | None, dict[str, float]]], dict[str, float]]  # each turn's, and the parts' weights
SIGNALS = {"direction": "direction of sound", "activity": "visual activity", "focus": "focus of attention"}


class Run:
    def __init__(self, source: Path, settings: Settings, progress: Progress) -> None:
        check_file(source)
        self._source, self._settings, self._job = source, settings, Job(settings, progress)
        self._recording = None if transcripts.is_transcript(source) else source
        self._sight: Sight | None = None
        self._attention: np.ndarray | None = None
        # Read now, so that a slip in any file is found before a download or the long work.
        self._agenda = read_agenda(settings.agenda) if settings.agenda else []
        self._microphones = sound.read_geometry(settings.geometry) if settings.geometry else None
        seeing.check_cameras(self._job)
        if self._recording:
            from meetsum.media import audio_blocks

            first = next(audio_blocks(source), None)
            if first is not None and self._microphones is not None:
                sound.measure_sound([first], self._microphones)

    def transcribe(self) -> Meeting:
        settings = self._settings
        sight = self._sight = seeing.see(self._recording, self._job)
        shown = identity.terms_shown(sight) if sight else []
        meeting, speakers = self._hear(self._recording, shown) if self._recording else self._read()
        meeting = replace(
            self._leave_out(meeting),
            title=settings.title or meeting.title,
            date=settings.date or meeting.date,
            language=settings.language or meeting.language,
        )
        written = [*self._agenda, *(message.text for message in meeting.chat)]
        meeting = identity.correct_terms(meeting, [*settings.vocabulary, *identity.terms_in(written), *shown])
        if sight is None:
            return identity.identify(meeting, settings.names, identity.infer_names)
        meeting = self._with_sight(meeting, sight, speakers)
        return identity.identify(meeting, settings.names, partial(identity.name_from_tags, sight, speakers))

    def summarize(self) -> Minutes:
        settings, job = self._settings, self._job
        writer, writer_label = choose_writer(settings)
        meeting = self.transcribe()
        said = _without_names(meeting.turns)
        scores, weights = job.cached(("salience", said, self._sensed()), Scores, partial(self._score, meeting))
        turns = (replace(t, salience=s, salience_parts=p) for t, (s, p) in zip(meeting.turns, scores, strict=True))
        models = {"writing": writer_label, "meaning": table.MEANING.label}
        if meeting.in_english:
            models["spotting"] = f"{table.SPOTTER.label}+{adapter.revision('spotter')}"
        signals = dict.fromkeys([*(SIGNALS.get(part, part) for part in weights if part != "text"), *meeting.signals])
        meeting = replace(meeting, turns=tuple(turns), models=meeting.models | models, signals=tuple(signals))

        def write() -> Draft:
            tags = self._spot(meeting, said) if meeting.in_english else None
            talk = talk_of(meeting, tags, weights.get("focus", 0))
            topics = salience.segment(meeting.turns, talk.tag("topic"), meeting.slides)
            advance = job.advance("Writing")
            advance(0, 1)
            return compose(talk, meeting.language or "en", topics, self._agenda, writer, settings, advance)

        brief = (meeting.language, self._agenda, settings.length, settings.focus, settings.output_language)
        draft = job.cached(("draft", said, scores, models, brief, meeting.slides), Draft, write)
        minutes = replace(finish(draft, meeting), salience_weights=weights)
        if self._sight is None and not meeting.slides:
            return minutes
        chosen = illustrate(minutes, self._agenda, Meaning(settings.models))
        return seeing.with_frames(chosen, self._recording, self._sight or Sight(), job)

    def _hear(self, recording: Path, shown: list[str]) -> tuple[Meeting, dict[str, str]]:
        """Return the meeting, and the speaker that each seen person is."""
        from meetsum import speech

        heard = hear(recording, shown, self._job)
        matched = identity.match_faces(heard.speech, self._sight or Sight(), may_split=not self._settings.speakers)
        turns = speech.make_turns(heard.words, matched.speech)
        numbered, spans = speech.without_phantoms(turns, matched.speech)
        labels = {turn.speaker: str(same.speaker) for turn, same in zip(turns, numbered, strict=True)}
        meeting = Meeting(
            title=transcripts.title_from_name(recording),
            date=transcripts.date_in_name(recording),
            duration=heard.duration,
            language=heard.language,
            participants=participants_of(numbered),
            turns=tuple(numbered),
            speech=tuple(spans),
            signals=matched.signals,
            models=heard.models,
            notes=heard.notes,
        )
        return meeting, {person: labels[label] for person, label in matched.speakers.items() if label in labels}

    def _read(self) -> tuple[Meeting, dict[str, str]]:
        meeting = transcripts.read_transcript(self._source)
        return meeting, identity.faces_of_speakers(_speech_in(meeting), self._sight) if self._sight else {}

    def _with_sight(self, meeting: Meeting, sight: Sight, speakers: dict[str, str]) -> Meeting:
        turns, signals = meeting.turns, [*meeting.signals, *["slides"] * bool(sight.slides)]
        if self._settings.attention and meeting.timed and sight.faces:
            looks = focus.looks_of(sight.faces, speakers, _speech_in(meeting))
            self._attention = focus.attention(turns, looks)
            silent = [name for name in sight.names if name not in speakers]
            turns = focus.with_addressees(turns, looks, {*(person.name for person in meeting.participants), *silent})
            signals += [SIGNALS["focus"]] * any(turn.addressee for turn in turns)
        return replace(
            meeting,
            turns=turns,
            slides=tuple(slide for slide in sight.slides if slide.time < meeting.duration) or meeting.slides,
            events=tuple(event for event in sight.events if event.time < meeting.duration),
            signals=tuple(signals),
            models=meeting.models | (seeing.MODELS if len(sight.activity) else {}),
            notes=(*meeting.notes, *sight.notes),
        )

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

    def _sensed(self) -> object:
        """Describe all that salience weighs beside the words."""
        arrays = (self._microphones, self._attention, self._sight.activity if self._sight else None)
        digests = [array is not None and hashlib.sha256(array.tobytes()).hexdigest() for array in arrays]
        return self._recording and self._job.key(self._recording), digests

    def _score(self, meeting: Meeting) -> Scores:
        tracks = {}
        if self._recording:
            from meetsum.media import audio_blocks

            advance = self._job.advance("Measuring sound")
            blocks = audio_blocks(self._recording, self._settings.left_out, advance=advance)
            tracks = sound.sound_tracks(sound.measure_sound(blocks, self._microphones), meeting.turns)
        if self._sight and self._sight.activity.size and meeting.timed:
            tracks["activity"] = Track(self._sight.activity, STEP_S)
        turns, weights = salience.score_turns(meeting.turns, tracks, self._attention)
        return [(turn.salience, turn.salience_parts) for turn in turns], weights

    def _spot(self, meeting: Meeting, said: object) -> np.ndarray:
        def compute() -> list[list[float]]:
            return spot(meeting.turns, self._settings.models, self._job.advance("Reading")).tolist()

        return np.array(self._job.cached(("tags", said, meeting.models["spotting"]), list[list[float]], compute))


def _speech_in(meeting: Meeting) -> list[Speech]:
    return list(meeting.speech) or [
        Speech(turn.start, turn.end, turn.speaker) for turn in meeting.turns if turn.speaker
    ]


def _without_names(turns: tuple[Turn, ...]) -> object:
    """Describe the turns so that a cache key survives a speaker's renaming."""
    numbers = {speaker: n for n, speaker in enumerate(dict.fromkeys(turn.speaker for turn in turns))}
    return [(numbers[turn.speaker], turn.start, turn.end, turn.text) for turn in turns]
