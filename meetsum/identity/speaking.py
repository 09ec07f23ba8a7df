"""What the picture says, step by step, about who is speaking: the call's own marks, and moving lips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from meetsum.meeting import Span, Speech, Track
from meetsum.sight import STEP_S, Highlight, Sight, smoothed, steps_of
from meetsum.spans import SpanIndex, middle

MARK_LAG_S = 0.5  # a call marks a speaker about this late
LONG_S = 2.0  # speech that a call would surely mark
MIN_RESPONSE = 0.4  # of the changes of voice, at which the mark moves too
MAX_VOICE_CHANGES = 2  # within one border; with more, the tile shows a room
MIN_LIP_MOTION = 0.005  # face heights a step; the mesh jitters by less
MIN_CONTRAST = 1.3  # times that a talker's lips move more during their voice


def marks(sight: Sight, speech: Sequence[Speech]) -> list[Highlight]:
    """Return the highlights that follow the talk, moved back to when it began."""
    shown = [
        replace(one, start=max(0, one.start - MARK_LAG_S), end=one.end - MARK_LAG_S)
        for one in sight.highlights
        if one.duration > MARK_LAG_S
    ]
    long = sorted((span for span in speech if span.duration >= LONG_S), key=lambda span: span.start)
    voices = SpanIndex(long)
    marked: list[str | None] = [None] * len(long)
    following = []
    for one in shown:
        inside = [index for index in voices.places_touching(one) if one.start <= middle(long[index]) < one.end]
        for index in inside:
            marked[index] = one.speaker
        if len(list(groupby(long[index].speaker for index in inside))) - 1 <= MAX_VOICE_CHANGES * one.is_border:
            following.append(one)
    heard = [(span.speaker, person) for span, person in zip(long, marked, strict=True) if person]
    moved = [before[1] != after[1] for before, after in pairwise(heard) if before[0] != after[0]]
    is_alone_on_show = len({one.speaker for one in shown}) == 1 and len({span.speaker for span in speech}) > 1
    return [] if (moved and np.mean(moved) < MIN_RESPONSE) or is_alone_on_show else following


@dataclass(frozen=True, eq=False)
class Lips(Speech):
    """How much someone's lips move at each step from `start`, up to 1."""

    motion: np.ndarray

    def mean_during(self, span: Span) -> float:
        values = Track(self.motion, STEP_S).during(Span(span.start - self.start, span.end - self.start))
        return float(np.nanmean(values)) if np.isfinite(values).sum() * STEP_S > span.duration / 2 else np.nan


def lips(sight: Sight, speech: Sequence[Speech]) -> Iterator[Lips]:
    """Lips that keep time with no voice count as still."""
    voices = steps_of(speech, max((face.steps.stop for face in sight.faces), default=0)).values()
    for person, group in groupby(sorted(sight.faces, key=lambda face: face.person), lambda face: face.person):
        faces = list(group)
        motion = np.concatenate([_motion(face.mouth) for face in faces])
        seen = np.isfinite(motion)
        heard = [np.concatenate([voice[face.steps] for face in faces])[seen] for voice in voices]
        motion[seen] = _scaled(motion[seen], heard)
        for face, own in zip(faces, np.split(motion, np.cumsum([len(face.mouth) for face in faces])), strict=False):
            yield Lips(face.first * STEP_S, face.steps.stop * STEP_S, person, own)


def _motion(mouth: np.ndarray) -> np.ndarray:
    moves = np.abs(np.diff(mouth, prepend=mouth[0]))
    return np.where(np.isfinite(moves), smoothed(np.nan_to_num(moves)), np.nan)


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
