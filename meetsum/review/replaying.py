"""Remember the last meeting's state, for a person makes many edits in a row and each must be quick."""

from dataclasses import dataclass
from pathlib import Path

from meetsum import cache
from meetsum.errors import InputError
from meetsum.review.applying import Reviewed
from meetsum.review.by_hand import read_as_meant
from meetsum.review.edits import Edit


@dataclass
class Replayer:
    _last: tuple[str, tuple[Edit, ...], Reviewed] | None = None  # replaced whole, so threads may share it

    def reviewed(self, path: Path, edits: tuple[Edit, ...]) -> tuple[Reviewed, str]:
        """Return the minutes in this file with the edits applied, and the file's digest."""
        try:
            digest, last = cache.digest(path), self._last
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
        if not last or last[0] != digest:
            reviewed = Reviewed(read_as_meant(path), edits)
        elif edits[: len(last[1])] == last[1]:
            reviewed = last[2].followed_by(edits[len(last[1]) :])
        else:
            reviewed = Reviewed(last[2].computed, edits)
        self._last = digest, edits, reviewed
        return reviewed, digest
