"""Energy and pitch of sound cut into (channels, steps, samples)."""

from __future__ import annotations

import numpy as np

from meetsum.meeting import SAMPLE_RATE

STEP_S = 0.1
LOWEST_HZ, HIGHEST_HZ = 60, 500
PITCH_RATE = SAMPLE_RATE // 2
PITCH_FRAME_SAMPLES = 400
VOICED_CORRELATION = 0.6


def energy_db(steps: np.ndarray) -> np.ndarray:
    power = np.square(steps).mean(axis=(0, 2))  # of each channel apart, as a mix may cancel
    return 10 * np.log10(np.where(power > 0, power, np.nan))


def pitch_semitones(steps: np.ndarray) -> np.ndarray:
    """Run YIN on one short frame a step, from the loudest channel: salience needs no finer contour."""
    import librosa

    heads = steps[..., : 2 * PITCH_FRAME_SAMPLES]
    loudest = heads[heads.var(axis=-1).argmax(axis=0), np.arange(heads.shape[1])]
    frames = loudest[:, ::2] + loudest[:, 1::2]
    frames -= frames.mean(axis=1, keepdims=True)
    hz = librosa.yin(
        frames, fmin=LOWEST_HZ, fmax=HIGHEST_HZ, sr=PITCH_RATE, frame_length=PITCH_FRAME_SAMPLES, center=False
    )[:, 0]
    voiced = (hz < HIGHEST_HZ) & (_periodicity(frames, np.rint(PITCH_RATE / hz).astype(int)) > VOICED_CORRELATION)
    return np.where(voiced, librosa.hz_to_midi(hz), np.nan).astype(np.float32)


def _periodicity(frames: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """Correlate each frame with itself one period later, since YIN names a pitch even for noise."""
    compared = np.arange(PITCH_FRAME_SAMPLES - PITCH_RATE // LOWEST_HZ - 2)
    now, later = frames[:, compared], np.take_along_axis(frames, compared + periods[:, None], axis=1)
    return (now * later).sum(axis=1) / (np.linalg.norm(now, axis=1) * np.linalg.norm(later, axis=1) + 1e-12)
