"""The threads and the errors of any pass over pictures."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import cv2

from meetsum.engines.device import cores
from meetsum.text import clock

Map = Callable[..., Iterable[Any]]

MAX_WORKERS = 4


class PictureError(Exception):
    """OpenCV refuses a picture, as it does one of an extreme shape."""


@contextmanager
def looking_at(time: float) -> Iterator[None]:
    try:
        yield
    except (cv2.error, ValueError) as error:
        raise PictureError(f"its picture at {clock(time)} cannot be worked with.") from error


@contextmanager
def workers() -> Iterator[Map]:
    """The networks are too small to share out, so each face or window gets a thread of its own instead."""
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with ThreadPoolExecutor(min(cores(), MAX_WORKERS)) as pool:
            yield pool.map
    finally:
        cv2.setNumThreads(before)
