"""What every step of a run shares: its settings, its progress and the cache."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from meetsum import cache
from meetsum.engines.device import release_memory
from meetsum.errors import InputError
from meetsum.progress import Advance, Progress
from meetsum.settings import Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Written:
    paths: list[Path]
    notes: tuple[str, ...] = ()


@dataclass
class Job:
    settings: Settings
    progress: Progress
    _digests: dict[Path, str] = field(default_factory=dict)
    may_store: bool = True  # if not, the cache is only read

    def advance(self, stage: str) -> Advance:
        return partial(self.progress, stage)

    def key(self, recording: Path) -> object:
        """Describe the part of a recording that is used."""
        if self.settings.cache and recording not in self._digests:
            self._digests[recording] = cache.digest(recording)
        return self._digests.get(recording), self.settings.left_out

    def cached(self, key: object, kind: Any, compute: Callable[[], Result]) -> Result:
        try:
            missed = compute if self.may_store else _miss
            result = cache.remembered((key, self._own_models), kind, missed) if self.settings.cache else compute()
        except _Missed:
            result = compute()
        release_memory()
        return result

    @cached_property
    def _own_models(self) -> object:
        """The user may replace the weights in their folder, under the same name."""
        files = sorted(self.settings.models.glob("*/**/*.*")) if self.settings.models else []
        return [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files if file.is_file()]


class _Missed(Exception):
    pass


def _miss() -> NoReturn:
    raise _Missed


def check_file(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Give the video in it.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not an ordinary file. Save it as one first.")
        with path.open("rb") as file:
            empty = not file.read(1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
    if empty:
        raise InputError(f"{path}: this file is empty. Save or download it again.")
