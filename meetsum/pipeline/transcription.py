"""From a source to who said what: by its transcript, its microphones or its recording, and with its picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

import numpy as np

from meetsum import focus, identity, people, transcripts
from meetsum.engines.device import release_memory
from meetsum.errors import MeetsumError, NoSpeech, SettingsError
from meetsum.meeting import Meeting, Span, Speech, participants_of
from meetsum.pipeline import hearing, seeing
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source
from meetsum.settings import Redaction
from meetsum.sight import Sight
from meetsum.spans import seconds_in
from meetsum.text import clock

FOCUS = "focus of attention"
Speakers = dict[str, str]  # each seen person who spoke -> their label


@dataclass(frozen=True)
class Transcription:
    meeting: Meeting
    sight: Sight | None = None
    attention: np.ndarray | None = None  # (turns, people)
    uncut: Meeting | None = None  # if more was heard than may be used

    @property
    def tags(self) -> list[str]:
        return self.sight.names if self.sight else []


def transcribe(source: Source, agenda: list[str], job: Job) -> Transcription:
    recording = source.sound or next(iter(source.export.tracks), None)
    job.meeting = job.content_of(recording) if recording else [turn.text for turn in source.meeting.turns]
    is_cut_later = job.settings.redact and job.settings.left_out
    found = (_whole_and_cut if is_cut_later else _transcribe)(source, agenda, job)
    job.forget_omitted()
    return found


def _whole_and_cut(source: Source, agenda: list[str], job: Job) -> Transcription:
    """For a redaction all of it is heard and then cut, so that a label means one voice whichever part is used."""
    settings, redaction = job.settings, job.settings.redact or Redaction()
    whole = replace(job, settings=replace(settings, start=0.0, end=inf, omit=()), may_store=False)
    found = _transcribe(source, agenda, whole, settings.left_out)
    meeting = identity.with_attendees(_leave_out(found.meeting, source, job), source.export.attendees)
    if source.sound and (settings.names or any(map(identity.is_anonymous, redaction.keep + redaction.only))):
        meeting = replace(meeting, notes=(*meeting.notes, "Speakers are numbered as in the whole recording."))
    kept = {turn.id for turn in meeting.turns}
    rows = [turn.id in kept for turn in found.meeting.turns]
    return Transcription(
        meeting, found.sight, None if found.attention is None else found.attention[rows], found.meeting
    )


def _transcribe(source: Source, agenda: list[str], job: Job, unused: Sequence[Span] = ()) -> Transcription:
    """No term is taken from what is written during `unused`."""
    settings = job.settings
    sight = seeing.see(source.picture, job)
    shown = identity.terms_shown(sight) if sight else []
    meeting, speakers = _words(source, sight or Sight(), shown, job)
    meeting = replace(
        _leave_out(meeting, source, job),
        title=settings.title or meeting.title,
        date=settings.date or meeting.date,
        language=settings.language or meeting.language,
    )
    used = transcripts.without(replace(meeting, slides=sight.slides if sight else ()), unused)
    shown = identity.terms_shown(replace(sight, slides=used.slides)) if sight else []
    written = [*agenda, *(message.text for message in used.chat)]
    terms = [*settings.corrections.values(), *settings.vocabulary, *identity.terms_in(written), *shown]
    meeting = identity.correct_terms(identity.correct_as_told(meeting, settings.corrections), terms)
    attention = None
    if sight:
        meeting, attention = _with_sight(meeting, sight, speakers, job)
    infer = partial(identity.name_from_tags, sight, speakers) if sight else identity.infer_names

    def worked_out(meeting: Meeting) -> Meeting:
        return identity.with_attendees(_with_remembered(infer(meeting), source, job), source.export.attendees)

    return Transcription(identity.identify(meeting, settings.names, worked_out), sight, attention)


def _with_remembered(meeting: Meeting, source: Source, job: Job) -> Meeting:
    """Never cached, so that no voiceprint reaches the cache and no forgotten name comes back from it."""
    store = people.Store()
    if not (job.settings.people and source.sound and meeting.timed and store.exists):
        return meeting
    stretches = people.alone(speech_in(meeting))
    labels = identity.open_to_naming(meeting)
    labels = [label for label in labels if seconds_in(stretches.get(label, ())) >= people.MIN_TO_NAME_S]
    if not labels:
        return meeting
    # Notes are shared with the minutes, so these name no path, and nobody who was not there.
    try:
        known = store.read()
    except MeetsumError as error:
        cause = "is locked" if isinstance(error, people.Locked) else "cannot be read"
        note = f"Remembered voices were not used: their store {cause}. 'meetsum people list' says what it needs."
        return replace(meeting, notes=(*meeting.notes, note))
    from meetsum.media import load_audio

    with load_audio(source.sound, job.settings.left_out, job.advance("Matching voices")) as audio:
        listener = people.Listener(job.settings.models)
        found = {label: listener.voiceprint(audio, stretches[label], people.MIN_TO_NAME_S) for label in labels}
    if any(all(one.model != listener.model for one in person.voiceprints) for person in known):
        note = "Some remembered voices were not used: they were added with another voice model. Add them again."
        meeting = replace(meeting, notes=(*meeting.notes, note))
    del listener
    release_memory()
    return identity.name_remembered(meeting, people.match({label: one for label, one in found.items() if one}, known))


def _words(source: Source, sight: Sight, shown: list[str], job: Job) -> tuple[Meeting, Speakers]:
    meeting, export = source.meeting, source.export
    if job.settings.retranscribe and meeting.turns and not (source.sound or export.tracks):
        raise SettingsError(f"{source.path}: --retranscribe needs the recording. Give a folder that holds it too.")
    known = list(export.speech) or (speech_in(meeting) if meeting.timed else [])
    is_nameless = meeting.timed and not meeting.participants
    if export.tracks and (is_nameless or job.settings.retranscribe):
        meeting = hearing.hear_microphones(meeting, export.tracks, shown, job)
    elif source.sound and (not meeting.turns or job.settings.retranscribe):
        heard = hearing.hear(source.sound, shown, job)
        voices, speakers, signals = _matched(heard.speech, known, sight, job)
        return _numbered(hearing.as_meeting(meeting, heard, voices, signals), known, speakers, sight)
    elif source.sound and is_nameless and not export.speech:
        voices, speakers, signals = _matched(hearing.voices_in(source.sound, job), [], sight, job)
        turns = identity.with_speakers(meeting.turns, voices)
        return _numbered(replace(meeting, turns=turns, speech=tuple(voices), signals=signals), [], speakers, sight)
    elif export.speech and meeting.timed:
        turns = identity.with_speakers(meeting.turns, export.speech)
        meeting = replace(meeting, turns=turns, participants=participants_of(turns))
    return meeting, identity.faces_of_speakers(speech_in(meeting), sight)


def _matched(
    voices: list[Speech], known: list[Speech], sight: Sight, job: Job
) -> tuple[list[Speech], Speakers, tuple[str, ...]]:
    """The platform's own record of who spoke outranks what the picture suggests."""
    if known:
        return identity.name_voices(voices, known), {}, ()
    matched = identity.match_faces(voices, sight, may_split=not job.settings.speakers)
    return matched.speech, matched.speakers, matched.signals


