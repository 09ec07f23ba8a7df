"""Where the sound comes from.

A locator first reduces each step of a block to a row of cues. Only the whole recording's cues can tell
whether its channels hold a direction at all, so bearings come last.
"""

from __future__ import annotations

import numpy as np

from meetsum.meeting import SAMPLE_RATE, Track

STEP_S = 0.2
FRAME_SAMPLES = 640
BIN_HZ = SAMPLE_RATE // FRAME_SAMPLES
BAND = slice(200 // BIN_HZ, 3800 // BIN_HZ)  # what even a telephone keeps
SILENCE_DB = -120.0
SOUND_M_PER_S = 343.0

MAX_DELAY_S = 0.01  # microphones up to 3.4 m apart
OVERSAMPLING = 4
MIN_AGREEMENT = 0.3  # of frequencies on one delay; unrelated channels reach about 0.2
MIN_LEVEL_SPREAD_DB = 2.5
MIN_DELAY_SPREAD_S = 50e-6
SIDE_LEVEL_DB = 8.0  # differences that count as well to one side
SIDE_DELAY_S = 250e-6


class Stereo:
    """GCC-PHAT and level difference between the first two channels.

    The spacing of the microphones is unknown, so a bearing tells seats apart but is no true angle.
    """

    def cues(self, steps: np.ndarray) -> np.ndarray:
        spectra = _spectra(steps[:2])
        cross = np.pad(_phase_transform(spectra[0], spectra[1]), ((0, 0), (BAND.start, 0)))
        size = FRAME_SAMPLES * OVERSAMPLING
        reach = round(MAX_DELAY_S * SAMPLE_RATE * OVERSAMPLING)
        lags = np.arange(-reach, reach + 1)
        correlation = np.fft.irfft(cross, size)[:, lags] * size / 2 / spectra.shape[-1]
        left_lag_s = lags[correlation.argmax(axis=1)] / (SAMPLE_RATE * OVERSAMPLING)
        return np.column_stack([left_lag_s, correlation.max(axis=1), _levels_db(spectra)])

    def bearings(self, cues: np.ndarray) -> Track | None:
        left_lag_s, agreement, levels_db = cues[:, 0], cues[:, 1], cues[:, 2:]
        heard = _heard(levels_db)
        if not heard.any():
            return None
        right_gain_db = levels_db[:, 1] - levels_db[:, 0]
        timed = heard & (agreement > MIN_AGREEMENT)
        sides = []  # -1 is left, 1 is right
        if _spread(right_gain_db[heard]) > MIN_LEVEL_SPREAD_DB:
            sides.append(np.where(heard, np.tanh(right_gain_db / SIDE_LEVEL_DB), np.nan))
        if timed.sum() > heard.sum() / 2 and _spread(left_lag_s[timed]) > MIN_DELAY_SPREAD_S:
            widest_s = max(SIDE_DELAY_S, np.percentile(np.abs(left_lag_s[timed]), 90))
            sides.append(np.where(timed, np.clip(left_lag_s / widest_s, -1, 1), np.nan))
        if not sides:
            return None
        # A cue counts by how much it varies, so that a faint one cannot blur a clear one.
        side = np.average(sides, axis=0, weights=[np.nanvar(cue) + 1e-6 for cue in sides])
        return Track((90 - 90 * side).astype(np.float32), STEP_S)


class MicrophoneArray:
    """SRP-PHAT over azimuth, for talkers who are far away compared with the array's size."""

    def __init__(self, microphones_m: np.ndarray) -> None:
        self.pairs = list(zip(*np.triu_indices(len(microphones_m), 1), strict=True))
        self.azimuths, headings = _search_grid(microphones_m)
        leads_s = np.array([microphones_m[a] - microphones_m[b] for a, b in self.pairs]) @ headings.T / SOUND_M_PER_S
        hz = np.arange(BAND.start, BAND.stop)[:, None] * BIN_HZ
        self.steering = [np.exp(-2j * np.pi * hz * lead_s).astype(np.complex64) for lead_s in leads_s]

    def cues(self, steps: np.ndarray) -> np.ndarray:
        spectra = _spectra(steps)
        steered = np.zeros((steps.shape[1], len(self.azimuths)))
        unsteered = np.zeros(steps.shape[1])
        for (a, b), steering in zip(self.pairs, self.steering, strict=True):
            cross = _phase_transform(spectra[a], spectra[b])
            steered += (cross @ steering).real
            unsteered += cross.real.sum(axis=1)
        delayed = steered.max(axis=1) > 1.001 * unsteered
        return np.column_stack([self.azimuths[steered.argmax(axis=1)], delayed, _levels_db(spectra)])

    def bearings(self, cues: np.ndarray) -> Track | None:
        azimuth, delayed, heard = cues[:, 0], cues[:, 1], _heard(cues[:, 2:])
        if not heard.any() or delayed[heard].mean() < 0.05:  # copies of one channel
            return None
        return Track(np.where(heard, azimuth, np.nan).astype(np.float32), STEP_S)


def _search_grid(microphones_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the azimuths to try, in degrees, and a unit vector for each."""
    _, extents, axes = np.linalg.svd(microphones_m[:, :2] - microphones_m[:, :2].mean(axis=0))
    if extents[1] < 0.01 * extents[0]:  # a line cannot tell front from back, so take one side of it
        along = np.round(np.degrees(np.arctan2(axes[0, 1], axes[0, 0]))) % 180
        azimuth, elevation = along + np.arange(0, 181, 2), np.zeros(91)
    else:  # on a table, it hears mouths from above
        azimuth, elevation = np.tile(np.arange(0, 360, 3), 2), np.repeat(np.radians([0, 40]), 120)
    flat = np.cos(elevation) * np.exp(1j * np.radians(azimuth))
    return azimuth, np.column_stack([flat.real, flat.imag, np.sin(elevation)])


def _spectra(steps: np.ndarray) -> np.ndarray:
    """Return (channels, steps, frames, frequencies)."""
    frames = steps.reshape(*steps.shape[:2], -1, FRAME_SAMPLES)
    return np.fft.rfft(frames * np.hanning(FRAME_SAMPLES).astype(np.float32), norm="forward")[..., BAND]


def _phase_transform(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    cross = (first * second.conj()).sum(axis=1)
    return cross / (np.abs(cross) + 1e-20)


def _levels_db(spectra: np.ndarray) -> np.ndarray:
    """Return (steps, channels)."""
    power = np.square(np.abs(spectra)).sum(axis=-1).mean(axis=-1).T
    return 10 * np.log10(power + 10 ** (SILENCE_DB / 10))


def _heard(levels_db: np.ndarray) -> np.ndarray:
    """Mark the steps that stand out from the background: none, unless two channels carry more than hiss."""
    loudest_db = levels_db.max(axis=1)
    sounding = loudest_db > SILENCE_DB + 1
    if not sounding.any():
        return sounding
    floors_db, peaks_db = np.percentile(levels_db[sounding], [5, 99], axis=0)
    live = (peaks_db > floors_db + 6) & (peaks_db > peaks_db.max() - 35)
    threshold_db = max(np.percentile(loudest_db[sounding], 5) + 6, peaks_db.max() - 30)
    return (loudest_db > threshold_db) & (live.sum() >= 2)


def _spread(cue: np.ndarray) -> float:
    """Measure how far a cue ranges, leaving out values that last a single step."""
    if len(cue) < 3:
        return 0.0
    held = np.median(np.lib.stride_tricks.sliding_window_view(cue, 3), axis=1)
    return float(np.ptp(np.percentile(held, [2, 98])))
