"""From raw measurements to the tracks that salience weighs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from meetsum.meeting import Track, Turn
from meetsum.sound.measure import Sound

SEAT_WIDTH_DEGREES = 20.0
SETTLED_S = 0.6  # a cough or an echo is over sooner


def sound_tracks(sound: Sound, turns: Sequence[Turn]) -> dict[str, Track]:
    """Return "loudness", "pitch" and, if the recording has one, "direction". In each, higher means livelier."""
    # Only voiced steps count, or a speaker who pauses would seem quiet.
    voiced_energy = Track(np.where(np.isnan(sound.pitch.values), np.nan, sound.energy.values), sound.energy.step_s)
    tracks = {"loudness": relative_to_speaker(voiced_energy, turns), "pitch": relative_to_speaker(sound.pitch, turns)}
    if sound.bearing is not None:
        tracks["direction"] = direction_changes(sound.bearing)
    return tracks


def relative_to_speaker(track: Track, turns: Iterable[Turn]) -> Track:
    """Subtract each speaker's own median, so that a loud voice or a near seat is not taken for emphasis.

    Steps outside all turns are unknown. Where turns overlap, the step goes to the shorter one.
    """
    numbers: dict[str | None, int] = defaultdict(lambda: len(numbers))
    speaking = Track(np.full(len(track.values), -1), track.step_s)
    for turn in sorted(turns, key=lambda turn: -turn.duration):
        speaking.during(turn)[:] = numbers[turn.speaker]
    relative = np.full(len(track.values), np.nan, np.float32)
    known = np.isfinite(track.values)
    for number in numbers.values():
        own = known & (speaking.values == number)
        if own.any():
            relative[own] = track.values[own] - np.median(track.values[own])
    return Track(relative, track.step_s)


def direction_changes(bearings: Track, window_s: float = 10.0) -> Track:
    """Count the moves to another seat in the window around each step; a lively exchange has many."""
    if not len(bearings.values):
        return bearings
    reach = round(window_s / bearings.step_s / 2)

    def per_window(flags: np.ndarray) -> np.ndarray:
        return np.convolve(flags, np.ones(2 * reach + 1))[reach : reach + len(flags)]

    counts = np.where(per_window(np.isfinite(bearings.values)) > 0, per_window(_moves(bearings)), np.nan)
    return Track(counts.astype(np.float32), bearings.step_s)


def _moves(bearings: Track) -> np.ndarray:
    steps = np.flatnonzero(np.isfinite(bearings.values))
    degrees = bearings.values[steps].tolist()
    run = max(1, round(SETTLED_S / bearings.step_s))
    moved = np.zeros(len(bearings.values), bool)
    seat = None
    for first in range(len(degrees) - run + 1):
        recent = degrees[first : first + run]
        if not all(_same_seat(recent[0], bearing) for bearing in recent):
            continue
        if seat is None or not any(_same_seat(seat, bearing) for bearing in recent):
            moved[steps[first]] = seat is not None
            seat = sorted(recent)[run // 2]
    return moved


def _same_seat(first: float, second: float) -> bool:
    return abs((first - second + 180) % 360 - 180) <= SEAT_WIDTH_DEGREES
