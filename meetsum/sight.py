"""The records of what is seen. Places are shares of the picture's width and height, from its top left corner."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from meetsum.meeting import Span, Track

STEP_S = 0.22  # between the frames that are looked at; off the 4 and 5 Hz of syllables, which it must not beat with

Layout = Literal["gallery", "speaker", "share", "room", "empty"]
EventKind = Literal["joins", "leaves", "stands up", "sharing starts", "sharing stops"]

# What a person looks at, when it is not another person.
SCREEN, TABLE, AWAY = "<screen>", "<table>", "<away>"


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, other: Box) -> bool:
        x, y = other.centre
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def likeness(self, other: Box) -> float:
        """Intersection over union."""
        width = min(self.right, other.right) - max(self.left, other.left)
        shared = max(0.0, width) * max(0.0, min(self.bottom, other.bottom) - max(self.top, other.top))
        return shared / (self.area + other.area - shared) if shared else 0.0

    def part(self, inner: Box) -> Box:
        """Place a box that is given in shares of this one. Shares beyond 0 and 1 reach outside it."""
        xs = (self.left + share * self.width for share in (inner.left, inner.right))
        ys = (self.top + share * self.height for share in (inner.top, inner.bottom))
        (left, right), (top, bottom) = xs, ys
        return Box(left, top, right, bottom)

    def pixels(self, picture: np.ndarray) -> tuple[slice, slice]:
        """Return the rows and columns of a picture that lie in the box."""
        height, width = picture.shape[:2]
        return (
            slice(max(0, round(self.top * height)), max(0, round(self.bottom * height))),
            slice(max(0, round(self.left * width)), max(0, round(self.right * width))),
        )


WHOLE = Box(0.0, 0.0, 1.0, 1.0)


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, eq=False)
class FaceTrack:
    """One face, while it stays in one place. Row `i` of each array is of step `first + i`; NaN means unknown.

    Angles are degrees from facing the camera: yaw and azimuth towards the picture's right, pitch and elevation up.
    """

    person: str  # the name on its tag; without one, a label that the tracks of one seat share
    named: bool
    first: int
    place: np.ndarray  # x and y from the middle of its camera's view, and the face's height, all in widths of that view
    pose: np.ndarray  # roll, pitch, yaw
    eyes: np.ndarray  # azimuth, elevation
    mouth: np.ndarray  # how far it is open, in face heights
    view: int = 0  # faces with the same view are before one camera

    @property
    def steps(self) -> slice:
        return slice(self.first, self.first + len(self.mouth))


@dataclass(frozen=True)
class Highlight(Span):
    """A call marks a tile as the one that speaks, or shows it alone."""

    person: str
    named: bool


@dataclass(frozen=True)
class Scene(Span):
    layout: Layout


@dataclass(frozen=True)
class Event:
    time: float
    kind: EventKind


@dataclass(frozen=True)
class Slide:
    title: str
    lines: tuple[str, ...]
    shown: tuple[Span, ...]
    time: float  # of its key frame
    box: Box  # where it is in that frame


@dataclass(frozen=True, eq=False)
class Sight:
    """All that a video gave. It holds no picture, and nothing that a face could be recognised by."""

    faces: tuple[FaceTrack, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    scenes: tuple[Scene, ...] = ()
    slides: tuple[Slide, ...] = ()
    events: tuple[Event, ...] = ()
    activity: Track = field(default_factory=lambda: Track(np.zeros(0), STEP_S))
    quarter_turns: int = 0  # anticlockwise, to set the picture upright
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        shown: list[FaceTrack | Highlight] = [*self.faces, *self.highlights]
        return list(dict.fromkeys(one.person for one in shown if one.named))


@dataclass(frozen=True)
class Look(Span):
    target: str  # a person, SCREEN, TABLE or AWAY
