"""Write a redacted copy, search what was written for what should be gone, and repair it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import inf
from pathlib import Path

import numpy as np

from meetsum import media
from meetsum.cut import Cut
from meetsum.meeting import Chapter, Meeting, Samples, Span
from meetsum.pipeline import picture_check, revoicing, sound_check
from meetsum.pipeline.job import Job
from meetsum.privacy.faces import Cover
from meetsum.privacy.label import label_picture
from meetsum.privacy.names import Names
from meetsum.privacy.report import Check
from meetsum.privacy.silencing import Silenced
from meetsum.privacy.voices import Hides
from meetsum.spans import Timeline, padded

MAX_PASSES = 2  # what the last one finds is repaired too
AROUND_S = 10.0  # of a repair; the rest has been searched, and has not changed


@dataclass
class Copy:
    path: Path
    cut: Cut
    meeting: Meeting  # as it was heard
    names: Names
    hides: Hides
    chapters: Sequence[Chapter]
    job: Job
    picture: tuple[Path, Cover] | None = None
    sound: tuple[Samples, revoicing.Voicing] | None = None  # the original, and what replaces it
    checks: list[Check] = field(default_factory=list)
    silences: Timeline = field(default_factory=Timeline)
    names_said: list[Span] = field(default_factory=list)
    frames_checked: int = 0
    sound_models: tuple[str, ...] = ()  # that checked it
    sheet: bytes = b""

    @property
    def is_synthetic(self) -> bool:
        return bool(self.sound and self.sound[1].is_synthetic)

    def finish(self) -> None:
        self._write()
        to_see = to_hear = Timeline([Span(0, inf)])
        while (to_see.spans or to_hear.spans) and len(self.checks) < MAX_PASSES:
            seen, heard = self._repair_picture(to_see), self._repair_sound(to_hear)
            self.checks.append(Check(*map(self._played, (*seen, *heard))))
            to_see, to_hear = (padded(chain(*found), AROUND_S) for found in (seen, heard))
            if to_see.spans or to_hear.spans:
                self._write()
        if to_see.spans and self.picture:  # the sheet must not show what has just been covered
            self.sheet = picture_check.contact_sheet(self.path, self.cut, self.picture[1])

    def _write(self) -> None:
        programme = media.Programme(
            cut=self.cut,
            picture=self.picture[0] if self.picture else None,
            paint=self._paint,
            sound=Silenced(self.sound[1].sound, self.silences) if self.sound else None,
            chapters=self.chapters,
            comment="Redacted." + " The voices of those hidden are synthetic." * self.is_synthetic,
        )
        media.write_recording(self.path, programme, self.job.advance("Repairing" if self.checks else "Encoding"))

    def _paint(self, time: float, picture: np.ndarray) -> None:
        if self.picture:
            self.picture[1].paint(time, picture)
        if self.is_synthetic:
            label_picture(picture)

    def _repair_picture(self, due: Timeline) -> tuple[Sequence[Span], Sequence[Span]]:
        if not (self.picture and due.spans):
            return (), ()
        source, cover = self.picture
        found = picture_check.check_picture(self.path, self.cut, cover, self.names, self.job, due)
        self.frames_checked, self.sheet = self.frames_checked or found.frames_checked, found.sheet_jpeg
        self.picture = source, cover.with_patches([*found.faces, *found.names])
        return found.faces, found.names

    def _repair_sound(self, due: Timeline) -> tuple[Sequence[Span], Sequence[Span]]:
        if not (self.sound and due.spans):
            return (), ()
        (audio, voicing), leaks = self.sound, self.names.leaks
        found = sound_check.check_sound(
            self.path, self.cut, audio, voicing.synthetic, self.meeting, self.hides, leaks, self.job, due
        )
        self.sound_models = self.sound_models or found.models
        self.silences |= [*found.voices, *found.names]
        self.names_said += found.names
        return found.voices, found.names

    def _played(self, spans: Iterable[Span]) -> list[Span]:
        return [Span(self.cut.placed(span.start), self.cut.placed(span.end)) for span in spans]
