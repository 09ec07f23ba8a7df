"""Ask the plugins what each file of a source is, and read the rest as plain recordings or transcripts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from meetsum import exports, transcripts
from meetsum.errors import InputError
from meetsum.hooks import hooks
from meetsum.meeting import Meeting, participants_of
from meetsum.parts import Part
from meetsum.pipeline.job import check_file

CAPTIONS = (".vtt", ".srt")
PLAIN_CAPTIONS, PLAIN_TEXT = -100, -200  # ranks below any plugin's


@dataclass(frozen=True)
class Source:
    path: Path
    meeting: Meeting  # without turns, if they are yet to be heard
    export: exports.Export
    sound: Path | None = None  # of everyone
    picture: Path | None = None
    files: tuple[Path, ...] = ()  # those of an export that were read


@contextmanager
def opened(given: Path | exports.Bundle) -> Iterator[Source]:
    if not isinstance(given, exports.Bundle):
        with _opened(given) as source:
            yield source
        return
    with _opened(given if len(given.files) > 1 else given.files[0]) as source:
        title, date = source.meeting.title, source.meeting.date
        if given.namesake == given.folder and title in map(transcripts.title_from_name, given.files):
            title = transcripts.title_from_name(given.folder)
        if given.is_alone:
            date = date or transcripts.date_in_name(given.folder)
        yield replace(source, meeting=replace(source.meeting, title=title, date=date))


@contextmanager
def _opened(given: Path | exports.Bundle) -> Iterator[Source]:
    path, home = (given.namesake, given.folder) if isinstance(given, exports.Bundle) else (given, given)
    if not os.path.isdir(home):  # noqa: PTH112 (Path's raises if the name is too long, or its folder is barred)
        check_file(path)
    with exports.files_of(given) as (folder, files):
        if folder:
            parts = _parts_in(files)
        elif (part := hooks().read_source(path=path)) is not None:
            parts = {path: part}
        elif _is_text(path):
            yield Source(path, transcripts.read_transcript(path).as_worded(), exports.Export())
            return
        else:
            parts = {path: Part(recording=path)}
        export = exports.combine(path, parts, _length_of)
        title = export.title or transcripts.title_from_name(path.resolve() if path.is_dir() else path)
        meeting = Meeting(
            title=title,
            date=export.date or next(filter(None, map(transcripts.date_in_name, [path.absolute(), *parts])), None),
            duration=max((turn.end for turn in export.turns), default=0.0),
            language=transcripts.language_of(export.turns) if export.turns else None,
            participants=participants_of(export.turns),
            turns=export.turns,
            chat=export.chat,
            timed=export.timed,
            notes=export.notes,
        )
        if export.pieces:
            from meetsum.media import has_video, joined

            with joined(export.pieces) as (whole, notes):
                meeting = replace(meeting, notes=(*meeting.notes, *notes))
                yield Source(path, meeting, export, whole, whole if has_video(whole) else None, tuple(parts))
            return
        source = _with_media(Source(path, meeting, export, files=tuple(parts)))
        played = source.picture or source.sound
        name = played.relative_to(home).as_posix() if played and home.is_dir() else None
        name = name and name.encode(errors="replace").decode()  # a name may be any bytes, which JSON cannot hold
        yield replace(source, meeting=replace(source.meeting, recording=name))


def _is_text(path: Path) -> bool:
    return transcripts.is_transcript(path) or transcripts.document_lines(path) is not None


def _parts_in(files: list[Path]) -> dict[Path, Part]:
    """A file that cannot be read stops the folder only if nothing else in it has words."""
    parts: dict[Path, Part] = {}
    for file in files:
        try:
            part = hooks().read_source(path=file)
            part = plain_part(file) if part is None else part
        except InputError as error:
            reason = str(error).removeprefix(f"{file}: ")
            part = Part(alone=reason, notes=(f"{file.name} was left out. {reason}",))
        parts |= {file: part} if part else {}
    # Text with names and colons may be an agenda. It counts if nothing else has words, and it is all or a dialogue.
    others = {file: part for file, part in parts.items() if part.rank != PLAIN_TEXT}
    if any(part.turns for part in others.values()):
        return others
    if any(part.recording for part in others.values()):
        unused = [file for file, part in parts.items() if file not in others and is_dialogue(part)]
        note = "{} was not used: the recording was heard instead. To use the text, give it on its own."
        return others | {file: Part(notes=(note.format(file.name),), rank=PLAIN_TEXT) for file in unused}
    is_all = not any(part.alone for part in others.values())
    return others | {file: part for file, part in parts.items() if is_all or is_dialogue(part)}


def is_dialogue(part: Part) -> bool:
    return len(part.turns) >= 2 * len({turn.speaker for turn in part.turns})


def plain_part(file: Path) -> Part | None:
    is_captions = file.suffix.lower() in CAPTIONS
    if not _is_text(file):
        if file.suffix.lower() == ".zip":
            return Part(alone="A zip inside a folder is not opened. Give the zip itself.")
        return Part(recording=file) if _length_of(file) else None
    try:
        meeting = transcripts.read_transcript(file).as_worded()
    except InputError:
        if is_captions:
            raise
        return None
    shared = {name: getattr(meeting, name) for name in ("title", "date", "turns", "chat", "timed", "notes")}
    shared["title"] = None if meeting.title.lower() in ("transcript", "captions") else meeting.title
    return Part(**shared, rank=PLAIN_CAPTIONS if is_captions else PLAIN_TEXT)


def _with_media(source: Source) -> Source:
    recordings = source.export.recordings
    if not recordings:
        return source
    from meetsum.media import has_video

    usable = [path for path in recordings if _length_of(path)]
    if not usable and (source.meeting.turns or source.export.tracks):
        note = f"{recordings[0].name} cannot be read, and was not used."
        return replace(source, meeting=replace(source.meeting, notes=(*source.meeting.notes, note)))
    picture = next(filter(has_video, usable), None)
    return replace(
        source,
        sound=max(usable, key=lambda path: min(_length_of(path) or 0, 1e6) // 10, default=recordings[0]),
        picture=picture,
    )


def _length_of(path: Path) -> float | None:
    from meetsum.media import length_of_sound

    return length_of_sound(path)
