"""Compare the meetings that were found with the jobs that are known. Nothing is written here."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from meetsum.characters import printable
from meetsum.errors import SettingsError
from meetsum.jobs.batch import keeping
from meetsum.jobs.batch.matching import copies, is_part_of, matched
from meetsum.jobs.batch.naming import Names, is_opaque, key_of
from meetsum.jobs.batch.places import Place
from meetsum.jobs.batch.records import Found, Remark, Task, Why
from meetsum.jobs.batch.sizing import cost_s
from meetsum.jobs.batch.state import KIND, Aim, by_id, new_payload, origin_of
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.queue import Job


@dataclass
class Plan:
    tasks: dict[str, Task] = field(default_factory=dict)
    queued: list[Job] = field(default_factory=list)  # to be stored, whatever their state
    dropped: list[str] = field(default_factory=list)
    unchanged: dict[str, str] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)  # a key -> that of the meeting which has its files now
    gone: list[str] = field(default_factory=list)  # the folders of minutes that outlive their input
    copies: list[Remark] = field(default_factory=list)


def plan(
    meetings: Sequence[Found],
    known: Mapping[str, Job],
    source: Place,
    out: Place,
    aim: Aim,
    tried: Mapping[str, str],
    unsettled: Container[str] = (),
) -> Plan:
    """What this run has `tried` with the same stamp is not queued again, unless its minutes were deleted since."""
    _check_kind(known.values(), out, aim)
    whole, held = keeping.survey(out, known)
    jobs = matched(meetings, known, held, aim.source)
    doubles = copies(meetings, jobs)
    strays, taken = dict[str, Job](), [job.payload["folder"] for job in known.values()]
    new = [found for found in meetings if not any(found.path in some for some in (jobs, doubles, unsettled))]
    if new:
        folders = keeping.folders_in(out, known)
        strays, taken = keeping.adopted(folders, source, out), taken + folders
        _check_kind(strays.values(), out, aim)
        jobs |= (found_again := matched(new, strays, strays, aim.source))
        _check_remakable(found_again.values(), out)
        new = [found for found in new if found.path not in jobs]
        held |= set(strays)
    names = Names(taken if new else (), new, bool(aim.redaction))
    result = Plan(copies=[Remark(path, f"a copy of {first}") for path, first in doubles.items()])
    for found in new:
        folder = names.take(found)
        jobs[found.path] = Job(key_of(folder), KIND, new_payload(folder, aim.redaction))
    for found in meetings:
        if (job := jobs.get(found.path)) is None or found.path in unsettled:
            continue
        stamp = opaque(aim.settings, *found.files)
        if job.key not in known:
            why: Why | None = "changed" if job.key in strays else "new"
        else:
            why = _why(job, found, stamp, job.key in whole, tried.get(job.key) == stamp, aim.again)
        if why:
            result.tasks[job.key] = Task(found, job.payload["folder"], stamp, why)
            result.queued += [] if why == "unfinished" else [_waiting(job, found, aim, job.key in held)]
        elif job.payload["stamp"] == stamp and job.key in whole:
            result.unchanged[found.path] = job.payload["folder"]
            if job.state != "done" or job.payload["seen_in"] != aim.source:
                result.queued.append(_resting(job, aim.source))
    owned = {job.key for job in jobs.values()}
    left = [job for job in (*known.values(), *strays.values()) if job.key not in owned]
    present = {id: found for found in meetings for id in by_id(found)} if left else {}
    for job in left:
        heir = next((present[id] for id in job.payload["files"] if id in present), None)
        if job.key not in held:
            result.dropped.append(job.key)
        elif heir and heir.path in unsettled and job.key in known:
            continue  # half a file tells nothing
        elif heir and heir.path in jobs and job.payload["seen_in"] and is_part_of(job, heir):
            result.merged[job.key] = jobs[heir.path].key
        else:
            result.gone.append(job.payload["folder"])
            if job.state != "done" or job.payload["seen_in"] or job.key in strays:
                result.queued.append(_resting(job, None))
    result.gone.sort()
    return result


def _why(job: Job, found: Found, stamp: str, is_whole: bool, is_tried: bool, again: bool) -> Why | None:
    if job.state != "running" and is_whole and job.payload["stamp"] == stamp:
        # Even if a run with other settings has failed at it since, or was stopped before it.
        return "again" if again and not is_tried else None
    if job.state in ("waiting", "running"):
        return "unfinished"
    if job.state == "done" and not is_whole:
        return "deleted"
    if is_tried:
        return None
    if job.state == "failed":
        return "failed"
    return "moved" if job.payload["prints"] and job.payload["prints"].keys().isdisjoint(by_id(found)) else "changed"


def _waiting(job: Job, found: Found, aim: Aim, is_held: bool) -> Job:
    """What tells where the minutes in the folder came from stays until there are new ones."""
    payload = job.payload | ({"files": list(by_id(found))} if is_held else origin_of(found, aim))
    payload |= {} if aim.redaction else {"name": printable(found.path, "?")}
    payload |= {"stamp": ""} if aim.again or not is_held else {}
    return Job(job.key, KIND, payload, not_before=-cost_s(found))


def _resting(job: Job, seen_in: str | None) -> Job:
    return replace(job, state="done", note="", payload=job.payload | {"seen_in": seen_in})


def _check_kind(jobs: Iterable[Job], out: Place, aim: Aim) -> None:
    if other := next((job for job in jobs if bool(job.payload["redaction"]) != bool(aim.redaction)), None):
        kind, example = "not redacted" if aim.redaction else "redacted", other.payload["folder"] or "."
        advice = "Keep the two kinds in different folders."
        raise SettingsError(f"{out.address}: minutes in it are {kind}, such as those in {example}. {advice}")


def _check_remakable(jobs: Iterable[Job], out: Place) -> None:
    """Redacted minutes do not tell their --term or their plan, so others in their place could show more."""
    for folder in (job.payload["folder"] for job in jobs if job.payload["redaction"]):
        if not is_opaque(folder):
            cause = f"the minutes in {folder} were redacted by 'summarize', and may hide more than this batch would"
            raise SettingsError(f"{out.address}: {cause}. Move that folder out, or --exclude its meeting.")
