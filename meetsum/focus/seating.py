"""Where each person would have to look to see each other one. Directions are azimuth and elevation in degrees."""

from collections.abc import Mapping

import numpy as np

FACE_HEIGHT_M = 0.17  # from the mesh's forehead to its chin
FIELD_DEGREES = 75.0  # a guess; the network was trained on cameras that differ from it
HEAD_SHARE = 0.6  # of a look, as the mesh reads it
MIN_SPREAD = 20.0  # degrees of yaw; someone who turns less is watching a screen
BIN_DEGREES = 8.0
MIN_STEPS = 25


def in_space(place: np.ndarray) -> np.ndarray:
    """Turn a `FaceTrack.place` into metres to the right of, above and before the camera."""
    x, y, height = place
    return np.array([x, -y, 0.5 / np.tan(np.radians(FIELD_DEGREES / 2))]) * FACE_HEIGHT_M / height


def direction(looker: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return azimuth and elevation, both 0 towards the camera, and the distance in metres."""
    ahead = -looker / np.linalg.norm(looker)
    right = np.cross(ahead, (0, 1, 0))
    right /= np.linalg.norm(right)
    x, y, z = np.array([right, np.cross(right, ahead), ahead]) @ (target - looker)
    return np.array(
        [np.degrees(np.arctan2(x, z)), np.degrees(np.arctan2(y, np.hypot(x, z))), np.linalg.norm((x, y, z))]
    )


def learnt_directions(yaw: np.ndarray, speaking: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A close-up shows no seats. But someone turns more often to a person while that person speaks."""
    seen = np.isfinite(yaw)
    grid = np.arange(-80.0, 81.0, 2.0)

    def density(steps: np.ndarray) -> np.ndarray:
        counts, _ = np.histogram(yaw[steps], np.append(grid - 1, grid[-1] + 1))
        return np.exp(-0.5 * ((grid[:, None] - grid) / BIN_DEGREES) ** 2) @ counts / steps.sum()

    turns = {
        person: grid[(density(seen & own) - density(seen & ~own)).argmax()]
        for person, own in speaking.items()
        if min((seen & own).sum(), (seen & ~own).sum()) >= MIN_STEPS
    }
    if len(turns) < 2 or np.ptp(list(turns.values())) < MIN_SPREAD:
        return {}
    return {person: np.array([turn / HEAD_SHARE, 0, 1.5]) for person, turn in turns.items()}
