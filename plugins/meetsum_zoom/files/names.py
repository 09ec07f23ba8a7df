"""What the name of a local recording's folder, or the stem of a cloud download, says about the meeting."""

import datetime
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meetsum.plugin import Part

_FOLDER = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ _](\d\d)\.(\d\d)\.(\d\d)(?:[ _](.*))?")
_STEM = re.compile(r"GMT(\d{8}-\d{6})", re.IGNORECASE)
_TOPIC = re.compile(r"_(.+?)(?:_(?:as|avo|gvo|gallery))?(?:_\d+x\d+)?(?: ?\(\d+\))?\.")


def is_cloud(path: Path) -> bool:
    return bool(_STEM.search(path.name))


def is_local(path: Path) -> bool:
    return _local_start(path) is not None or (folder_of(path) / "recording.conf").is_file()


def is_among_tracks(path: Path) -> bool:
    return bool(re.fullmatch(r"(?i)audio[ _]record", path.absolute().parent.name))


def folder_of(path: Path) -> Path:
    return path.absolute().parent.parent if is_among_tracks(path) else path.absolute().parent


def started_at(path: Path) -> float | None:
    start = _local_start(path)
    return start.hour * 3600.0 + start.minute * 60 + start.second if start else None


def with_names(part: Part, path: Path) -> Part:
    if stem := _STEM.search(path.name):
        with suppress(ValueError, OverflowError, OSError):
            utc = datetime.datetime.strptime(stem[1], "%Y%m%d-%H%M%S").replace(tzinfo=datetime.UTC)
            part = replace(part, date=utc.astimezone().date())
        topic = _TOPIC.match(path.name, stem.end())  # older downloads have it in place of "Recording"
        title = _title(topic[1].replace("-", " ")) if topic and "recording" not in topic[1].lower() else None
        part = replace(part, title=title, meeting=stem[0].upper())
    start, folder = _local_start(path), folder_of(path)
    # One download put beside the chat that Zoom saved is of that meeting; several cannot all be.
    if not start or (stem and len(set(_STEM.findall(" ".join(file.name for file in folder.glob("*"))))) > 1):
        return part
    title = _title(re.sub(r"(?:(?:^|[ _])\d{9,11})?(?: \(\d+\))?$", "", folder.name[20:]))
    return replace(part, title=title, date=start.date(), started_at=started_at(path), meeting=folder.name)


def _local_start(path: Path) -> datetime.datetime | None:
    if match := _FOLDER.fullmatch(folder_of(path).name):
        with suppress(ValueError):
            return datetime.datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*match.groups()))
    return None


def _title(words: str) -> str | None:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in words).split()) or None
