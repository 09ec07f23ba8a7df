"""Everything that a user can set."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Literal, get_args

from meetsum.errors import SettingsError
from meetsum.meeting import Span, merge_spans

Diarizer = Literal["fast", "pyannote"]
Length = Literal["short", "medium", "long"]
MAX_SPEAKERS = 100
MAX_TERMS = 20_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str | None = None
    date: datetime.date | None = None
    language: str | None = None
    speakers: int | None = None
    names: Mapping[str, str] = field(default_factory=dict)  # a speaker's label -> their name
    vocabulary: tuple[str, ...] = ()
    start: float = 0.0
    end: float = inf
    omit: tuple[Span, ...] = ()
    retranscribe: bool = False
    asr: str = "small"
    diarizer: Diarizer = "fast"
    geometry: Path | None = None
    video: bool = True
    attention: bool = True  # who looks at whom
    cameras: Mapping[str, Path] = field(default_factory=dict)  # a person's name -> a video of them alone
    show_faces: bool = False
    length: Length = "medium"
    focus: str | None = None
    agenda: Path | None = None
    output_language: str | None = None
    writer: str | None = None
    writer_url: str | None = None
    models: Path | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.speakers is not None and not 1 <= self.speakers <= MAX_SPEAKERS:
            raise SettingsError(f"--speakers {self.speakers}: give a number from 1 to {MAX_SPEAKERS}.")
        if not 0 <= self.start < self.end:
            raise SettingsError("--from must come before --to.")
        if not all(0 <= span.start < span.end for span in self.omit):
            raise SettingsError("--omit: each span must start before it ends, as in 12:00-14:30.")
        if isinstance(self.vocabulary, str) or len(self.vocabulary) > MAX_TERMS:
            raise SettingsError(f"--vocabulary: give a list of at most {MAX_TERMS} terms.")
        for name in ("language", "output_language"):
            if not re.fullmatch(r"[a-z]{2,3}", getattr(self, name) or "en"):
                raise SettingsError(f"--{name.replace('_', '-')} {getattr(self, name)}: give a code, such as en or de.")
        for name in ("geometry", "agenda", "models"):
            object.__setattr__(self, name, getattr(self, name) and Path(getattr(self, name)))
        object.__setattr__(self, "cameras", {" ".join(name.split()): Path(path) for name, path in self.cameras.items()})
        if "" in self.cameras or len(self.cameras) > MAX_SPEAKERS:
            raise SettingsError(f'--camera: give up to {MAX_SPEAKERS}, each with a name, as in "Ana=ana.mp4".')
        for name, choices in (("diarizer", get_args(Diarizer)), ("length", get_args(Length))):
            if getattr(self, name) not in choices:
                raise SettingsError(f"--{name} {getattr(self, name)}: use one of {', '.join(choices)}.")

    @property
    def left_out(self) -> list[Span]:
        """The spans that must reach no output."""
        edges = [Span(0, self.start), Span(self.end, inf)]
        return merge_spans([*self.omit, *(span for span in edges if span.start < span.end)])
