"""Read head pose, eye direction and mouth opening off a face's mesh. `sight.FaceTrack` gives the conventions."""

from math import asin, atan2, degrees, hypot, nan, radians, sin

import numpy as np

from meetsum.engines.faces import Faces

FOREHEAD, CHIN = 10, 152
LEFT_SIDE, RIGHT_SIDE = [33, 234, 61, 127], [263, 454, 291, 356]  # of the picture
UPPER_LIP, LOWER_LIP = [82, 13, 312], [87, 14, 317]
EYE_CORNERS = ((33, 133), (263, 362))  # outer, inner

MIN_EYE_FACE_PX = 90
MAX_EYE_YAW = 35.0
MIN_EYE_OPENING = 0.18  # of its width
EYEBALL_RADIUS = 0.42  # the same
EYEBALL_DEPTH = 0.5  # from the corners to its middle, in radii
RESTING_LIFT = 0.06  # of an iris above the line between the corners, in eye widths


def face_height(mesh: np.ndarray) -> float:
    return float(np.linalg.norm(mesh[CHIN] - mesh[FOREHEAD]))


def head_pose(mesh: np.ndarray) -> tuple[float, float, float]:
    """Return roll, pitch and yaw from the face's normal. Fitting a projection instead often flips the yaw."""
    across = (mesh[RIGHT_SIDE] - mesh[LEFT_SIDE]).mean(axis=0)
    x, y, z = np.cross(mesh[CHIN] - mesh[FOREHEAD], across)
    return degrees(atan2(across[1], across[0])), degrees(atan2(-y, hypot(x, z))), degrees(atan2(x, -z))


def mouth_opening(mesh: np.ndarray) -> float:
    return float(np.linalg.norm((mesh[LOWER_LIP] - mesh[UPPER_LIP]).mean(axis=0)[:2])) / face_height(mesh)


def eye_turn(faces: Faces, picture: np.ndarray, mesh: np.ndarray) -> tuple[float, float]:
    """Say how far right and up the nearer eye is turned in the head; NaN if it is small, side-on or shut."""
    _, pitch, yaw = head_pose(mesh)
    if face_height(mesh) < MIN_EYE_FACE_PX or abs(yaw) > MAX_EYE_YAW:
        return nan, nan
    outline, iris = faces.eye(picture, *mesh[list(EYE_CORNERS[yaw < 0])])
    width = float(np.linalg.norm(outline[0] - outline[8]))
    if np.linalg.norm(outline[4] - outline[12]) <= MIN_EYE_OPENING * width:
        return nan, nan
    right, down = (iris - outline[[0, 8]].mean(axis=0)) / width

    def angle(shift: float, head: float) -> float:
        return degrees(asin(np.clip(shift / EYEBALL_RADIUS + EYEBALL_DEPTH * sin(radians(head)), -1, 1))) - head

    return angle(right, yaw), angle(-down - RESTING_LIFT, pitch)
