"""The file that says where an array's microphones are."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from meetsum.errors import SettingsError

MAX_MICROPHONES = 64
MAX_WIDTH_M = 3.0  # beyond it, delays no longer fit in a frame
MAX_DISTANCE_M = 1e7  # from the origin, which may be a map's
MAX_BYTES = 100_000
EXAMPLE = '{"microphones_m": [[-0.05, 0, 0], [0.05, 0, 0]]}'


def read_geometry(path: Path) -> np.ndarray:
    """Return the (x, y, z) of each channel's microphone, in metres."""
    try:
        with path.open("rb") as file:
            positions = np.array(json.loads(file.read(MAX_BYTES))["microphones_m"], dtype=float)
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}. Check the path of the geometry file.") from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise SettingsError(f"{path}: this is no geometry file. Write JSON such as {EXAMPLE}.") from error
    is_real = (np.abs(positions) <= MAX_DISTANCE_M).all()
    if positions.shape[1:] != (3,) or not 2 <= len(positions) <= MAX_MICROPHONES or not is_real:
        raise SettingsError(f"{path}: give [x, y, z] for each of 2 to {MAX_MICROPHONES} microphones, as in {EXAMPLE}.")
    width_m = np.ptp(positions[:, :2], axis=0).max()
    if not 0.005 <= width_m <= MAX_WIDTH_M:
        raise SettingsError(
            f"{path}: the microphones span {width_m:g} m in x and y, not 0.005 to {MAX_WIDTH_M:g} m. "
            "Give the positions in metres, with z upwards."
        )
    return positions
