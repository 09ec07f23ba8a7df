"""People round a table, who turn to what they look at, seen by a room camera or from close by."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from benchmarks.video.calls import STYLES, name_tag
from benchmarks.video.drawing import Size, paste
from benchmarks.video.heads import Appearance, Pose, draw_person
from benchmarks.video.motion import RATE, blinks, mouths, ticks, wander
from benchmarks.video.recording import Film, record
from benchmarks.video.scenery import TABLE_M, Camera, Place, axes, table, walls
from meetsum.box import Box
from meetsum.meeting import Speech
from meetsum.sight import AWAY, SCREEN, TABLE, Look

EASY_YAW, MOST_YAW, MOST_AZIMUTH = 45, 65, 45
CAMERA = Camera((0, 1.35, 0), (0, 1.15, 2.4), 66)


def seating(shape: str, names: Sequence[str]) -> dict[str, Place]:
    """Place 3 to 5 heads from left to right: in an arc, a u, a v or a row. The camera belongs at x = z = 0."""
    across = np.linspace(-1, 1, len(names))
    half = 0.2 + 0.2 * len(names)
    x, z = {
        "arc": (half * np.sin(across) / np.sin(1), 1.1 + half * (0.4 + np.cos(across))),
        "u": (half * np.sin(1.3 * across), 1.5 + half * (1.3 - 0.9 * np.abs(across) ** 2.5)),
        "v": (half * across, 1.3 + half * (1.7 - np.abs(across))),
        "row": (1.15 * half * across, np.full(len(names), 1.2 + 1.3 * half)),
    }[shape]
    return {name: (float(x[i]), 1.2 + 0.03 * float(np.cos(2.4 * i)), float(z[i])) for i, name in enumerate(names)}


@dataclass(frozen=True)
class Room:
    seats: Mapping[str, Place]
    looks: Mapping[str, Sequence[Look]]  # where there is none, a person faces the table's middle
    speech: Sequence[Speech]
    seconds: float
    camera: Camera = CAMERA
    screen: Place = (0, 1.6, -0.1)
    fps: int = 10
    sound: Path | None = None
    labels: bool = False
    stands: Mapping[str, float] = field(default_factory=dict)  # who gets up, and when
    appearances: Mapping[str, Appearance] = field(default_factory=dict)
    head_share: tuple[float, float] = (0.55, 0.9)  # of a turn; each person draws one from this range
    seed: int = 0

    def head(self, name: str, time: float | np.ndarray) -> np.ndarray:
        risen = np.clip((time - self.stands.get(name, np.inf)) / 1.2, 0, 1)
        return self.seats[name] + np.multiply.outer(risen**2 * (3 - 2 * risen), (0, 0.42, 0.1))

    def face(self, name: str, time: float) -> Box:
        """Return roughly where the room camera sees a face."""
        corners = self.camera.local(self.head(name, time)) + np.array([(-0.08, 0.08, 0), (0.08, -0.11, 0)])
        return Box(*(self.camera.pixels(corners) / self.camera.size).ravel().tolist())

    def before(self, name: str, metres: float) -> np.ndarray:
        """Return the place on the table in front of someone."""
        x, _, z = self.seats[name] + metres * axes(self._facing(name))[2]
        return np.array([x, TABLE_M, z])

    def close_camera(self, name: str, size: Size = (640, 360)) -> Camera:
        x, y, z = self.seats[name]
        left, _, near = self.before(name, 0.8)
        return Camera((left, 1.08, near), (x, y - 0.04, z), 60, size)

    def pose(self, name: str, time: float, camera: Camera | None = None) -> Pose:
        """Return the true pose, as a camera sees it."""
        head, gaze, roll, mouth, blink = (signal[round(time * RATE)] for signal in self._motion[name])
        view = axes(self.head(name, time) - (camera or self.camera).place) * [[1], [1], [-1]]
        (yaw, pitch), (azimuth, elevation) = (_angles(view @ _direction(angles)) for angles in (head, gaze))
        easy, spare = np.clip(yaw, -EASY_YAW, EASY_YAW), MOST_YAW - EASY_YAW
        yaw = easy + spare * np.tanh((yaw - easy) / (1.5 * spare))  # wider turns shrink, but keep their order
        return Pose(
            roll, pitch, yaw, np.clip(azimuth - yaw, -MOST_AZIMUTH, MOST_AZIMUTH), elevation - pitch, mouth, blink
        )

    def _facing(self, name: str) -> np.ndarray:
        x, _, z = self.seats[name]
        return np.array([-x, 0, min(seat[2] for seat in self.seats.values()) - 1.4 - z])

    @cached_property
    def _motion(self) -> Mapping[str, tuple[np.ndarray, ...]]:
        rng = np.random.default_rng(self.seed)
        opened, motion = mouths(self.speech, list(self.seats), self.seconds, self.sound, rng), {}
        for name in self.seats:
            rest, gaze = _bearing(self._facing(name)), self._gaze(name, rng)
            jitter = np.column_stack([wander(self.seconds, 0.5, rng) for _ in range(3)])
            head = gaussian_filter1d(rest + rng.uniform(*self.head_share) * (gaze - rest), 0.12 * RATE, axis=0)
            head += jitter[:, :2] * (2, 1.5)
            gaze = gaussian_filter1d(gaze, 0.03 * RATE, axis=0)
            motion[name] = (head, gaze, 1.5 * jitter[:, 2], opened[name], blinks(self.seconds, rng))
        return motion

    def _gaze(self, name: str, rng: np.random.Generator) -> np.ndarray:
        times, rest = ticks(self.seconds), _bearing(self._facing(name))
        gaze = np.tile(rest, (len(times), 1))
        for look in self.looks.get(name, ()):
            during = (look.start <= times) & (times < look.end)
            own = self.head(name, times[during])
            if look.target == AWAY:
                gaze[during] = self._elsewhere(name, rng)
            elif look.target == TABLE:
                gaze[during] = _bearing(self.before(name, rng.uniform(0.35, 0.6)) + rng.normal(0, (0.08, 0, 0)) - own)
            elif look.target == SCREEN:
                gaze[during] = _bearing(self.screen + rng.uniform(-1, 1, 3) * (0.4, 0.2, 0) - own)
            else:
                gaze[during] = _bearing(self.head(look.target, times[during]) - own)
        return gaze

    def _elsewhere(self, name: str, rng: np.random.Generator) -> np.ndarray:
        """Pick a bearing at least 20 degrees from the screen and from everyone."""
        places = [self.screen, *(seat for other, seat in self.seats.items() if other != name)]
        taken = _bearing(np.subtract(places, self.seats[name]))
        tried = _bearing(self._facing(name)) + rng.uniform((-70, -5), (70, 35), (100, 2))
        return tried[np.argmax(np.linalg.norm(tried[:, None] - taken, axis=2).min(axis=1) > 20)]


def make_room(
    path: Path,
    seats: Mapping[str, Place],
    looks: Mapping[str, Sequence[Look]],
    speech: Sequence[Speech],
    seconds: float,
    **options: Any,
) -> Path:
    """Record the room camera. The options are the other fields of `Room`."""
    room = Room(seats, looks, speech, seconds, **options)
    return record(path, film_room(room), seconds, room.fps, room.sound)


def make_close_up(path: Path, room: Room, name: str, size: Size = (640, 360)) -> Path:
    """Record one person from the table in front of them."""
    return record(path, film_room(room, room.close_camera(name, size), name), room.seconds, room.fps, room.sound)


def film_room(room: Room, camera: Camera | None = None, only: str | None = None) -> Film:
    lens, rng = camera or room.camera, np.random.default_rng(room.seed)
    people = {name: room.appearances.get(name, Appearance.random(rng)) for name in room.seats}
    background = walls(lens, np.array(list(room.seats.values())), rng)
    foreground = table(lens, np.array([room.before(name, 0.5) for name in room.seats]))
    top = int(foreground[..., 3].any(axis=1).argmax())
    shown = [only] if only else sorted(room.seats, key=lambda name: -room.seats[name][2])

    def film(time: float) -> np.ndarray:
        picture, labels = background.copy(), []
        for name in shown:
            local = lens.local(room.head(name, time))
            (x, y), px_per_cm = lens.pixels(local), lens.focal_px / local[2] / 100
            draw_person(picture, people[name], room.pose(name, time, lens), x, y, px_per_cm)
            labels.append((name_tag(name, lens.size[1] // 36, STYLES["teams"]), x, y + 25 * px_per_cm))
        paste(picture, foreground[top:], 0, top)
        for label in labels if room.labels and not only else ():
            paste(picture, *label, centred=True)
        return picture

    return film


def _angles(direction: np.ndarray) -> np.ndarray:
    x, y, z = direction.T
    return np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]).T


def _bearing(direction: np.ndarray) -> np.ndarray:
    """Return degrees to the right and up, from facing the screen's wall."""
    return _angles(direction * (1, 1, -1))


def _direction(bearing: np.ndarray) -> np.ndarray:
    right, up = np.radians(bearing)
    return np.array([np.sin(right) * np.cos(up), np.sin(up), -np.cos(right) * np.cos(up)])
