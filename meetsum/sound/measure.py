"""One pass over a recording's sound."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from meetsum.errors import SettingsError
from meetsum.meeting import SAMPLE_RATE, Track
from meetsum.sound import direction, prosody


@dataclass(frozen=True)
class Sound:
    energy: Track  # dB below full scale
    pitch: Track  # semitones, as MIDI note numbers; NaN where nothing is voiced
    bearing: Track | None  # degrees from the x axis; for stereo, 0 is right and 180 is left


def measure_sound(blocks: Iterable[np.ndarray], microphones_m: np.ndarray | None = None) -> Sound:
    """Measure (channels, samples) blocks at 16 kHz, each but the last a whole number of seconds long.

    Digital silence, which is how omitted spans arrive, is unknown rather than quiet.
    """
    locator = direction.Stereo() if microphones_m is None else direction.MicrophoneArray(microphones_m)
    energy, pitch, cues = [np.empty(0, np.float32)], [np.empty(0, np.float32)], []
    for block in blocks:
        if microphones_m is not None and len(microphones_m) != len(block):
            raise SettingsError(
                f"The geometry lists {len(microphones_m)} microphones, but the recording has {len(block)} "
                "channel(s). Give one position for each channel, or leave the geometry out."
            )
        if not block.size:
            continue
        steps = _in_steps(block, prosody.STEP_S)
        energy.append(prosody.energy_db(steps))
        pitch.append(prosody.pitch_semitones(steps))
        if len(block) > 1:
            cues.append(locator.cues(_in_steps(block, direction.STEP_S)))
    return Sound(
        energy=Track(np.concatenate(energy), prosody.STEP_S),
        pitch=Track(np.concatenate(pitch), prosody.STEP_S),
        bearing=locator.bearings(np.concatenate(cues)) if cues else None,
    )


def _in_steps(block: np.ndarray, step_s: float) -> np.ndarray:
    """Return (channels, steps, samples), the last step filled up with silence."""
    step = round(step_s * SAMPLE_RATE)
    return np.pad(block, ((0, 0), (0, -block.shape[1] % step))).reshape(len(block), -1, step)
