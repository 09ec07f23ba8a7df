"""Lay a script's sounds on silence."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from meetsum.engines.piper import Piper
from meetsum.meeting import SAMPLE_RATE, Samples
from meetsum.privacy.voices.casting import Role
from meetsum.privacy.voices.fitting import fitted, place, trimmed
from meetsum.privacy.voices.mix import Mix
from meetsum.privacy.voices.script import BLEEP, Bleep, Phrase, Script
from meetsum.privacy.voices.words import UNCLEAR
from meetsum.progress import Advance, ignore
from meetsum.spans import Timeline, pieces

LEVEL, LOWEST_LEVEL = 0.07, 0.01  # root mean square
TONE_HZ, TONE_GAIN, BLEEP_S = 1000, 0.5, 0.25  # one length for all, which says nothing of the word
FADE_SAMPLES = SAMPLE_RATE // 100
PIECE_S = 60.0


def level_of(audio: Samples, spared: Timeline) -> float:
    """Synthetic voices are all as loud as the spared ones, whatever their speakers were."""
    levels = [audio.read(pieces(span, PIECE_S)[0]).std() for span in spared if span.duration > BLEEP_S]
    return float(np.clip(np.median(levels), LOWEST_LEVEL, LEVEL)) if levels else LEVEL


def lay_spared(script: Script, audio: Samples, level: float, mix: Mix) -> None:
    for span in script.original:
        for piece in pieces(span, PIECE_S):
            mix.add(piece.start, _faded(audio.read(piece), piece.start == span.start, piece.end == span.end))
    for piece in (piece for span in script.tones for piece in pieces(span, PIECE_S)):
        mix.add(piece.start, level * _tone(piece.duration))


def speak(
    phrases: Sequence[Phrase], roles: Mapping[str | None, Role], level: float, mix: Mix, models: Path | None,
    advance: Advance = ignore,
) -> list[Bleep]:  # fmt: skip
    """Return the phrases that had too many words for their time, and were bleeped."""
    crowded, done = [], 0
    busy_until: dict[str | None, float] = defaultdict(float)
    for voice in {role.voice for role in roles.values()}:
        with closing(Piper(voice, models)) as piper:
            for phrase in (phrase for phrase in phrases if roles[phrase.speaker].voice == voice):
                samples = np.concatenate([_sound_of(part, piper) for part in phrase.parts])
                span = place(phrase, len(samples) / SAMPLE_RATE, busy_until[phrase.speaker])
                if span is None:
                    mix.add(phrase.start, level * _tone(min(BLEEP_S, phrase.walls.end - phrase.start)))
                    text = " ".join(part or UNCLEAR for part in phrase.parts)
                    crowded += [Bleep(phrase.start, phrase.end, phrase.speaker, text)] * any(phrase.parts)
                elif len(samples):
                    mix.add(span.start, level * _faded(fitted(samples, span.duration, roles[phrase.speaker].pitch)))
                    busy_until[phrase.speaker] = span.end
                advance(done := done + 1, len(phrases))
    return crowded


def _sound_of(part: str, piper: Piper) -> np.ndarray:
    """Each has a level of one."""
    if part == BLEEP:
        return _tone(BLEEP_S)
    if not any(map(str.isalnum, part)):
        return np.zeros(0, np.float32)
    samples = trimmed(piper.say(f"{part}," if part[-1].isalnum() else part))  # the comma keeps the last word whole
    return samples / samples.std() if len(samples) else _tone(BLEEP_S)


def _tone(duration: float) -> np.ndarray:
    times = np.arange(round(duration * SAMPLE_RATE)) / SAMPLE_RATE
    return _faded(TONE_GAIN * np.sin(2 * np.pi * TONE_HZ * times).astype(np.float32))


def _faded(samples: np.ndarray, at_start: bool = True, at_end: bool = True) -> np.ndarray:
    rise = np.minimum(np.arange(len(samples), dtype=np.float32) / FADE_SAMPLES, 1)
    return samples * (rise if at_start else 1) * (rise[::-1] if at_end else 1)
