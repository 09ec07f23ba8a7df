"""List the files of a folder, or unpack those of a zip for as long as they are needed."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath

from meetsum.errors import InputError

MAX_FILES = 1000
MAX_DEPTH = 4
MAX_UNPACKED_GB = 50
MAX_RATIO, FREE_MB = 100, 200  # a zip may expand so many times, or to this size
OUR_OUTPUT = re.compile(
    r"(?:minutes|actions)(?:-frame-\d+|-as-[\w-]+)?(?:\.edited[-\d]*)?\.\w+|transcript\.(?:json|vtt)"
)
OUR_MARK, OUR_EDITS = ".meetsum-digests", "edits.json"
_SET_ASIDE = re.compile(r".+\.edited(?:-\d+)?\.\w+")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
_SYSTEM_FOLDERS = ("__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "#recycle", "lost+found")
_HIDDEN = re.compile(r"~\$|\.(?!NET\b)")  # .NET is a word


@dataclass(frozen=True)
class Bundle:
    """The files of one meeting, in a folder that may hold others."""

    folder: Path
    files: tuple[Path, ...]
    namesake: Path  # the folder, or the file that the meeting goes by
    is_alone: bool = False  # the folder holds no other meeting, so its name may tell the date


def is_hidden(name: str) -> bool:
    return bool(_HIDDEN.match(name)) or name in _SYSTEM_FOLDERS


def is_our_output(name: str, is_listed: bool) -> bool:
    """Say whether meetsum wrote a file that lies beside `OUR_MARK`. `is_listed`: the mark names it."""
    return is_listed or name == OUR_EDITS or bool(_SET_ASIDE.fullmatch(name))


@contextmanager
def files_of(source: Path | Bundle) -> Iterator[tuple[Path | None, list[Path]]]:
    """Yield the folder that holds the files, or None for a file on its own, and the files."""
    if isinstance(source, Bundle):
        yield source.folder, list(source.files)
    elif source.is_dir():
        yield source, _listed(source, source)
    elif _is_archive(source):
        with tempfile.TemporaryDirectory(prefix="meetsum-") as scratch:
            folder = Path(scratch, source.stem.rstrip(". ") or "meeting")  # its name may hold the title and the date
            _unpack(source, folder)
            try:
                yield folder, _listed(folder, source)
            except InputError as error:
                raise InputError(str(error).replace(str(folder), str(source))) from error
    else:
        yield None, [source]


def _listed(folder: Path, source: Path) -> list[Path]:
    try:
        found = dict(islice(_walk(folder, 0), MAX_FILES + 1))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Check its permissions.") from error
    if len(found) > MAX_FILES:
        raise InputError(f"{source}: it holds over {MAX_FILES} files. Give the folder of one meeting.")
    return [path for path, is_copy in found.items() if not is_copy] or list(found)


def _walk(folder: Path, depth: int) -> Iterator[tuple[Path, bool]]:
    """Pass over our minutes. Mark our skims and redacted copies, which are the meeting only if nothing else is."""
    has_output = (folder / OUR_MARK).exists()
    listing = (folder / OUR_MARK).read_text(encoding="utf-8", errors="replace") if has_output else ""
    listed = {line.partition("  ")[2] for line in listing.splitlines()}
    for path in sorted(folder.iterdir()):
        is_ours = has_output and is_our_output(path.name, path.name in listed)
        if is_hidden(path.name) or (is_ours and (OUR_OUTPUT.fullmatch(path.name) or path.name == OUR_EDITS)):
            continue
        if path.is_dir() and not path.is_symlink() and depth < MAX_DEPTH:
            yield from _walk(path, depth + 1)
        elif path.is_file():
            yield path, is_ours


def _is_archive(path: Path) -> bool:
    """A Word file is a zip too."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return False
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "word/document.xml"} & set(archive.namelist())
    except _ZIP_FAULTS as error:
        if path.suffix.lower() != ".zip":
            return False
        raise InputError(f"{path}: this zip is damaged or cut short. Download it again.") from error


def _unpack(source: Path, folder: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        members = archive.infolist()
        for member in members:
            name = PureWindowsPath(member.filename)  # it knows both kinds of separator
            if name.anchor or ".." in name.parts:
                raise InputError(
                    f"{source}: {member.filename[:80]!r} in it would land outside its folder, so it is refused."
                )
            if member.flag_bits & 1:
                raise InputError(f"{source}: this zip has a password. Unpack it first, and give the folder.")
            # The other methods unpack a block whole, however little the member claims to hold.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError(f"{source}: this zip is packed in a rare way. Unpack it first, and give the folder.")
        size = sum(member.file_size for member in members)  # zipfile gives no more of a member than this claims
        limit = min(MAX_UNPACKED_GB * 2**30, max(FREE_MB * 2**20, MAX_RATIO * source.stat().st_size))
        if len(members) > MAX_FILES or size > limit:
            raise InputError(
                f"{source}: it would expand to {size / 2**20:,.0f} MB in {len(members)} files; its limit is "
                f"{limit / 2**20:,.0f} MB in {MAX_FILES}. If you trust it, unpack it and give the folder."
            )
        if size > shutil.disk_usage(folder.parent).free:
            raise InputError(f"{source}: {tempfile.gettempdir()} has no room to unpack it. Free some disk space.")
        folder.mkdir()
        try:
            archive.extractall(folder, _within_reach(members))
        except _ZIP_FAULTS as error:
            raise InputError(f"{source}: it cannot be unpacked ({error}). Download it again.") from error


def _within_reach(members: list[zipfile.ZipInfo]) -> Iterator[zipfile.ZipInfo]:
    """Yield the files that would be listed, under names that fit on a line. Windows may write "\\" for "/"."""
    for member in members:
        parts = PureWindowsPath(" ".join(member.filename.splitlines())).parts
        if 0 < len(parts) <= MAX_DEPTH + 1 and not member.filename.endswith(("/", "\\")):
            member.filename = "/".join(parts)
            yield member
