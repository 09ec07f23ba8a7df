"""Visual activity after Erol, Lee and Hull (2003): the largest local change in luminance, and events."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from meetsum.meeting import Event, Slide, Span, Track, merge_spans
from meetsum.sight import STEP_S, FaceTrack, Scene

BLOCKS = (16, 9)
SETTLED_S = 8.0  # a face that is gone for less has only turned away
RISE, RISE_S = 1.2, 3.0  # face heights, and the time that standing up takes
SHARE_GAP_S = 10.0
EVENT_S = 2.0


def local_change(before: np.ndarray, after: np.ndarray) -> float:
    return float(cv2.resize(cv2.absdiff(before, after), BLOCKS, interpolation=cv2.INTER_AREA).max()) / 255


def with_events(activity: np.ndarray, events: Sequence[Event]) -> np.ndarray:
    """Let an event count as the liveliest motion, for a moment."""
    raised, liveliest = Track(activity.copy(), STEP_S), np.fmax.reduce(activity, initial=np.nan)
    for event in events:
        raised.during(Span(event.time, event.time + EVENT_S))[:] = liveliest
    return raised.values


def events(faces: Sequence[FaceTrack], scenes: Sequence[Scene], slides: Sequence[Slide], end_s: float) -> list[Event]:
    found = [*_comings_and_goings(faces, scenes, end_s), *(event for face in faces for event in _rises(face))]
    for span in merge_spans((span for slide in slides for span in slide.shown), SHARE_GAP_S):
        found += [Event(span.start, "sharing starts"), Event(span.end, "sharing stops")]
    watched = merge_spans(scenes, STEP_S / 2)
    found = [event for event in found if not event.time or any(s.start + 1 < event.time < s.end - 1 for s in watched)]
    return sorted((Event(round(event.time, 2), event.kind) for event in found), key=lambda event: event.time)


def _comings_and_goings(faces: Sequence[FaceTrack], scenes: Sequence[Scene], end_s: float) -> Iterator[Event]:
    """Count faces, wherever a layout shows everyone."""
    counts = np.zeros(round(end_s / STEP_S) + 1, int)
    for face in faces:
        counts[face.steps] += 1
    everyone = merge_spans((scene for scene in scenes if scene.layout in ("gallery", "room")), SETTLED_S / 4)
    for span in everyone:
        first = round(span.start / STEP_S)
        settled = median_filter(
            counts[first : round(span.end / STEP_S)], round(2 * SETTLED_S / STEP_S) | 1, mode="mirror"
        )
        for step, (before, after) in enumerate(pairwise(settled.tolist()), first + 1):
            if before != after:
                yield Event(step * STEP_S, "joins" if after > before else "leaves")


def _rises(face: FaceTrack) -> Iterator[Event]:
    _, y, height = face.place.T
    reach = round(RISE_S / STEP_S)
    lowest = maximum_filter1d(np.nan_to_num(y, nan=-np.inf), reach, origin=(reach - 1) // 2)
    steps = np.flatnonzero(lowest - y > RISE * np.nanmedian(height))
    for step in steps[np.diff(steps, prepend=-np.inf) > 2 * reach].tolist():
        yield Event((face.first + step) * STEP_S, "stands up")
