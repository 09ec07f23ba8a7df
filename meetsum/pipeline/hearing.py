"""From a recording's sound to timed words and anonymous voices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from meetsum.errors import InputError
from meetsum.meeting import Speech, Word
from meetsum.pipeline.job import Job


@dataclass(frozen=True)
class Heard:
    words: tuple[Word, ...]
    speech: list[Speech]
    language: str | None
    duration: float
    models: dict[str, str]
    notes: tuple[str, ...]


def hear(recording: Path, shown_terms: Sequence[str], job: Job) -> Heard:
    from meetsum import speech
    from meetsum.media import load_audio

    settings = replace(job.settings, vocabulary=tuple(dict.fromkeys([*job.settings.vocabulary, *shown_terms])))

    def listen() -> Heard:
        with load_audio(recording, settings.left_out, job.advance("Decoding")) as audio:
            diarize = partial(speech.diarize, audio, settings, job.advance("Finding speakers"))
            spans = job.cached(("speech", *voices), list[Speech], diarize)
            found = speech.recognise(audio, spans, settings, job.advance("Recognising"))
        return Heard(found.words, spans, found.language, audio.duration, models, audio.notes)

    diarizers = speech.diarization_models(settings)
    models = diarizers | speech.recognition_models(settings)
    voices = (job.key(recording), settings.speakers, diarizers)
    heard = job.cached(("words", *voices, models, settings.language, settings.vocabulary), Heard, listen)
    if not heard.words:
        where = " in the part that --from, --to and --omit leave" * bool(settings.left_out)
        raise InputError(f"{recording}: no speech was found{where}. Check that it is the right recording.")
    return heard
