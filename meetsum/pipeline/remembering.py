"""From a recording to one more voiceprint in the store."""

from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

from meetsum import identity, people
from meetsum.errors import InputError, SettingsError
from meetsum.meeting import Meeting, Span, Speech
from meetsum.pipeline import hearing, transcript_of
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source, opened
from meetsum.pipeline.transcription import speech_in
from meetsum.progress import Progress, ignore
from meetsum.settings import Settings
from meetsum.spans import seconds_in
from meetsum.text import clock

CHOSEN = "(the one to remember)"
MIN_OTHER_S = 2.0  # less is a cough, or a slip in finding speakers
QUOTED = 80


@dataclass(frozen=True)
class Added:
    person: people.Person
    sample: str  # where they speak longest, so that the user can check who was taken
    notes: tuple[str, ...]


def add(
    name: str,
    path: Path,
    speaker: str | None = None,
    settings: Settings | None = None,
    progress: Progress = ignore,
    store: people.Store | None = None,
) -> Added:
    """Remember a voice. `speaker` is a label in the transcript of the whole recording, if several people speak."""
    from meetsum.media import load_audio

    name, store, job = people.checked_name(name), store or people.Store(), Job(settings or Settings(), progress)
    if identity.is_anonymous(name):
        raise SettingsError(f'{name} is a label. Give a name first, as in: add "Ana" FILE --speaker "{name}".')
    with opened(path) as source:
        if not source.sound:
            raise InputError(f"{path}: a voice is learnt from one recording. Give a sound or video file.")
        store.check()
        if speaker is None:
            spans, meeting = _of_the_only_speaker(source, source.sound, job), source.meeting
        else:
            spans, meeting = _of_speaker(speaker, source, job)
        with load_audio(source.sound, job.settings.left_out, job.advance("Decoding")) as audio:
            voiceprint = people.Listener(job.settings.models).voiceprint(audio, spans, people.MIN_TO_ADD_S)
    if voiceprint is None:
        raise InputError(
            f"{path}: there is too little of this voice on its own ({int(seconds_in(spans))} s). "
            f"Give a recording with at least {people.MIN_TO_ADD_S} s of it; a minute is better."
        )
    person = store.add(name, voiceprint)
    alike = [one.name for one in store.read() if one != person and people.match({name: voiceprint}, [one])]
    notes = (f"This voice is also remembered as {other}, or is very like it. Neither may be named." for other in alike)
    return Added(person, _sample(spans, meeting), tuple(notes))


def _of_the_only_speaker(source: Source, sound: Path, job: Job) -> list[Span]:
    speech = hearing.voices_in(sound, job)
    heard = {label: seconds_in(one for one in speech if one.speaker == label) for label in people.alone(speech)}
    if (count := sum(seconds >= MIN_OTHER_S for seconds in heard.values())) > 1:
        raise SettingsError(
            f"{source.path}: {count} people speak. Say which with --speaker and a label from 'meetsum transcribe', "
            "or pick a part with --from and --to. If it is one person after all, pass --speakers 1."
        )
    return max(people.alone(speech).values(), key=seconds_in, default=[])


def _of_speaker(speaker: str, source: Source, job: Job) -> tuple[list[Span], Meeting]:
    """Hear all of it, for --from and --to would number the speakers otherwise than the user saw them."""
    whole = replace(job.settings, start=0.0, end=inf, names={**job.settings.names, speaker: CHOSEN})
    meeting = transcript_of(source, replace(job, settings=whole)).meeting
    if not meeting.timed:
        raise InputError(f"{source.path}: its transcript has no times. Give the recording alone, or --retranscribe.")
    unwanted = [Speech(span.start, span.end, "") for span in job.settings.left_out]  # as if someone spoke over them
    return people.alone([*speech_in(meeting), *unwanted]).get(CHOSEN, []), meeting


def _sample(spans: list[Span], meeting: Meeting) -> str:
    longest = max(spans, key=lambda span: span.duration)
    turn = max((turn for turn in meeting.turns if turn.speaker == CHOSEN), key=longest.overlap, default=None)
    return f"{clock(turn.start)} {turn.text[:QUOTED]!r}" if turn else clock(longest.start)
