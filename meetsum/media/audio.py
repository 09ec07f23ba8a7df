"""A recording's mono sound, held on disk so that memory does not grow with its length."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np

from meetsum.errors import InputError, OutputError
from meetsum.media.container import Report
from meetsum.media.decode import audio_blocks, to_mono
from meetsum.media.video import has_video, length_of_picture
from meetsum.meeting import SAMPLE_RATE, Span
from meetsum.progress import Advance, ignore

_STORED = np.dtype(np.float16)  # keeps a very quiet recording as exact as a loud one


class Audio:
    def __init__(self, file: IO[bytes], duration: float, notes: tuple[str, ...], rate: int) -> None:
        self._file = file
        self._lock = threading.Lock()
        self.duration = duration
        self.notes = notes
        self.rate = rate

    def read(self, span: Span) -> np.ndarray:
        """Return the span's samples, with silence for any part after the end."""
        samples = np.zeros(round(span.duration * self.rate), _STORED)
        with self._lock:
            self._file.seek(round(span.start * self.rate) * _STORED.itemsize)
            found = np.frombuffer(self._file.read(samples.nbytes), _STORED)
        samples[: len(found)] = found
        return samples.astype(np.float32)


@contextmanager
def load_audio(
    path: Path, omitted: Sequence[Span] = (), advance: Advance = ignore, rate: int = SAMPLE_RATE
) -> Iterator[Audio]:
    report, count = Report(), 0
    with tempfile.TemporaryFile(buffering=0) as file:
        for block in audio_blocks(path, omitted, report, advance, rate):
            try:
                if block.any():  # silence is left as a hole in the file, which takes no room
                    file.seek(count * _STORED.itemsize)
                    np.clip(to_mono(block), -100, 100).astype(_STORED).tofile(file)
            except OSError as error:
                raise OutputError(
                    f"{tempfile.gettempdir()}: no room for the decoded sound of {path.name} "
                    f"({3600 * rate * _STORED.itemsize // 10**6} MB an hour). Free some disk space."
                ) from error
            count += block.shape[1]
        if not count:
            raise InputError(f"{path}: it holds no sound that can be decoded. It may be damaged or cut short.")
        read_s = count / rate
        may_outlast = report.is_shared and report.falls_short(read_s) and has_video(path)
        yield Audio(file, read_s, report.notes(read_s, length_of_picture(path) if may_outlast else 0), rate)
