"""Draw a head and shoulders from a 3-D model. It is in centimetres: x right, y down from the eyes, z to the camera."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from benchmarks.video.drawing import WHITE, Colour, blank, fill, mixed, oval, paste, stroke

SKINS = ((244, 205, 178), (228, 180, 142), (203, 150, 110), (168, 116, 82), (132, 88, 62))
HAIRS = ((38, 30, 30), (84, 54, 36), (140, 74, 40), (196, 160, 98), (176, 176, 182))
SHIRTS = ((52, 104, 160), (176, 70, 76), (58, 132, 112), (222, 168, 62), (112, 88, 152), (72, 80, 96))
DARK = (36, 22, 22)
REACH_CM = 17  # half the side of a head's sprite
ACROSS = np.linspace(-1, 1, 13)
ARCH = 1 - ACROSS**2


@dataclass(frozen=True)
class Appearance:
    skin: Colour
    hair: Colour
    shirt: Colour
    hair_cm: float = 0  # how far it hangs below the eyes

    @staticmethod
    def random(rng: np.random.Generator) -> Appearance:
        skin, hair, shirt = (colours[rng.integers(len(colours))] for colours in (SKINS, HAIRS, SHIRTS))
        return Appearance(skin, hair, shirt, float(rng.choice([0, 0, 9, 11])))


class Pose(NamedTuple):
    """The head's angles are from facing the camera, roll clockwise; the eyes' are from facing as the head does."""

    roll: float = 0
    pitch: float = 0
    yaw: float = 0
    azimuth: float = 0
    elevation: float = 0
    mouth: float = 0  # 0 shut, 1 wide open
    blink: float = 0


def draw_person(picture: np.ndarray, who: Appearance, pose: Pose, x: float, y: float, px_per_cm: float) -> None:
    """Draw someone whose head, when it faces the camera, has its middle at (x, y)."""
    paste(picture, _body(who, round(px_per_cm, 1)), x, y + 67.8 * round(px_per_cm, 1), centred=True)
    scale = max(6.0, 1.5 * px_per_cm)
    head = cv2.GaussianBlur(_head(who, pose, scale), (3, 3), 0.6)
    side, shrink = int(2 * REACH_CM * px_per_cm) + 2, px_per_cm / scale
    left, top = x - REACH_CM * px_per_cm, y - REACH_CM * px_per_cm
    placing = np.array([[shrink, 0, left % 1], [0, shrink, top % 1]])
    paste(picture, cv2.warpAffine(head, placing, (side, side)), left // 1, top // 1)


@lru_cache(32)
def _body(who: Appearance, scale: float) -> np.ndarray:
    sprite = blank((round(56 * scale), round(140 * scale)))

    def at(points: ArrayLike) -> np.ndarray:
        return np.add(points, (28, 0)) * scale

    side = np.array(
        [(5, 13.5), (10, 15.6), (16, 17.4), (19, 19), (21, 22), (22.4, 28), (24.5, 48), (22, 75), (18, 80), (16, 140)]
    )
    fill(sprite, at(np.vstack([side, side[::-1] * (-1, 1)])), who.shirt)
    for sign in (-1, 1):
        stroke(sprite, at([(15.5 * sign, 31), (16.5 * sign, 60)]), mixed(who.shirt, DARK, 0.22), 0.5 * scale)
    fill(sprite, at(oval(0, 16.2, 6.4, 4.4)), mixed(who.shirt, WHITE, 0.35))
    neck = _neck(who)
    fill(sprite, at(oval(0, 15.2, 5.1, 4.2)), neck)
    fill(sprite, at([(-4.5, 3), (4.5, 3), (4.9, 15), (-4.9, 15)]), neck)

    return sprite


def _skull(around: np.ndarray, y: np.ndarray) -> np.ndarray:
    """An ellipsoid with the jaw drawn forward. `around` is in radians from the nose."""
    girth = np.clip(1 - np.abs(y / 11.4) ** 2.4, 0, 1) ** 0.46
    forward = 4.4 * np.clip(y / 11.4, 0, 1) ** 2
    return np.stack(np.broadcast_arrays(7.5 * girth * np.sin(around), y, forward + 8 * girth * np.cos(around)), -1)


def _on_face(points: ArrayLike, lift: ArrayLike = 0) -> np.ndarray:
    x, y = np.transpose(points)
    surface = _skull(np.arcsin(np.clip(x / _skull(np.array(np.pi / 2), y)[:, 0], -1, 1)), y)
    surface[:, 2] += lift
    return surface


AROUND = np.linspace(-np.pi, np.pi, 49)
SKULL = _skull(AROUND[::2, None], 11.4 * np.sin(np.linspace(-np.pi / 2, np.pi / 2, 25))).reshape(-1, 3)


@lru_cache
def _hair(length_cm: float) -> np.ndarray:
    """Return its patches of four corners, from the hairline up to the crown."""
    if length_cm:
        line = np.interp(AROUND, [-1.5, -1.15, -0.8, -0.35, 0.3, 0.8, 1.2, 1.5], [10, 0, -4, -7.2, -5.4, -3.2, 0, 10])
    else:
        line = np.interp(np.abs(AROUND), [0, 0.75, 1.05, 1.3, 1.45, 1.8, 2.4], [-6.6, -6.3, -3.5, 1, -1, -1, 6])
    rise = np.sin(np.linspace(0, np.pi / 2, 12))
    y = line[:, None] + (-11.4 - line[:, None]) * rise
    grid = _skull(AROUND[:, None], np.minimum(y, 0.5 * y))
    grid[..., 1] = np.where(y > 0, y * length_cm / 10 if length_cm else y, y)
    grid *= 1.01 + 0.12 * np.minimum(1, 3 * rise)[:, None]
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], 2).reshape(-1, 4, 3)


def _head(who: Appearance, pose: Pose, scale: float) -> np.ndarray:
    turn = Rotation.from_euler("xyz", [pose.pitch, pose.yaw, pose.roll], degrees=True).as_matrix()
    pivot = np.array([0, 5, -1])

    def seen(points: ArrayLike) -> np.ndarray:
        return ((np.subtract(points, pivot) @ turn.T + pivot)[..., :2] + REACH_CM) * scale

    def face(points: ArrayLike, lift: ArrayLike = 0) -> np.ndarray:
        return seen(_on_face(points, lift))

    def curve(x: np.ndarray, y: np.ndarray, lift: ArrayLike = 0) -> np.ndarray:
        return face(np.column_stack([x, y]), lift)

    def hull(points: np.ndarray) -> np.ndarray:
        return cv2.convexHull(points.astype(np.float32))[:, 0]

    side = round(2 * REACH_CM * scale)
    shadow, flush = mixed(who.skin, (70, 30, 24), 0.3), mixed(who.skin, (214, 96, 92), 0.2)
    gap = 1.7 * pose.mouth

    # Soft shading is painted small, then blurred and enlarged.
    soft = blank((side // 3, side // 3), (*mixed(who.skin, shadow, 0.6), 255))
    fill(soft, hull(face(oval(-0.4, 1, 6, 9.4))) / 3, who.skin)
    for sign in (-1, 1):
        fill(soft, face(oval(4.2 * sign, 3.9, 1.5, 1.2)) / 3, flush)
        fill(soft, face(oval(2.8 * sign, -0.4, 1.8, 0.9)) / 3, mixed(who.skin, shadow, 0.7))
    fill(soft, face(oval(0.3, 4.1, 1.8, 0.7)) / 3, shadow)
    fill(soft, face(oval(0, 8.4 + gap, 1.4, 0.25)) / 3, mixed(who.skin, shadow, 0.6))
    skin = cv2.resize(cv2.GaussianBlur(soft, (0, 0), 0.2 * scale), (side, side))

    for sign in (-1, 1):
        if sign * pose.yaw > 58:
            continue  # behind the nose
        x, wide = 3.15 * sign + 1.45 * ACROSS, (1 - pose.blink) * np.clip(1 + pose.elevation / 60, 0.55, 1.25)
        upper = curve(x, (0.42 - 1.04 * wide) * ARCH**0.8, -0.3)
        lids = np.vstack([upper, curve(x, 0.45 * ARCH**0.8, -0.3)[::-1]])
        eye, opening = blank((side, side), (244, 240, 236, 255)), np.zeros((side, side), np.uint8)
        iris = 3.15 * sign + 1.2 * np.sin(np.radians(pose.azimuth)), -0.08 - np.sin(np.radians(pose.elevation))
        fill(eye, face(oval(*iris, 0.62, 0.62), -0.3), mixed(who.hair, (60, 46, 36), 0.7))
        fill(eye, face(oval(*iris, 0.27, 0.27), -0.3), (12, 10, 10))
        fill(eye, face(oval(iris[0] - 0.2, iris[1] - 0.2, 0.06, 0.06), -0.3), WHITE)
        fill(opening, lids, WHITE)
        cv2.copyTo(eye, (opening > 160).astype(np.uint8), skin)
        stroke(skin, lids, shadow, 0.1 * scale)
        stroke(skin, upper, DARK, 0.2 * scale)
        brow = curve(sign * (3.2 + 1.8 * ACROSS), -1.75 - 0.45 * ARCH + 0.1 * ACROSS)
        stroke(skin, brow, mixed(who.hair, DARK, 0.45), 0.42 * scale)

    x, line = (2.5 - 0.3 * pose.mouth) * ACROSS, 6.25 + 0.45 * ARCH
    top, bottom = line - 0.15 * gap * ARCH**0.6, line + 0.85 * gap * ARCH**0.6
    bow = 0.55 * ARCH - 0.16 * np.exp(-30 * ACROSS**2)
    for above, below, colour in (
        (top - bow, bottom + 0.8 * ARCH**0.7, mixed(who.skin, (160, 58, 66), 0.55)),
        (top, bottom, (56, 18, 24)),
        (top, top + np.clip(gap - 0.4, 0, 0.35) * ARCH**0.4, (236, 230, 222) if gap > 0.5 else (56, 18, 24)),
    ):
        fill(skin, np.vstack([curve(x, above, 0.5 * ARCH), curve(x, below, 0.5 * ARCH)[::-1]]), colour)

    sprite, outline = blank((side, side)), np.zeros((side, side), np.uint8)
    patches = seen(_hair(who.hair_cm))
    (ax, ay), (bx, by) = (patches[:, 2] - patches[:, 0]).T, (patches[:, 3] - patches[:, 1]).T
    in_front = ax * by < ay * bx
    corners = np.rint(patches).astype(np.int32)
    cv2.fillPoly(sprite, list(corners[~in_front]), (*mixed(who.hair, DARK, 0.4), 255))
    x, y, _ = _hair(who.hair_cm).mean(axis=1).T
    beyond_face = (np.sign(x) * pose.yaw > 20) & (y > -3)
    cv2.fillPoly(sprite, list(corners[in_front & beyond_face]), (*who.hair, 255))
    if who.hair_cm:  # the neck hides the hair behind it
        fill(sprite, (np.array([(-4.5, 3), (4.5, 3), (4.9, 14.5), (-4.9, 14.5)]) + REACH_CM) * scale, _neck(who))
    jaw = SKULL + np.clip(SKULL[:, 1:2] - 6, 0, 4) * (0, 0.15 * gap, 0)
    fill(outline, hull(seen(jaw)), WHITE)
    ears = {sign: seen([(sign * (7.7 + 0.6 * -z), y, z - 0.6) for z, y in oval(0, 1.4, 1.4, 2.4)]) for sign in (-1, 1)}
    for ear in () if who.hair_cm else ears.values():
        fill(sprite, ear, mixed(flush, shadow, 0.5))
    cv2.copyTo(skin, outline, sprite)

    ridge = _on_face([(0, -0.6), (0, 3.2), (0, 3.9), (0, 4.4)], [0, 2.2, 2.0, 0.6])
    wings = _on_face([(0.5, 0), (1.0, 2.4), (1.55, 3.5), (1.4, 4.2)], 0.1)
    for sign in (1, -1) if pose.yaw >= 0 else (-1, 1):  # the far side first
        flank = seen(np.vstack([ridge, wings[::-1] * (sign, 1, 1)]))
        fill(sprite, hull(flank), mixed(who.skin, shadow, 0.3 + 0.18 * sign))
    fill(sprite, face(oval(0, 3.3, 0.55, 0.5), 1.9), mixed(who.skin, shadow, 0.05))
    for sign in (-1, 1):
        if sign * pose.yaw < 30:
            fill(sprite, face(oval(0.8 * sign, 4.1, 0.34, 0.14), 0.7), mixed(shadow, DARK, 0.5))

    cv2.fillPoly(sprite, list(corners[in_front & ~beyond_face]), (*who.hair, 255))
    for sign, ear in ears.items():
        if not who.hair_cm and sign * pose.yaw < -12:
            fill(sprite, ear, mixed(flush, shadow, 0.4))
            fill(sprite, (ear + ear.mean(axis=0)) / 2, shadow)
    return sprite


def _neck(who: Appearance) -> Colour:
    return mixed(who.skin, DARK, 0.18)
