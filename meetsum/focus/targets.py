"""From head pose and eye direction to what each person looks at."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from meetsum.engines import gaze
from meetsum.focus.seating import direction, in_space, learnt_directions
from meetsum.meeting import Speech
from meetsum.sight import AWAY, CLOSE_UP, SCREEN, STEP_S, TABLE, FaceTrack, Look, smoothed, steps_of
from meetsum.spans import SpanIndex

SPEAKER_ODDS = 5.5  # in AMI, a listener looks so much longer at the speaker than at any other person
DOWN_DEGREES, AWAY_DEGREES = 12.0, 20.0  # from how a person in a call usually holds their head
MIN_SHARED = 0.2  # of the shorter of two tracks, for both to be in the room together


def looks_of(
    faces: Sequence[FaceTrack], speakers: Mapping[str, str], speech: Sequence[Speech]
) -> dict[str, list[Look]]:
    """Return each person's looks. A person who spoke goes by their label in `speakers`."""
    views: dict[str, list[FaceTrack]] = defaultdict(list)
    for face in faces:
        views[face.view].append(face)
    voices = steps_of(speech, max((face.steps.stop for face in faces), default=0))
    looks: dict[str, list[Look]] = defaultdict(list)
    for view, together in views.items():
        places = {face: in_space(np.nanmedian(face.place, axis=0)) for face in together}
        shown = SpanIndex([face.span for face in together])
        for face in together:
            me = speakers.get(face.person, face.person)
            speaking = {who: steps[face.steps] for who, steps in voices.items() if who != me}
            if view.startswith(CLOSE_UP):
                others = learnt_directions(face.pose[:, 2], speaking)
            else:
                meanwhile = (together[place] for place in shown.places_touching(face.span))
                others = {
                    speakers.get(other.person, other.person): direction(places[face], places[other])
                    for other in sorted(meanwhile, key=lambda other: _shared(face, other))
                    if other.person != face.person and _shared(face, other) >= MIN_SHARED
                }
            looks[me] += _as_looks(face, _in_room(face, others, speaking) if others else _in_call(face))
    return {person: _in_order(own) for person, own in looks.items()}


def _shared(one: FaceTrack, other: FaceTrack) -> float:
    steps = min(one.steps.stop, other.steps.stop) - max(one.first, other.first)
    return steps / min(len(one.mouth), len(other.mouth))


def _in_room(face: FaceTrack, others: dict[str, np.ndarray], speaking: dict[str, np.ndarray]) -> np.ndarray:
    seen = np.isfinite(face.mouth)
    beliefs = gaze.probabilities(face.pose[seen], face.eyes[seen], np.array(list(others.values())))
    # Between people in the same direction, favour the one who speaks. Whether it is a person at all stays as it was.
    people = beliefs[:, gaze.THINGS :]
    speaks = np.column_stack([speaking.get(other, np.zeros_like(seen))[seen] for other in others])
    favoured = people * np.where(speaks, SPEAKER_ODDS, 1) + 1e-12
    people[:] = favoured * (people.sum(axis=1) / favoured.sum(axis=1))[:, None]
    return np.array([SCREEN, TABLE, AWAY, *others])[smoothed(beliefs).argmax(axis=1)]


def _in_call(face: FaceTrack) -> np.ndarray:
    """Gaze cannot tell which tile is watched."""
    pose = face.pose[np.isfinite(face.mouth)]
    _, pitch, yaw = smoothed(pose - np.median(pose, axis=0)).T
    return np.select([abs(yaw) > AWAY_DEGREES, pitch < -DOWN_DEGREES], [AWAY, TABLE], SCREEN)


def _as_looks(face: FaceTrack, targets: np.ndarray) -> Iterator[Look]:
    steps = face.first + np.flatnonzero(np.isfinite(face.mouth))
    runs = (steps - np.arange(len(steps))).tolist()  # equal while no step is missing
    for (target, _), run in groupby(zip(targets.tolist(), runs, steps.tolist(), strict=True), lambda row: row[:2]):
        own = [step for *_, step in run]
        yield Look(max(0, own[0] - 0.5) * STEP_S, (own[-1] + 0.5) * STEP_S, target)


def _in_order(looks: list[Look]) -> list[Look]:
    """Someone may be shown twice at once, as in a thumbnail beside their large tile."""
    kept: list[Look] = []
    for look in sorted(looks):
        if (start := max(look.start, kept[-1].end if kept else 0)) < look.end:
            kept.append(Look(start, look.end, look.target))
    return kept
