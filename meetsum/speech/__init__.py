"""From sound to turns: who spoke when, and what they said."""

from meetsum.speech.diarization import diarization_models, diarize
from meetsum.speech.microphones import hear_microphones
from meetsum.speech.recognition import Recognition, recognise, recognition_models
from meetsum.speech.turns import make_turns, without_phantoms

__all__ = [
    "Recognition",
    "diarization_models",
    "diarize",
    "hear_microphones",
    "make_turns",
    "recognise",
    "recognition_models",
    "without_phantoms",
]
