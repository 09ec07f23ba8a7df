"""How options become `Settings`."""

import os
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from meetsum.errors import SettingsError
from meetsum.meeting import Span
from meetsum.settings import Settings
from meetsum.text import parse_time, read_terms
from meetsum_cli.config import with_configured
from meetsum_cli.redaction import redaction_of


def settings_of(given: dict[str, Any]) -> Settings:
    given = given | ({"omit": with_configured("omit", given["omit"])} if "omit" in given else {})
    redact = redaction_of(given)
    parsed = {key: _PARSERS.get(key, lambda same: same)(value) for key, value in given.items() if value is not None}
    return Settings(**parsed, redact=redact)


def default_out(source: Path, settings: Settings) -> Path:
    if settings.redact:  # the source's name may be a person's
        return Path(f"redacted-{zlib.crc32(os.fsencode(source.resolve())):08x}-minutes")
    return Path(f"{source.resolve().name if source.is_dir() else source.stem}-minutes")


def _time(option: str, text: str) -> float:
    try:
        return parse_time(text)
    except SettingsError as error:
        raise SettingsError(f"{option}: {error}") from error


def _span(text: str) -> Span:
    start, dash, end = text.replace("–", "-").partition("-")
    if not dash:
        raise SettingsError(f"--omit {text}: give a start and an end, as in 12:00-14:30.")
    return Span(_time("--omit", start), _time("--omit", end))


def _pairs(option: str, example: str, texts: Iterable[str]) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text:
            raise SettingsError(f'{option} {text}: write it like "{example}".')
    return [(text.partition("=")[0], text.partition("=")[2]) for text in texts]


def _cameras(texts: Iterable[str]) -> dict[str, Path]:
    pairs = _pairs("--camera", "Ana=ana.mp4", texts)
    if len(dict(pairs)) < len(pairs):
        raise SettingsError("--camera: a name is given twice. Give one camera for each person.")
    return {name: Path(path).expanduser() for name, path in pairs}


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "language": str.lower,
    "output_language": str.lower,
    "names": lambda texts: dict(_pairs("--name", "Speaker 1=Ana", texts)),
    "corrections": lambda texts: dict(_pairs("--correct", "Jura=Jira", texts)),
    "cameras": _cameras,
    "vocabulary": lambda texts: tuple(term for text in texts for term in read_terms(text)),
    "start": partial(_time, "--from"),
    "end": partial(_time, "--to"),
    "omit": lambda texts: tuple(sorted(map(_span, texts))),
}
