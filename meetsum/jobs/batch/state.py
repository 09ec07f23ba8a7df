"""What the queue keeps of a meeting. A job's key comes from its output folder, which is chosen once.

Its payload, which names no input of redacted minutes:
    format, folder
    name         the input's path, to show if it fails
    files        digests of the paths of its inputs
    prints       by such a digest, the `Print` of each file that the minutes were made from
    seen_in      a digest of FOLDER; None once the input has gone
    stamp        of the files and settings that the minutes were made from; empty if they may be of any others
    redaction    the same for the redaction alone; None for plain minutes
    entry        for the index, as of minutes.json's `written`
    left_out     the spans that its minutes leave out: `all`, and those `inherited` from minutes that others wrote
    likeness     of minutes that were found without a job: the `Print` of what they hold
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from meetsum import cache
from meetsum.errors import MeetsumError, OutputError
from meetsum.jobs.batch.places import Place
from meetsum.jobs.batch.prints import print_of
from meetsum.jobs.batch.records import Found, Member, Task
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.queue import Job, Queue, State
from meetsum.render.formats import chosen_formats
from meetsum.settings import Redaction, Settings

KIND, FORMAT = "batch", 1
STATES: tuple[State, ...] = ("waiting", "running", "done", "failed")
UNKNOWN = "unknown"  # as a redaction, it is no run's
_IN_RECEIPT = {"format", "folder", "files", "prints", "seen_in", "stamp", "redaction", "entry", "written"}


@dataclass(frozen=True)
class Aim:
    """What a run is to make. Its texts are digests."""

    source: str
    settings: str
    redaction: str | None
    again: bool = False


def aim_of(
    source: Place, settings: Settings, formats: Sequence[str] | None, templates: Sequence[str], again: bool
) -> Aim:
    redaction = None
    if settings.redact:
        redaction = opaque(_given(replace(settings.redact, plan=None), Redaction()), _contents(settings.redact.plan))
    plain = replace(settings, agenda=None, geometry=None, models=None, cache=True, redact=None)
    contents = _contents(settings.agenda, settings.geometry, *map(Path, templates))
    stamp = opaque(_given(plain, Settings()), redaction, contents, chosen_formats(formats))
    return Aim(opaque(source.address), stamp, redaction, again)


def new_payload(folder: str, redaction: str | None) -> dict[str, Any]:
    blank: dict[str, Any] = {"files": [], "prints": {}, "seen_in": None, "stamp": ""}
    return {"format": FORMAT, "folder": folder, "redaction": redaction, **blank}


def origin_of(found: Found, aim: Aim) -> dict[str, Any]:
    members = by_id(found)
    prints = {id: print_of(member.traits) for id, member in members.items()}
    return {"files": list(members), "prints": prints, "seen_in": aim.source, "redaction": aim.redaction}


def half_written(payload: Mapping[str, Any], aim: Aim) -> dict[str, Any]:
    """From the first byte that is written, the folder may hold a mix of old and new."""
    return {**payload, "stamp": "", "redaction": aim.redaction if payload["redaction"] == aim.redaction else UNKNOWN}


def finished(payload: Mapping[str, Any], task: Task, aim: Aim) -> dict[str, Any]:
    kept = {name: value for name, value in payload.items() if name != "likeness"}
    return kept | origin_of(task.found, aim) | {"stamp": task.stamp}


def by_id(found: Found) -> dict[str, Member]:
    return {opaque(member.file.path): member for member in found.members if member.traits.role != "side"}


def jobs_in(queue: Queue, out: Place) -> dict[str, Job]:
    return {job.key: _checked(job, out) for job in queue.jobs(*STATES)}


def received(out: Place, known: Mapping[str, Job]) -> list[Job]:
    """The jobs that another machine has finished since this one last looked."""
    jobs = []
    for key, stamp in out.receipts().items():
        job = known.get(key)
        if not job or (job.payload.get("receipt") != stamp and job.state != "running"):
            with suppress(MeetsumError, ValueError, TypeError):  # a damaged receipt costs its meeting
                payload = out.receipt(key)
                if payload.keys() >= _IN_RECEIPT or payload.get("format", FORMAT) != FORMAT:
                    jobs.append(Job(key, KIND, payload | {"receipt": stamp}, "done"))
    return [_checked(job, out) for job in jobs]


def _checked(job: Job, out: Place) -> Job:
    if job.payload.get("format") != FORMAT:
        advice = "Upgrade meetsum, or choose another output folder."
        raise OutputError(f"{out.address}: another version of meetsum ran a batch here. {advice}")
    return job


def _given(record: object, usual: object) -> list[tuple[str, Any]]:
    """Defaults are left out, so that a new setting makes nothing stale."""
    return sorted(pair for pair in vars(record).items() if pair not in vars(usual).items())


def _contents(*paths: Path | None) -> list[str]:
    return [cache.digest(path) if path.is_file() else str(path) for path in filter(None, paths)]
