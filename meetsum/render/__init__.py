"""The files that a user gets."""

import base64
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import MappingProxyType

from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.render.folder import MINUTES_FILES, TRANSCRIPT_FILES, check_folder, write_files
from meetsum.render.formats import FORMATS, NoFont, PartlyWritten, chosen_formats, export
from meetsum.render.markdown import to_markdown
from meetsum.render.outline import FRAME_PREFIX, pictures_of
from meetsum.render.redacted import check_redacted
from meetsum.render.templating import COPY_PREFIX, SHIPPED_TEMPLATES, TEMPLATE_PREFIX, load_templates

__all__ = [
    "FORMATS", "MINUTES_FILES", "SHIPPED_TEMPLATES", "TRANSCRIPT_FILES", "PartlyWritten", "check_folder",
    "check_output", "check_redacted", "check_transcript", "chosen_formats", "export", "is_optional", "load_templates",
    "save_minutes", "save_transcript", "to_markdown",
]  # fmt: skip


def check_output(
    folder: Path,
    inputs: Iterable[Path] = (),
    formats: Iterable[str] | None = None,
    templates: Iterable[str | Path] = (),
) -> None:
    """Raise now, before the slow work, what `save_minutes` would raise later. Nothing is left behind."""
    loaded = load_templates(templates)
    names = [*MINUTES_FILES, *(FORMATS[name] for name in chosen_formats(formats)), *(each.file for each in loaded)]
    for template in loaded:
        template.rehearse()
    check_folder(folder, [*inputs, *(template.path for template in loaded)], names)


def save_minutes(
    minutes: Minutes,
    folder: Path,
    source: Path | None = None,
    inputs: Iterable[Path] = (),
    formats: Iterable[str] | None = None,
    templates: Iterable[str | Path] = (),
    also: Mapping[str, str | bytes] = MappingProxyType({}),
    *,
    keep_json: bool = False,
) -> list[Path]:
    """Write `MINUTES_FILES`, the frames, the exports, the templates' files and `also`, all at once.

    Return their paths in that order, without hidden files, then those of edited files kept under a new name.
    Our earlier files that are not asked for now go. With `keep_json`, minutes.json is left as it is.
    A PDF that cannot be set costs no other file: `PartlyWritten` is raised after they are written.
    """
    from meetsum.render.webpage import to_html
    from meetsum.stored import to_json

    loaded = load_templates(templates)
    page = to_html(minutes, folder, None if minutes.redacted else source)
    texts = (to_markdown(minutes), None if keep_json else to_json(minutes), page)
    files: dict[str, str | bytes] = {name: text for name, text in zip(MINUTES_FILES, texts, strict=True) if text}
    files |= {picture.file: base64.b64decode(picture.jpeg) for picture in pictures_of(minutes)}
    refusal = None
    for name in chosen_formats(formats):
        try:
            files[FORMATS[name]] = export(minutes, name)
        except NoFont as error:
            refusal = error
    files |= {template.file: template.fill(minutes) for template in loaded}
    protected = [*inputs, *([source] if source else []), *(template.path for template in loaded)]
    paths = write_files(folder, {**files, **also}, protected, is_optional, minutes.redacted)
    paths = [path for path in paths if not path.name.startswith(".")]
    if refusal:
        raise PartlyWritten(f"{refusal} The other files are written; 'meetsum render' adds this one.", paths)
    return paths


def check_transcript(folder: Path, inputs: Iterable[Path], is_redacted: bool) -> None:
    """Raise now what `save_transcript` would raise later."""
    check_folder(folder, inputs, TRANSCRIPT_FILES)
    if is_redacted:
        check_redacted(folder, TRANSCRIPT_FILES)


def save_transcript(meeting: Meeting, folder: Path, inputs: Iterable[Path] = ()) -> list[Path]:
    """Write `TRANSCRIPT_FILES`, and return paths as `save_minutes` does."""
    from meetsum.render.captions import to_rttm, to_transcript_vtt
    from meetsum.stored import to_json

    inputs = list(inputs)
    check_transcript(folder, inputs, meeting.redacted)
    texts = (to_json(meeting), to_transcript_vtt(meeting), to_rttm(meeting))
    return write_files(folder, dict(zip(TRANSCRIPT_FILES, texts, strict=True)), inputs, is_redacted=meeting.redacted)


def is_optional(name: str) -> bool:
    return name in FORMATS.values() or name.startswith((FRAME_PREFIX, TEMPLATE_PREFIX, COPY_PREFIX))
