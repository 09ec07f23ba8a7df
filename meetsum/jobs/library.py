"""The folder that holds everything of the fetched and uploaded meetings: the queue, the downloads and the minutes."""

import datetime
import hashlib
import re
import shutil
import time
import unicodedata
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from meetsum.errors import InputError, OutputError
from meetsum.jobs.queue import FILE, Job, Queue
from meetsum.remote import RemoteMeeting
from meetsum.search import forget

PRIVATE = ".meetsum"
MINUTES, LETTER = "minutes", "letter"  # the kinds of job
LET_GO_S = 10  # how long erasing waits for a worker

_MEETING = TypeAdapter(RemoteMeeting)
_FOLDER = re.compile(r"\d{4}-\d\d-\d\d_.*_([0-9a-f]{16})")


class Library:
    def __init__(self, folder: Path, create: bool = False) -> None:
        if not create and not is_library(folder):
            raise InputError(f"{folder}: this is not a library. Give the folder that sync or serve writes to.")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"{folder}: cannot make this folder ({error.strerror}). Choose another.") from error
        self.folder, self.queue = folder, Queue(folder / PRIVATE)

    def downloads(self, key: str) -> Path:
        return self.folder / PRIVATE / "downloads" / key

    def jobs(self) -> list[Job]:
        self.queue.recover()
        return self.queue.jobs("waiting", "running", "sending", "done", "failed", "uncertain")

    def find(self, names: Sequence[str]) -> list[str]:
        """Return the keys of meetings named by key, by the platform's id, or by their folder of minutes."""
        known = {job.key: job.key for job in self.queue.jobs("erased")}
        for job in self.jobs():
            if job.kind == MINUTES:
                meeting = meeting_of(job)
                for id, key in zip(meeting.ids, keys_of(meeting), strict=True):
                    known[id] = known[key] = key
        keys = [known.get(name) or known.get(_key_in(Path(name).resolve().name)) for name in names]
        if None in keys:
            advice = f"'meetsum jobs -o {self.folder}' lists those that are."
            raise InputError(f"{names[keys.index(None)]}: no such meeting is in the library. {advice}")
        return list(dict.fromkeys(filter(None, keys)))

    def retry(self, names: Sequence[str] = (), uncertain: bool = False) -> int:
        """Queue again, and count, the failed jobs of these meetings, or of all."""
        keys, states = set(self.find(names)), ("failed", "uncertain") if uncertain else ("failed",)
        jobs = [job for job in self.jobs() if job.state in states]
        jobs = [job for job in jobs if not keys or keys.intersection(keys_of(meeting_of(job)))]
        self.queue.retry(jobs)
        return len(jobs)

    def erase(self, keys: Sequence[str]) -> list[str]:
        """Return the keys that a worker still holds. It removes whatever it adds as soon as it lets go."""
        keys = self.mark_erased(keys)
        deadline = time.monotonic() + LET_GO_S
        while (busy := list(filter(self.queue.is_claimed, keys))) and time.monotonic() < deadline:
            keys = busy
            time.sleep(0.1)
        self.sweep()
        return busy

    def mark_erased(self, keys: Sequence[str]) -> list[str]:
        """Erase the jobs of these meetings under all their ids, and return every key. `sweep` removes the files."""
        marked: set[str] = set()
        while new := self._with_aliases({*keys, *marked}) - marked:  # a worker may have stored an alias meanwhile
            self.queue.erase(sorted(new))
            marked |= new
        return sorted(marked)

    def is_erased(self, key: str) -> bool:
        return (job := self.queue.get(key)) is not None and job.state == "erased"

    def earlier_jobs(self, job: Job, destination: str = "") -> list[Job]:
        """Those of the same meeting's earlier pieces: its minutes, or its letters to a destination."""
        keys = (f"{key}/{destination}" if destination else key for key in keys_of(meeting_of(job))[:-1])
        return [*filter(None, map(self.queue.get, keys))]

    def earlier_folder(self, job: Job) -> str | None:
        """Minutes of a longer meeting replace those of its first pieces, and so keep their edits."""
        return next((each.payload["folder"] for each in self.earlier_jobs(job)[::-1] if each.state == "done"), None)

    def older_than(self, moment: datetime.datetime, platforms: Collection[str]) -> list[Job]:
        meetings = (job for job in self.jobs() if job.kind == MINUTES and meeting_of(job).platform in platforms)
        return [job for job in meetings if time_of(job) < moment]

    def sweep(self) -> None:
        """Remove the files of every erased meeting, so that an interrupted erasure is finished too."""
        erased = {job.key for job in self.queue.jobs("erased")}
        folders = [path for path in self.folder.iterdir() if _key_in(path.name) in erased]
        for path in [*folders, *(path for path in self.downloads("").glob("*") if path.name in erased)]:
            remove(path)
        if folders:
            forget(self.folder)

    def _with_aliases(self, keys: set[str]) -> set[str]:
        meetings = (keys_of(meeting_of(job)) for job in self.jobs() if job.kind == MINUTES)
        return keys.union(*(own for own in meetings if not keys.isdisjoint(own)))


def is_library(folder: Path) -> bool:
    return (folder / PRIVATE / FILE).is_file()


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        raise OutputError(f"{folder}: it cannot be deleted. Close its files, check its permissions, and erase again.")


def key_of(meeting: RemoteMeeting) -> str:
    return keys_of(meeting)[-1]


def keys_of(meeting: RemoteMeeting) -> list[str]:
    names = (f"{meeting.platform}\0{id}".encode(errors="replace") for id in meeting.ids)
    return [hashlib.sha256(name).hexdigest()[:16] for name in names]


def job_for(meeting: RemoteMeeting) -> Job:
    return Job(key_of(meeting), MINUTES, {"meeting": stored(meeting), "added": time.time()}, not_before=time.time())


def stored(meeting: RemoteMeeting) -> Any:
    return _MEETING.dump_python(meeting, mode="json")


def meeting_of(job: Job) -> RemoteMeeting:
    return _MEETING.validate_python(job.payload["meeting"])


def time_of(job: Job) -> datetime.datetime:
    """When the meeting began, or else when it was first heard of, in this machine's time zone."""
    return (meeting_of(job).start or datetime.datetime.fromtimestamp(job.payload["added"])).astimezone()


def folder_name(job: Job) -> str:
    """Every system accepts it, whatever the title, and it ends in the key by which erasing finds it."""
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", meeting_of(job).title)))
    short = words.encode()[:80].decode(errors="ignore").strip("-")
    return f"{time_of(job):%Y-%m-%d}_{short or 'meeting'}_{job.key}"


def describe_job(job: Job, label: str = "") -> str:
    """Write one line, in which a title cannot command the terminal."""
    meeting = meeting_of(job)
    what = f"{job.key.partition('/')[0]}  {time_of(job):%Y-%m-%d %H:%M}  {meeting.platform}  {meeting.title or '-'}"
    what += f"  to {job.payload['destination']}" if job.kind == LETTER else ""
    is_deferred = job.state == "waiting" and job.attempts and job.not_before > time.time()
    again = f" Next attempt: {datetime.datetime.fromtimestamp(job.not_before):%Y-%m-%d %H:%M}." if is_deferred else ""
    line = f"{label or job.state:<10}{what}" + (f": {job.note}{again}" if job.note else "")
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _key_in(name: str) -> str:
    return match[1] if (match := _FOLDER.fullmatch(name)) else ""
