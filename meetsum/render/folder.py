"""Write a set of files all at once or not at all, and never over anything of the user's."""

import errno
import glob
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from meetsum import cache
from meetsum.errors import OutputError

MINUTES_FILES = ("minutes.md", "minutes.json", "minutes.html")
TRANSCRIPT_FILES = ("transcript.json", "transcript.vtt", "speakers.rttm")
DIGESTS = ".meetsum-digests"  # a line for each file that we wrote: its SHA-256, " redacted" if it is, and its name
PENDING = ".meetsum-pending"  # the same for files about to be swapped in, so that after a kill they are known as ours
NEW_FOLDER, NEW_NAME = "Choose another output folder.", "Give -o a new file name."
_REDACTED = " redacted"
_ADVICE: dict[int | None, str] = {
    errno.EACCES: "Check its permissions, close any of its files that are open",  # Windows gives this for both
    errno.EPERM: "Check its permissions",
    errno.EROFS: "Make its disk writable",
    errno.ENAMETOOLONG: "Shorten the name",
}


class Entry(NamedTuple):
    digest: str
    is_redacted: bool


def check_folder(
    folder: Path, inputs: Iterable[Path] = (), names: Iterable[str] = MINUTES_FILES, advice: str = NEW_FOLDER
) -> None:
    """Raise now what writing `names` would raise later. Nothing is left behind."""
    sources, names = list(inputs), list(names)
    with explained(folder):
        nearest = _nearest(folder)
        if not nearest.is_dir():
            raise OutputError(f"{nearest}: This is not a folder. Choose another output folder.")
        for target in (folder / name for name in names):
            if target.is_dir():
                raise OutputError(f"{target}: A folder has this name. Move it, or choose another output folder.")
            if _is_among(target, sources):
                raise OutputError(f"{target}: This input would be overwritten. {advice}")
        with _staging(nearest) as staging:
            for name in {"probe", *folder.relative_to(nearest).parts, *names} - {".."}:  # one may be too long
                (staging / name).write_bytes(b"probe")


def write_files(
    folder: Path,
    texts: Mapping[str, str | bytes | Path],
    inputs: Iterable[Path],
    is_replaced: Callable[[str], bool] = lambda name: False,
    is_redacted: bool = False,
) -> list[Path]:
    """Return the paths written, then the new paths of the user's files that were in the way.

    A path is a finished file in a `scratch` folder, and is moved. Our earlier files whose names are `is_replaced` go,
    for they may show what is now left out.
    """
    sources = list(inputs)
    check_folder(folder, sources, texts)
    contents = {name: text.encode(errors="replace") if isinstance(text, str) else text for name, text in texts.items()}
    with explained(folder), ExitStack() as undo_folders:
        for path in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
            path.mkdir(exist_ok=True)
            undo_folders.callback(_remove_if_empty, path)
        ever = entries_ever(folder)
        before = {name: [entry.digest for entry in entries] for name, entries in ever.items()}
        # The name of a file that is gone may be a person's. Those that we delete stay listed, as a kill may spare them.
        now = {name: ever[name][-1] for name in ever if is_replaced(name) or os.path.lexists(folder / name)}
        now |= {name: Entry(_digest(content), is_redacted) for name, content in contents.items()}
        theirs = [name for name in texts if differs(folder / name, {*before.get(name, ()), now[name].digest})]
        contents[DIGESTS] = listing = _listing({name: now[name] for name in sorted(now)})
        if not (folder / PENDING).exists():
            undo_folders.callback((folder / PENDING).unlink, missing_ok=True)
        _flush(folder / PENDING, b"\n" + listing)
        kept = _swap_in(folder, contents, theirs)
        for path in [path for path in folder.iterdir() if path.name in before.keys() - texts.keys()]:
            if is_replaced(path.name) and not differs(path, {*before[path.name]}) and not _is_among(path, sources):
                path.unlink()
        (folder / PENDING).unlink(missing_ok=True)
    return [*(folder / name for name in texts), *kept]


