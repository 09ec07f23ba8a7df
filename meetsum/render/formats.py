"""The files that `--format` can ask for."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name

from meetsum.errors import OutputError, SettingsError
from meetsum.minutes import Minutes

# Writers go by name, so that their libraries load only when they are asked for.
_EXPORTS = {
    "docx": ("minutes.docx", "word:to_docx"),
    "pdf": ("minutes.pdf", "pdf:to_pdf"),
    "srt": ("minutes.srt", "captions:to_srt"),
    "csv": ("actions.csv", "actions:to_csv"),
    "ics": ("actions.ics", "actions:to_ics"),
}
_ALWAYS_WRITTEN = ("md", "json", "html", "none")
_SYNONYMS = {"word": "docx", "markdown": "md", "ical": "ics"}

FORMATS: Mapping[str, str] = {name: file for name, (file, _) in _EXPORTS.items()}
DEFAULT_FORMATS = ("docx",)


class NoFont(OutputError):
    """A PDF cannot be set."""


class PartlyWritten(OutputError):
    """One export could not be made. All the other files are written."""

    def __init__(self, message: str, paths: Sequence[Path] = ()) -> None:
        super().__init__(message)
        self.paths = list(paths)


def chosen_formats(formats: Iterable[str] | None) -> tuple[str, ...]:
    """Return the keys of `FORMATS` that these names stand for. None stands for the default."""
    if formats is None:
        return DEFAULT_FORMATS
    typed = (name.strip().lower().removeprefix(".") for name in ([formats] if isinstance(formats, str) else formats))
    names = {_SYNONYMS.get(name, name) for name in typed}
    if unknown := sorted(names - {*FORMATS, *_ALWAYS_WRITTEN, "all"}):
        raise SettingsError(f"--format {unknown[0]}: choose from {', '.join(FORMATS)}, all, or md for none of them.")
    return tuple(name for name in FORMATS if names & {name, "all"})


def export(minutes: Minutes, format: str) -> bytes:
    """Return the content of the file `FORMATS[format]`. The same minutes give the same bytes."""
    if format not in FORMATS:
        raise SettingsError(f"{format!r} is not an export. Choose from {', '.join(FORMATS)}.")
    content = resolve_name(f"meetsum.render.{_EXPORTS[format][1]}")(minutes)
    return content.encode() if isinstance(content, str) else content
