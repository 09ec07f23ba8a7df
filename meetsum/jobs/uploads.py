"""Files dropped on the review page. Each is a meeting of the platform "upload", kept and erased as a download is."""

import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from meetsum.characters import printable
from meetsum.errors import InputError, MeetsumError, OutputError
from meetsum.jobs.leases import Lease, is_held
from meetsum.jobs.library import MINUTES, PRIVATE, Library, folder_name, job_for
from meetsum.jobs.queue import Job
from meetsum.remote import RemoteMeeting

PLATFORM = "upload"
MAX_GB = 20
SPARE_MB = 200  # of the disk, for the queue and the minutes
MAX_NAME_BYTES = 150

_RESERVED = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")  # on Windows


class TooLarge(InputError):
    pass


class Stages:
    """How far each stage is, from 0 to 1; None if it cannot tell. Another thread may read `shares`."""

    def __init__(self) -> None:
        self.shares: dict[str, float | None] = {}

    def note(self, stage: str, done: float, total: float) -> None:
        self.shares = self.shares | {stage: min(1.0, done / total) if total > 0 else None}


def is_upload(job: Job) -> bool:
    return job.kind == MINUTES and "upload" in job.payload


def job_named(name: str) -> Job:
    file = file_name(name)
    job = job_for(RemoteMeeting(platform=PLATFORM, id=uuid.uuid4().hex, user="", title=Path(file).stem))
    return replace(job, payload=job.payload | {"upload": file, "folder": folder_name(job)})


@contextmanager
def arriving(library: Library, job: Job, size: int = 0) -> Iterator[Callable[[bytes], None]]:
    """Yield what takes the file's bytes, and queue the job once they are all there. Else nothing stays."""
    name, place = job.payload["upload"], _arrivals(library)
    _check_size(name, size)
    try:
        with _leased(place) as folder:
            if size + SPARE_MB * 2**20 > shutil.disk_usage(folder).free:
                raise TooLarge(f"{name}: the library's disk has no room for it. Free some space.")
            with (folder / name).open("xb") as file:

                def take(chunk: bytes) -> None:
                    _check_size(name, file.tell() + len(chunk))
                    file.write(chunk)

                yield take
                if not file.tell():
                    raise InputError(f"{name}: this file is empty. Save or download it again.")
                file.flush()
                os.fsync(file.fileno())
            library.downloads("").mkdir(exist_ok=True)
            folder.rename(library.downloads(job.key))
    except OSError as error:
        raise OutputError(f"{name}: it cannot be stored ({error.strerror}). Check the library's disk.") from error
    try:
        library.queue.add([job])
    except MeetsumError:
        shutil.rmtree(library.downloads(job.key), ignore_errors=True)
        raise


@contextmanager
def source_of(library: Library, job: Job) -> Iterator[Path]:
    """A zip is unpacked for good, so that its recording can be played. Errors name the file as the person knows it."""
    from meetsum.exports import files_of

    home = library.downloads(job.key)
    file = home / job.payload["upload"]
    unpacked = home / ".unpacked" / file.stem
    try:
        if file.exists():
            with files_of(file) as (folder, _):
                if folder:
                    shutil.rmtree(unpacked, ignore_errors=True)
                    unpacked.parent.mkdir(exist_ok=True)
                    shutil.move(folder, unpacked)
                    file.unlink()
        yield unpacked if unpacked.is_dir() else file
    except MeetsumError as error:
        raise MeetsumError(str(error).replace(str(unpacked), file.name).replace(f"{home}{os.sep}", "")) from error


def sweep(library: Library) -> None:
    """Remove what was still arriving when a server died."""
    for folder in _arrivals(library).glob("*/"):
        if not is_held(folder.parent, folder.name):
            shutil.rmtree(folder, ignore_errors=True)


def file_name(given: str) -> str:
    """Keep all that every system accepts, for the name may hold the title, the date and the platform."""
    name = unicodedata.normalize("NFC", PureWindowsPath(given.replace(":", " ")).name)
    name = re.sub(r'[<>"|?*]', " ", printable(name))
    name = " ".join(name.split()).strip(". ")
    suffix = match[0] if (match := re.search(r"\.\w{1,10}$", name, re.ASCII)) else ""
    stem = name.removesuffix(suffix).encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(". ") or "meeting"
    return "_" * bool(_RESERVED.match(stem)) + stem + suffix


def _check_size(name: str, size: int) -> None:
    if size > MAX_GB * 2**30:
        raise TooLarge(f"{name}: an upload may have up to {MAX_GB} GB. Use 'meetsum summarize' for this one.")


def _arrivals(library: Library) -> Path:
    return library.folder / PRIVATE / "arriving"


@contextmanager
def _leased(place: Path) -> Iterator[Path]:
    place.mkdir(exist_ok=True)
    lease = Lease(place)
    try:
        (place / lease.holder).mkdir()
        yield place / lease.holder
    finally:
        shutil.rmtree(place / lease.holder, ignore_errors=True)
        lease.end()
