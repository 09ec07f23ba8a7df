"""What the picture says, step by step, about who is speaking: the call's own marks, and moving lips."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d

from meetsum.meeting import Span, Speech, Track
from meetsum.sight import STEP_S, Highlight, Sight, steps_of

MARK_LAG_S = 0.4  # a call marks a speaker about this late
LONG_S = 2.0  # speech that a call would surely mark
MIN_RESPONSE = 0.4  # of the changes of voice, at which the mark moves too
MAX_VOICE_CHANGES = 2  # under one mark; with more, the tile is pinned or shows a room
SMOOTHING_STEPS = 3
MIN_LIP_MOTION = 0.005  # face heights a step; the mesh jitters by less
MIN_CONTRAST = 1.3  # times that a talker's lips move more during their voice


def marks(sight: Sight, speech: Sequence[Speech]) -> list[Highlight]:
    """Return the highlights that follow the talk, moved back to when it began."""
    shown = [
        Highlight(max(0, one.start - MARK_LAG_S), one.end - MARK_LAG_S, one.speaker, one.named)
        for one in sight.highlights
        if one.duration > MARK_LAG_S
    ]
    long = sorted((span for span in speech if span.duration >= LONG_S), key=lambda span: span.start)
    middles = np.array([(span.start + span.end) / 2 for span in long])
    marked: list[str | None] = [None] * len(long)
    following = []
    for one in shown:
        inside = np.flatnonzero((one.start <= middles) & (middles < one.end)).tolist()
        for index in inside:
            marked[index] = one.speaker
        if len(list(groupby(long[index].speaker for index in inside))) - 1 <= MAX_VOICE_CHANGES:
            following.append(one)
    heard = [(span.speaker, person) for span, person in zip(long, marked, strict=True) if person]
    moved = [before[1] != after[1] for before, after in pairwise(heard) if before[0] != after[0]]
    is_alone_on_show = len({one.speaker for one in shown}) == 1 and len({span.speaker for span in speech}) > 1
    return [] if (moved and np.mean(moved) < MIN_RESPONSE) or is_alone_on_show else following


def lips(sight: Sight, speech: Sequence[Speech]) -> dict[str, Track]:
    """Return how much each talker's lips move, up to 1. Lips that keep time with no voice count as still."""
    steps = max([len(sight.activity), *(face.steps.stop for face in sight.faces)])
    voices = steps_of(speech, steps)
    tracks: dict[str, Track] = {}
    for face in sight.faces:
        if face.person not in tracks:
            tracks[face.person] = Track(np.full(steps, np.nan, np.float16), STEP_S)
        moves = np.abs(np.diff(face.mouth, prepend=face.mouth[0]))
        smooth = uniform_filter1d(np.nan_to_num(moves), SMOOTHING_STEPS)
        tracks[face.person].values[face.steps] = np.where(np.isfinite(moves), smooth, np.nan)
    for track in tracks.values():
        seen = np.flatnonzero(np.isfinite(track.values))
        track.values[seen] = _scaled(track.values[seen].astype(float), [one[seen] for one in voices.values()])
    return tracks


def mean_during(track: Track, span: Span) -> float:
    values = track.during(span)
    return float(np.nanmean(values, dtype=float)) if np.isfinite(values).sum() > len(values) / 2 else np.nan


def _scaled(motion: np.ndarray, voices: list[np.ndarray]) -> np.ndarray:
    """Set a person's usual stir at 0, and at 1 their motion during the voice that moves them most."""
    heard = [(motion[voice], motion[~voice]) for voice in voices if min(voice.sum(), (~voice).sum()) * STEP_S >= 1]
    if not heard:
        return np.full(len(motion), np.nan)
    talking, silent = max(heard, key=lambda pair: (pair[0].mean() - pair[1].mean()) * len(pair[0]) ** 0.25)
    if talking.mean() < MIN_CONTRAST * silent.mean():
        return np.zeros(len(motion))
    rest = np.median(silent)
    reach = max(np.quantile(talking, 0.7) - rest, MIN_LIP_MOTION)
    stir = min(0.5, np.clip((silent - rest) / reach, 0, 1).mean())
    return (np.clip((motion - rest) / reach, 0, 1) - stir) / (1 - stir)
