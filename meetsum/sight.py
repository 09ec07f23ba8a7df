"""The records of what is seen. They stay in memory and the cache, and reach no output."""

from __future__ import annotations

import base64
import io
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from meetsum.box import Box
from meetsum.meeting import Event, Slide, Span, Speech, Track

STEP_S = 0.22  # between the frames that are looked at; off the 4 and 5 Hz of syllables, which it must not beat with

Layout = Literal["gallery", "speaker", "share", "room", "empty"]

CLOSE_UP = "close-up of "  # with their name, the view of a camera that films one person

# What a person looks at, when it is not another person.
SCREEN, TABLE, AWAY = "<screen>", "<table>", "<away>"


def _packed(array: np.ndarray) -> str:
    np.save(file := io.BytesIO(), array)
    return base64.b64encode(file.getvalue()).decode()


Array = Annotated[
    np.ndarray, PlainValidator(lambda text: np.load(io.BytesIO(base64.b64decode(text)))), PlainSerializer(_packed)
]


@dataclass(frozen=True, eq=False)
class FaceTrack:
    """One face, while it stays in one place. Row `i` of each array is of step `first + i`; NaN means unknown.

    Angles are degrees from facing the camera: yaw and azimuth towards the picture's right, pitch and elevation up.
    """

    person: str  # the name on its tag; without one, a label that the tracks of one seat share
    named: bool
    first: int
    place: Array  # x and y from the middle of its camera's view, and the face's height, all in widths of that view
    pose: Array  # roll, pitch, yaw
    eyes: Array  # azimuth, elevation
    mouth: Array  # how far it is open, in face heights
    view: str  # faces with the same view are before one camera

    @property
    def steps(self) -> slice:
        return slice(self.first, self.first + len(self.mouth))

    @property
    def span(self) -> Span:
        return Span(self.first * STEP_S, self.steps.stop * STEP_S)


@dataclass(frozen=True)
class Highlight(Speech):
    """A call marks a tile as the one that speaks, or shows it alone. `speaker` is as `FaceTrack.person`."""

    named: bool
    is_border: bool = True


@dataclass(frozen=True)
class Scene(Span):
    layout: Layout


@dataclass(frozen=True, eq=False)
class Sight:
    """All that a video gave. It holds no picture, and nothing that a face could be recognised by."""

    faces: tuple[FaceTrack, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    scenes: tuple[Scene, ...] = ()
    slides: tuple[Slide, ...] = ()
    slide_boxes: tuple[Box, ...] = ()  # where each is in its key frame
    events: tuple[Event, ...] = ()
    activity: Array = field(default_factory=lambda: np.zeros(0))  # at each step
    notes: tuple[str, ...] = ()

    def without_angles(self) -> Sight:
        return replace(self, faces=tuple(replace(face, pose=face.pose[:0], eyes=face.eyes[:0]) for face in self.faces))

    @property
    def names(self) -> list[str]:
        names = [face.person for face in self.faces if face.named]
        return list(dict.fromkeys(names + [one.speaker for one in self.highlights if one.named]))


@dataclass(frozen=True)
class Look(Span):
    target: str  # a person, SCREEN, TABLE or AWAY


def steps_of(speech: Iterable[Speech], count: int) -> dict[str, np.ndarray]:
    """Mark, for each speaker, which of the first `count` steps their spans cover."""
    steps: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(count, bool))
    for span in speech:
        Track(steps[span.speaker], STEP_S).during(span)[:] = True
    return dict(steps)


def smoothed(values: np.ndarray) -> np.ndarray:
    """Average each step with its two neighbours."""
    from scipy.ndimage import uniform_filter1d  # slow to load, and a transcript needs none

    return uniform_filter1d(values, 3, axis=0)
