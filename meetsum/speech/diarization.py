"""Who spoke when."""

from meetsum.engines import table
from meetsum.engines.pyannote import pyannote_spans
from meetsum.engines.segmentation import Segmenter
from meetsum.engines.store import first_available
from meetsum.engines.voices import load_voice_encoder
from meetsum.meeting import Samples, Speech
from meetsum.progress import Advance, ignore
from meetsum.settings import Settings
from meetsum.speech.segmentation import find_voices
from meetsum.speech.timeline import label_speakers, lay_out


def diarize(audio: Samples, settings: Settings, advance: Advance = ignore) -> list[Speech]:
    from meetsum.speech.clustering import cluster  # a cached run need not wait for SciPy

    if settings.diarizer == "pyannote":
        advance(0, 0)
        return label_speakers(pyannote_spans(audio, settings.speakers, settings.models, advance))
    voices = find_voices(audio, Segmenter(settings.models), load_voice_encoder(settings.models), advance)
    return lay_out(voices, cluster(voices, settings.speakers), audio.duration)


def diarization_models(settings: Settings) -> dict[str, str]:
    if settings.diarizer == "pyannote":
        return {"diarization": table.PYANNOTE.label}
    return {model.job: model.label for model in (table.SEGMENTATION, first_available(table.VOICES, settings.models))}
