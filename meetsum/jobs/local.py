"""From a source on this machine to minutes in a folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import meetsum
from meetsum.jobs.apart import Apart
from meetsum.jobs.queue import Withdrawn
from meetsum.minutes import Minutes
from meetsum.progress import Progress
from meetsum.settings import Settings


@dataclass
class Minuter:
    """It does one meeting at a time, in a second process that it keeps until `close`."""

    summarize: Callable[..., Minutes] = meetsum.summarize
    formats: Sequence[str] | None = None
    templates: Sequence[str] = ()
    _models: Apart = field(default_factory=Apart)

    def write(
        self,
        source: Path,
        folder: Path,
        settings: Settings,
        is_wanted: Callable[[], bool] = lambda: True,
        progress: Progress | None = None,
        before_saving: Callable[[], None] = lambda: None,
    ) -> list[Path]:
        """Raise `Withdrawn`, and write nothing, once the minutes are no longer wanted."""
        from meetsum.review import check_publishable
        from meetsum.review.given import given_in, with_given, with_given_names

        given = None if settings.redact else given_in(folder)
        settings = with_given(settings, given) if given else settings
        check_publishable(folder, settings.redact is not None)
        minutes = self._models.call(partial(self.summarize, source, settings), is_wanted, progress)
        if not is_wanted():
            raise Withdrawn
        minutes = with_given_names(minutes, given, folder) if given else minutes
        before_saving()
        return meetsum.save(minutes, folder, source, self.formats, self.templates, given=given)

    def close(self) -> None:
        self._models.close()