def recording_in(source: Path, name: str | None) -> Path:
    """Return the file that `Meeting.recording` names in an export. JSON holds "?" for a byte that is not UTF-8."""
    if not name or not source.is_dir():
        return source
    if "?" not in name or (source / name).exists():
        return source / name
    alike = source.glob(glob.escape(name).replace("[?]", "?"))
    return min(alike, default=source / name)


def remove_leftovers(folder: Path) -> None:
    """Remove what a killed write was staging here. Nothing else may be writing in this folder."""
    for path in folder.glob(".meetsum-*"):
        if re.fullmatch(r"\.meetsum-[0-9a-f]{12}", path.name):
            shutil.rmtree(path, ignore_errors=True)


def listed_digests(text: str) -> list[tuple[str, str]]:
    """Read the names and digests in the text of `DIGESTS` or `PENDING`."""
    return [(name, entry.digest) for name, entry in _entries(text)]


def _entries(text: str) -> Iterator[tuple[str, Entry]]:
    for head, _, name in (line.partition("  ") for line in re.split(r"\r?\n", text)):
        if name:
            yield name, Entry(head.removesuffix(_REDACTED), head.endswith(_REDACTED))


def _listing(entries: Mapping[str, Entry]) -> bytes:
    return "".join(f"{one.digest}{_REDACTED * one.is_redacted}  {name}\n" for name, one in entries.items()).encode(
        errors="surrogateescape"
    )


def replace_file(path: Path, text: str) -> None:
    """Write a private file that the user edits too, and whose edits the text holds already."""
    with scratch(path.parent) as staging:
        (staging / path.name).touch(0o600)
        path.parent.mkdir(parents=True, exist_ok=True)
        _flush(staging / path.name, text.encode())
        (staging / path.name).replace(path)


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """Give a place for a large file on the disk that `folder` is or will be on. Whatever is left there goes."""
    with explained(folder), _staging(_nearest(folder)) as staging:
        yield staging


def _swap_in(folder: Path, contents: Mapping[str, bytes | Path], theirs: list[str]) -> list[Path]:
    kept = {name: _free_name(folder / name) for name in theirs}
    with _staging(folder) as staging, ExitStack() as undo:
        for name, content in contents.items():
            if isinstance(content, Path):
                content.replace(staging / name)
            _flush(staging / name, b"" if isinstance(content, Path) else content)
            if name not in kept and (folder / name).exists():
                shutil.copyfile(folder / name, staging / f"{name}.old")
        for name in contents:
            target, old = folder / name, kept.get(name, staging / f"{name}.old")
            # Each undoing is noted before its step, so that Ctrl-C cannot fall between the two.
            undo.callback(_put_back, old, target, existed=os.path.lexists(target))
            if name in kept:
                target.rename(old)
            (staging / name).replace(target)
        undo.pop_all()
    return list(kept.values())


def _flush(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _nearest(folder: Path) -> Path:
    return next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)


def _is_among(path: Path, others: list[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _digest(content: bytes | Path) -> str:
    return cache.digest(content) if isinstance(content, Path) else hashlib.sha256(content).hexdigest()


def _put_back(old: Path, target: Path, existed: bool) -> None:
    with suppress(OSError):
        if existed:
            old.replace(target)
        else:
            target.unlink()


def read_digests(folder: Path) -> dict[str, str]:
    return {name: entries[-1].digest for name, entries in entries_ever(folder).items()}


def entries_ever(folder: Path) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for path in filter(Path.is_file, (folder / PENDING, folder / DIGESTS)):
        for name, entry in _entries(path.read_text(encoding="utf-8", errors="surrogateescape")):
            found.setdefault(name, []).append(entry)
    return found


def differs(path: Path, digests: set[str | None]) -> bool:
    if path.is_symlink() or not path.is_file():
        return os.path.lexists(path)
    return _digest(path) not in digests


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}.edited" + (f"-{number}" if number > 1 else "")) for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    # Not tempfile's: on Windows, files made in its folders stay private to the user after a move.
    staging = folder / f".meetsum-{uuid.uuid4().hex[:12]}"
    try:
        staging.mkdir()
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = f"{_ADVICE.get(error.errno, 'Free some space')}, or choose another output folder."
        raise OutputError(f"{folder}: Cannot write here ({error.strerror or error}). {advice}") from error
