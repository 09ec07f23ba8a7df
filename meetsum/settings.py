"""Everything that a user can set."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Literal, get_args

from meetsum.characters import folded, one_line
from meetsum.errors import SettingsError
from meetsum.meeting import Span, merge_spans

Diarizer = Literal["fast", "pyannote"]
Length = Literal["short", "medium", "long"]
Preset = Literal["fast", "balanced", "best"]
Voices = Literal["synthetic", "mute"]
RECOGNISERS: dict[Preset, str] = {"fast": "base", "balanced": "small", "best": "large-v3-turbo"}
BUILT_IN = "built-in"  # as --writer, it keeps a GPU on our own models
BUILT_IN_SMALL = "built-in-small"  # and this one keeps any meeting from the larger of them
MAX_SPEAKERS = 100
MAX_TERMS = 20_000
MAX_CORRECTIONS = 2000


@dataclass(frozen=True, kw_only=True)
class Redaction:
    """What to hide. With nothing set: every face, voice and person's name, and contact and account details."""

    keep: tuple[str, ...] = ()  # people who agreed to be seen, heard and named
    only: tuple[str, ...] = ()  # if any are given, nobody else is hidden
    terms: tuple[str, ...] = ()
    organisations: bool = False
    places: bool = False
    voices: Voices = "synthetic"
    plan: Path | None = None  # to apply
    transcript: Path | None = None  # corrections of the words that are spoken again
    key: Path | None = None  # where to write who each pseudonym is

    def __post_init__(self) -> None:
        for name, option in (("keep", "--keep"), ("only", "--only"), ("terms", "--term")):
            given = getattr(self, name)
            if isinstance(given, str) or len(given) > MAX_TERMS or not all(text.strip() for text in given):
                raise SettingsError(f"{option}: give a list of at most {MAX_TERMS}, none of them empty.")
            object.__setattr__(self, name, tuple(" ".join(text.split()) for text in given))
        if self.keep and self.only:
            raise SettingsError("--keep and --only cannot be combined: --only spares everyone else already.")
        if self.voices not in get_args(Voices):
            raise SettingsError(
                f"--voices {self.voices}: use synthetic or mute. A shifted or filtered voice can still be recognised."
            )
        for name in ("plan", "transcript", "key"):
            object.__setattr__(self, name, getattr(self, name) and Path(getattr(self, name)))


def _with_mishearings(redaction: Redaction, corrections: Mapping[str, str]) -> Redaction:
    """A plan, and the check of a copy's sound, know a hidden term only as it is heard."""
    hidden = set(map(folded, redaction.terms))
    misheard = [heard for heard, meant in corrections.items() if folded(meant) in hidden]
    return replace(redaction, terms=tuple(dict.fromkeys([*redaction.terms, *misheard]))) if misheard else redaction


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str | None = None
    date: datetime.date | None = None
    language: str | None = None
    speakers: int | None = None
    names: Mapping[str, str] = field(default_factory=dict)  # a speaker's label -> their name
    people: bool = True  # name the voices of those whom the user has asked to remember
    vocabulary: tuple[str, ...] = ()
    corrections: Mapping[str, str] = field(default_factory=dict)  # words as they were heard -> as they were meant
    start: float = 0.0
    end: float = inf
    omit: tuple[Span, ...] = ()
    retranscribe: bool = False
    preset: Preset = "balanced"
    asr: str | None = None  # in place of the preset's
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
    selector: str | None = None  # how a skim's clips are chosen
    redact: Redaction | None = None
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
        corrections = {one_line(heard): one_line(meant) for heard, meant in self.corrections.items()}
        if not all(map(all, corrections.items())) or len(corrections) > MAX_CORRECTIONS:
            raise SettingsError(f'--correct: give up to {MAX_CORRECTIONS}, each with both sides, as in "Jura=Jira".')
        object.__setattr__(self, "corrections", corrections)
        object.__setattr__(self, "redact", self.redact and _with_mishearings(self.redact, corrections))
        for name in ("language", "output_language"):
            if not re.fullmatch(r"[a-z]{2,3}", getattr(self, name) or "en"):
                raise SettingsError(f"--{name.replace('_', '-')} {getattr(self, name)}: give a code, such as en or de.")
        for name in ("geometry", "agenda", "models"):
            object.__setattr__(self, name, getattr(self, name) and Path(getattr(self, name)))
        object.__setattr__(self, "cameras", {" ".join(name.split()): Path(path) for name, path in self.cameras.items()})
        if "" in self.cameras or len(self.cameras) > MAX_SPEAKERS:
            raise SettingsError(f'--camera: give up to {MAX_SPEAKERS}, each with a name, as in "Ana=ana.mp4".')
        for name, choices in (("preset", Preset), ("diarizer", Diarizer), ("length", Length)):
            if getattr(self, name) not in get_args(choices):
                raise SettingsError(f"--{name} {getattr(self, name)}: use one of {', '.join(get_args(choices))}.")

    @property
    def recogniser(self) -> str:
        return self.asr or RECOGNISERS[self.preset]

    @property
    def retries(self) -> bool:
        """Whether a line that fails its checks is written again."""
        return self.preset != "fast"

    @property
    def may_read_passages(self) -> bool:
        """Whether a meeting can go to the larger built-in writer, which reads all of the talk."""
        return self.preset != "fast" and self.writer in (None, BUILT_IN) and not self.writer_url

    @property
    def left_out(self) -> list[Span]:
        """The spans that must reach no output."""
        edges = [Span(0, self.start), Span(self.end, inf)]
        return merge_spans([*self.omit, *(span for span in edges if span.start < span.end)])
