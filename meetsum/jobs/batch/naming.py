"""The folder of a new meeting's minutes: its input's path without the suffix, unless that is taken."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from meetsum.characters import printable
from meetsum.jobs.batch.records import Found
from meetsum.jobs.batch.strings import opaque

_OUR_FILE = re.compile(r"(?i)(?:index|minutes|edits)(?:-.*)?\.[a-z]{2,4}|.*\.(?:csv|ics)")
# What Windows refuses, and a dot that would hide the folder.
_FORBIDDEN = re.compile(r'[<>:"\\|?*]|^\.')
_DEVICE = re.compile(r"(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")


def key_of(folder: str) -> str:
    """Folders that Windows or macOS would take for the same have the same key."""
    return opaque(unicodedata.normalize("NFC", folder).casefold())


def is_opaque(folder: str) -> bool:
    """A batch gives such a name to redacted minutes."""
    return bool(re.fullmatch(r"meeting-[0-9a-f]{12}(?:-\d+)?", folder))


def first_names(found: Found, is_redacted: bool) -> list[str]:
    stem, suffix = (found.path, ".folder") if found.path == found.folder else posixpath.splitext(found.path)
    if is_redacted:  # with the files' times in it, a guess at the name cannot be checked
        return [f"meeting-{opaque(*found.files)[:12]}"]
    stem = "/".join(map(_safe, stem.split("/")))
    return [stem, f"{stem}-{_safe(suffix[1:].lower())}"] if suffix[1:] else [stem]


class Names:
    """No two meetings get one folder, and none gets a folder inside another's."""

    def __init__(self, taken: Iterable[str], coming: Iterable[Found], is_redacted: bool) -> None:
        self._is_redacted = is_redacted
        self._taken: set[str] = set()
        self._parents: dict[str, str] = {}  # by key, as first spelt
        for folder in taken:
            self._taken.add(key_of(folder))
            while folder := posixpath.dirname(folder):
                self._parents.setdefault(key_of(folder), folder)
        self._wanted = {found.path: [*map(self._placed, first_names(found, is_redacted))] for found in coming}

    def take(self, found: Found) -> str:
        wanted = self._wanted[found.path]
        names = chain(wanted, (f"{wanted[0]}-{number}" for number in count(2)))
        name = next(name for name in names if key_of(name) not in self._taken and key_of(name) not in self._parents)
        self._taken.add(key_of(name))
        return name

    def _placed(self, name: str) -> str:
        *parts, last = name.split("/")
        parent = ""
        for part in parts:
            path = posixpath.join(parent, part)
            paths = chain([path], (f"{path}-{number}" for number in count(2)))
            path = next(path for path in paths if key_of(path) not in self._taken)
            parent = self._parents.setdefault(key_of(path), path)
        return posixpath.join(parent, last)


def _safe(part: str) -> str:
    part = _DEVICE.sub(r"\g<0>_", _FORBIDDEN.sub("_", printable(part, "_")).rstrip(". ")) or "_"
    return f"{part}_" if _OUR_FILE.fullmatch(part) else part
