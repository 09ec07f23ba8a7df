"""Join the sight of a recording with those of cameras that each film one named person."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from meetsum.sight import CLOSE_UP, FaceTrack, Sight
from meetsum.vision.watch import NO_FACE

MIN_SIZE = 0.7  # of the camera's largest face; smaller ones belong to people behind


def with_cameras(sight: Sight, cameras: Mapping[str, Sight]) -> Sight:
    faces = [
        replace(face, person=name, named=True, view=CLOSE_UP + name)
        for name, camera in cameras.items()
        for face in _own_faces(camera)
    ]
    notes = [f"{name}'s camera: {note}" for name, camera in cameras.items() for note in camera.notes]
    activities = [one.activity for one in (sight, *cameras.values())]
    length = max(map(len, activities))
    padded = [np.pad(activity, (0, length - len(activity)), constant_values=np.nan) for activity in activities]
    events = [*sight.events, *(event for camera in cameras.values() for event in camera.events)]
    return replace(
        sight,
        faces=(*(face for face in sight.faces if not faces or (face.named and face.person not in cameras)), *faces),
        events=tuple(sorted(events, key=lambda event: event.time)),
        activity=np.fmax.reduce(padded),
        notes=(*(note for note in sight.notes if not (faces and note == NO_FACE)), *notes),
    )


def _own_faces(camera: Sight) -> list[FaceTrack]:
    """The person is the face seen largest for longest, and any of that size while that one is gone."""
    own: list[FaceTrack] = []
    is_taken, least = np.zeros(max((face.steps.stop for face in camera.faces), default=0), bool), 0.0
    for face in sorted(camera.faces, key=lambda face: -np.nansum(face.place[:, 2] ** 2)):
        size = np.nanmedian(face.place[:, 2])
        if not own or (size >= least and not is_taken[face.steps].any()):
            least = least if own else MIN_SIZE * size
            is_taken[face.steps] = True
            own.append(face)
    return own