def _numbered(meeting: Meeting, known: list[Speech], speakers: Speakers, sight: Sight) -> tuple[Meeting, Speakers]:
    """Call everyone whom the platform does not name "Speaker N". Tags come later, so that --name can outrank them."""
    from meetsum.speech import without_phantoms

    turns, speech = without_phantoms(meeting.turns, meeting.speech, {span.speaker for span in known})
    labels = {turn.speaker: str(same.speaker) for turn, same in zip(meeting.turns, turns, strict=True)}
    meeting = replace(meeting, turns=tuple(turns), speech=tuple(speech), participants=participants_of(turns))
    if known:
        return meeting, identity.faces_of_speakers(speech, sight)
    return meeting, {person: labels[label] for person, label in speakers.items() if label in labels}


def _with_sight(meeting: Meeting, sight: Sight, speakers: Speakers, job: Job) -> tuple[Meeting, np.ndarray | None]:
    turns, attention, signals = meeting.turns, None, [*meeting.signals, *["slides"] * bool(sight.slides)]
    if job.settings.attention and meeting.timed and sight.faces:
        looks = focus.looks_of(sight.faces, speakers, speech_in(meeting))
        attention = focus.attention(turns, looks)
        silent = [name for name in sight.names if name not in speakers]
        turns = focus.with_addressees(turns, looks, {*(person.name for person in meeting.participants), *silent})
        signals += [FOCUS] * any(turn.addressee for turn in turns)
    seen = replace(
        meeting,
        turns=turns,
        slides=tuple(slide for slide in sight.slides if slide.time < meeting.duration) or meeting.slides,
        events=tuple(event for event in sight.events if event.time < meeting.duration),
        signals=tuple(signals),
        models=meeting.models | (seeing.MODELS if len(sight.activity) else {}),
        notes=(*meeting.notes, *sight.notes),
    )
    return seen, attention


def _leave_out(meeting: Meeting, source: Source, job: Job) -> Meeting:
    spans = job.settings.left_out
    if spans and not meeting.timed:
        raise SettingsError(f"{source.path}: it has no times, so --from, --to and --omit cannot apply. Edit a copy.")
    if late := [span for span in job.settings.omit if span.start >= meeting.duration]:
        raise SettingsError(
            f"{source.path}: --omit starts at {clock(late[0].start)}, but the meeting lasts "
            f"{clock(meeting.duration)}. Times count from its start, as minutes:seconds."
        )
    meeting = transcripts.without(meeting, spans)
    if not meeting.turns:
        error = NoSpeech if job.settings.redact and source.sound else SettingsError  # a picture may still be covered
        raise error(f"{source.path}: --from, --to and --omit leave no speech. Widen them.")
    gaps = [f"{clock(s.start)}–{clock(min(s.end, meeting.duration))}" for s in spans if s.start < meeting.duration]
    return replace(meeting, notes=(*meeting.notes, f"Left out on request: {', '.join(gaps)}.")) if gaps else meeting


def speech_in(meeting: Meeting) -> list[Speech]:
    named = (Speech(turn.start, turn.end, turn.speaker) for turn in meeting.turns if turn.speaker)
    return list(meeting.speech or named)
