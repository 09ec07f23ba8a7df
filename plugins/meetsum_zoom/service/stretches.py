"""Save a recording. One that was stopped and started again is joined by its words, to make one set of minutes."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from meetsum.plugin import read_text
from meetsum_zoom.service.choice import WORDS, ending_of
from meetsum_zoom.service.records import File

_TIMING = re.compile(r"^[\d:.]+ --> [\d:.]+", re.MULTILINE)
_SECOND = re.compile(r"(?:(\d+):)?(\d\d):(\d\d)(?=\.)")
Download = Callable[[File, Path], None]


def save(stretches: dict[datetime, list[File]], folder: Path, download: Download) -> None:
    """No text from Zoom is part of a name."""
    words, chats = (
        {start: file for start, files in stretches.items() for file in files if file.file_type in kinds}
        for kinds in (WORDS, ("CHAT",))
    )
    if len(words) == len(stretches) > 1:
        stem = _stem(min(words))
        _join(words, folder / f"{stem}.transcript.vtt", download)
        if chats:
            _join(chats, folder / f"{stem}newChat.txt", download)
        return
    for start, files in stretches.items():
        for file in files:
            download(file, folder / f"{_stem(start)}{ending_of(file)}")


def _stem(start: datetime) -> str:
    return f"GMT{start.astimezone(UTC):%Y%m%d-%H%M%S}_Recording"


def _join(files: dict[datetime, File], path: Path, download: Download) -> None:
    pieces = {start: path.with_name(f".{_stem(start)}{path.suffix}.piece") for start in sorted(files)}
    if not path.exists():
        texts = []
        for start, piece in pieces.items():
            download(files[start], piece)
            text = "\n".join(read_text(piece).splitlines()).strip()
            texts.append(_later(text, round((start - min(files)).total_seconds())) if path.suffix == ".vtt" else text)
        side = path.with_name(f".{path.name}.part")
        side.write_text("\n\n".join(["WEBVTT", *texts] if path.suffix == ".vtt" else texts) + "\n", encoding="utf-8")
        side.replace(path)
    for piece in pieces.values():
        piece.unlink(missing_ok=True)


def _later(captions: str, by_s: int) -> str:
    """The cues alone, moved."""

    def moved(time: re.Match[str]) -> str:
        seconds = int(time[1] or 0) * 3600 + int(time[2]) * 60 + int(time[3]) + by_s
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"

    return _TIMING.sub(lambda timing: _SECOND.sub(moved, timing[0]), captions.removeprefix("WEBVTT").strip())
