"""DIR's index, made from the entries that finished jobs keep."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from meetsum import register
from meetsum.characters import printable
from meetsum.errors import InputError
from meetsum.jobs.batch.places import Place
from meetsum.jobs.batch.records import Remark
from meetsum.jobs.batch.state import STATES
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.queue import Job, Queue
from meetsum.minutes import Minutes
from meetsum.register import INDEX_FILES
from meetsum.render.folder import replace_file, write_files
from meetsum.stored import from_json

log = logging.getLogger(__name__)

INDEX = INDEX_FILES[0]


def entry_in(out: Place, folder: str) -> dict[str, str]:
    """What a job's payload gains from its minutes."""
    return entry_of(*minutes_in(out, folder))


def minutes_in(out: Place, folder: str) -> tuple[Minutes, str]:
    """Return them with their file's stamp."""
    path = f"{folder}/minutes.json"
    written = out.stamps([path]).get(path, "")  # first, so that an edit in between shows next time
    minutes = from_json(out.read(path).decode("utf-8-sig", errors="replace"))
    if not isinstance(minutes, Minutes):
        raise InputError("It holds a transcript, and no minutes.")
    return minutes, written


def entry_of(minutes: Minutes, written: str) -> dict[str, str]:
    return {"entry": _entries().dump_json(register.entry_of(minutes)).decode(), "written": written}


def update_index(out: Place, queue: Queue, redaction: str | None, unreadable: Sequence[Remark]) -> None:
    """Write it again if a meeting, an edit or a failure has changed it, or if it is gone."""
    jobs = sorted(queue.jobs(*STATES), key=lambda job: job.payload["folder"])
    stamps = out.stamps([INDEX, *map(_minutes_of, jobs)])
    listed = [job for job in jobs if "entry" in job.payload and _minutes_of(job) in stamps]
    listed = [job for job in listed if job.payload["redaction"] == redaction]
    stale = (job for job in listed if job.state == "done" and job.payload["written"] != stamps[_minutes_of(job)])
    if renewed := {job.key: _renewed(out, job, stamps[_minutes_of(job)]) for job in stale}:
        queue.put(renewed.values())
        listed = [renewed.get(job.key, job) for job in listed]
    failures = [(job.payload.get("name", job.payload["folder"]), job.note) for job in jobs if job.state == "failed"]
    failures += [(printable(path, "?"), reason) for path, reason in unreadable]
    digest = opaque(failures, *(f"{job.key} {job.payload['written']}" for job in listed))
    mark = out.state / "indexed"
    with suppress(OSError):
        if mark.read_text(encoding="utf-8") == f"{digest} {stamps.get(INDEX)}":
            return
    entries = ((job.payload["folder"], _entries().validate_json(job.payload["entry"])) for job in listed)
    files = register.index_files(entries, failures)
    mark.unlink(missing_ok=True)
    with out.editing("") as folder:
        kept = write_files(folder, files, ())[len(files) :]
    for path in kept:
        log.warning("Note: a file of yours had a name that the index needs, and is kept as %s.", path.name)
    replace_file(mark, f"{digest} {out.stamps([INDEX]).get(INDEX)}")


def _renewed(out: Place, job: Job, stamp: str) -> Job:
    try:
        minutes, written = minutes_in(out, job.payload["folder"])
        if job.payload["redaction"] and not minutes.redacted:
            log.warning("Note: %s is no longer redacted. Move its folder out before sharing.", _minutes_of(job))
            return job  # still stale, so every run says so
        return replace(job, payload=job.payload | entry_of(minutes, written))
    except InputError as error:
        log.warning("Note: the index keeps what %s said before. %s", _minutes_of(job), error)
        return replace(job, payload=job.payload | {"written": stamp})


def _minutes_of(job: Job) -> str:
    return f"{job.payload['folder']}/minutes.json"


@cache
def _entries() -> TypeAdapter[Any]:
    return TypeAdapter(register.Entry)
