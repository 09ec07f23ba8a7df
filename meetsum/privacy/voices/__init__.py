"""Speak hidden people's words again in synthetic voices, and check that none of their own is left."""

from meetsum.privacy.voices.casting import Role, draw_roles
from meetsum.privacy.voices.corrections import Corrected, with_corrections, without_covered
from meetsum.privacy.voices.mix import Mix, mixing
from meetsum.privacy.voices.script import Bleep, Script, write_script
from meetsum.privacy.voices.sparing import Hides, other_voices, spared_stretches
from meetsum.privacy.voices.speaking import lay_spared, level_of, speak
from meetsum.privacy.voices.traces import Played, all_words, names_heard, sounding, voices_left
from meetsum.privacy.voices.words import UNCLEAR
from meetsum.spans import Timeline

__all__ = [
    "UNCLEAR", "Bleep", "Corrected", "Hides", "Mix", "Played", "Role", "Script", "Timeline", "all_words", "draw_roles",
    "lay_spared", "level_of", "mixing", "names_heard", "other_voices", "sounding", "spared_stretches", "speak",
    "voices_left", "with_corrections", "without_covered", "write_script",
]  # fmt: skip
