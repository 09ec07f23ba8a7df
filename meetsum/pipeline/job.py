"""What every step of a run shares: its settings, its progress and the cache."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from meetsum import cache
from meetsum.engines.device import release_memory
from meetsum.errors import InputError
from meetsum.meeting import merge_spans
from meetsum.progress import Advance, Progress
from meetsum.settings import Settings

Result = TypeVar("Result")
_SALT = b"meetsum stages"  # or a plain checksum, as a plan holds one, would open the cache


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
    meeting: object = None  # what the results are filed under
    _results: dict[str, Any] = field(default_factory=dict)

    def advance(self, stage: str) -> Advance:
        return partial(self.progress, stage)

    def key(self, recording: Path) -> object:
        """Describe the part of a recording that is used."""
        return self.content_of(recording), self.settings.left_out

    def content_of(self, recording: Path) -> object:
        if (self.settings.cache or self.settings.omit) and recording not in self._digests:
            self._digests[recording] = cache.digest(recording, _SALT)
        return self._digests.get(recording, recording)

    def cached(self, key: object, kind: Any, compute: Callable[[], Result]) -> Result:
        """A job computes nothing twice, even without the cache."""
        if (name := repr(key)) not in self._results:
            compute = partial(_then_released, compute)
            self._results[name] = self._remembered(key, kind, compute) if self.settings.cache else compute()
        result: Result = self._results[name]
        return result

    def forget_omitted(self) -> None:
        """Delete what earlier runs kept of this meeting, for it may hold what is now omitted."""
        if self.settings.omit:
            cache.keep_only(self._shelf)

    def _remembered(self, key: object, kind: Any, compute: Callable[[], Result]) -> Result:
        try:
            return cache.remembered((key, self._own_models), kind, compute if self.may_store else _miss, self._shelf)
        except _Missed:
            return compute()

    @property
    def _shelf(self) -> cache.Shelf:
        return self.meeting, merge_spans(self.settings.omit)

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


def _then_released(compute: Callable[[], Result]) -> Result:
    result = compute()
    release_memory()
    return result
