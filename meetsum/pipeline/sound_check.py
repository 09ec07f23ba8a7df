"""Search the sound of a written copy for hidden voices and names."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from meetsum import media, speech
from meetsum.cut import Cut
from meetsum.engines import table
from meetsum.engines.store import first_available
from meetsum.engines.voices import load_voice_encoder
from meetsum.meeting import Meeting, Samples, Span
from meetsum.pipeline.job import Job
from meetsum.privacy import voices


@dataclass(frozen=True)
class SoundCheck:
    voices: tuple[Span, ...] = ()  # where a hidden voice is still heard, on the source's clock
    names: tuple[Span, ...] = ()  # where a hidden name or detail is
    models: tuple[str, ...] = ()  # none, if all of it is silent


def check_sound(
    written: Path, cut: Cut, audio: Samples, synthetic: Samples, meeting: Meeting, hides: voices.Hides,
    leaks: Callable[[str], list[tuple[int, int]]], job: Job, within: voices.Timeline | None = None,
) -> SoundCheck:  # fmt: skip
    """Judge the file by what it holds. Of how it was made, only the `synthetic` voices are known."""
    settings = replace(
        job.settings, asr=table.checking_size(job.settings.recogniser), language=meeting.language, vocabulary=()
    )
    with media.load_audio(written) as decoded:
        output = voices.Played(decoded, cut)
        if not (sounding := voices.sounding(output) & (within or output.timeline)).spans:
            return SoundCheck()
        encoder, advance = load_voice_encoder(settings.models), job.advance("Checking voices")
        left = voices.voices_left(output, sounding, audio, synthetic, meeting, hides, encoder, advance)
        advance = job.advance("Checking words")
        words = voices.all_words(sounding, lambda spans: speech.recognise(output, spans, settings, advance).words)
    models = first_available(table.VOICES, settings.models).label, speech.recognition_models(settings)["recognition"]
    return SoundCheck(tuple(left), tuple(voices.names_heard(words, leaks)), models)
