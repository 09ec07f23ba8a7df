"""The minutes that lie in DIR already. None is deleted unless other minutes cover all of its input."""

import os
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from meetsum.errors import InputError
from meetsum.exports.files import OUR_EDITS, OUR_OUTPUT
from meetsum.jobs.batch.indexing import entry_of, minutes_in
from meetsum.jobs.batch.naming import key_of
from meetsum.jobs.batch.places import Place
from meetsum.jobs.batch.prints import Print, sketch_of_words
from meetsum.jobs.batch.state import KIND, UNKNOWN, new_payload
from meetsum.jobs.batch.strings import opaque
from meetsum.jobs.queue import Job
from meetsum.render.folder import MINUTES_FILES, PENDING, differs, entries_ever, read_digests

WITHHELD = ".meetsum-withheld"
MINUTES = "minutes.json"
_PRECIOUS = (*MINUTES_FILES, OUR_EDITS)


def survey(out: Place, known: Mapping[str, Job]) -> tuple[set[str], set[str]]:
    """Return the keys of the jobs whose minutes are whole, and of those with any minutes or edits."""
    folders = {key: job.payload["folder"] for key, job in known.items()}
    whole = {key for key, count in _counts(out, folders, MINUTES_FILES).items() if count == len(MINUTES_FILES)}
    rest = {key: folder for key, folder in folders.items() if key not in whole}
    aside = {key: f"{WITHHELD}/{folder}" for key, folder in rest.items() if known[key].payload["redaction"]}
    whole |= {key for key, count in _counts(out, aside, MINUTES_FILES).items() if count == len(MINUTES_FILES)}
    return whole, whole | _holding(out, rest) | _holding(out, aside)


def folders_in(out: Place, known: Container[str]) -> list[str]:
    """Those that no job owns. One whose first write was cut off before minutes.json is free."""
    folders = {folder: folder for folder in out.folders_with(_PRECIOUS) if key_of(folder) not in known}
    cut, kept = _counts(out, folders, (PENDING,)), _counts(out, folders, (MINUTES, OUR_EDITS))
    return sorted(folder for folder in folders if kept[folder] or not cut[folder])


def adopted(folders: Iterable[str], source: Place, out: Place) -> dict[str, Job]:
    """Make jobs of minutes that `summarize` wrote, or a batch whose state is lost."""
    jobs = {}
    counts = _counts(out, {folder: folder for folder in folders if folder}, (MINUTES,))
    for folder in (folder for folder, count in counts.items() if count):
        with suppress(InputError):
            minutes, written = minutes_in(out, folder)
            likeness = Print("", sketch_of_words(minutes.turns), minutes.duration, None)
            payload = new_payload(folder, UNKNOWN if minutes.redacted else None) | entry_of(minutes, written)
            payload |= {"likeness": likeness, "files": _sources_of(folder, source, out)}
            jobs[key_of(folder)] = Job(key_of(folder), KIND, payload, "done")
    return jobs


def withhold(out: Place, jobs: Iterable[Job], redaction: str) -> list[str]:
    """Put aside the minutes that may show what this redaction hides, and bring back those that it made itself."""
    ended = [job for job in jobs if job.state in ("done", "failed")]
    other = {job.key: job.payload["folder"] for job in ended if job.payload["redaction"] != redaction}
    for key in _holding(out, other):
        out.move(other[key], f"{WITHHELD}/{other[key]}")
    aside = _holding(out, {job.key: f"{WITHHELD}/{job.payload['folder']}" for job in ended})
    for job in ended:
        if job.key in aside and job.key not in other:
            bring_back(out, job.payload["folder"])
    return sorted(f"{WITHHELD}/{folder}" for key, folder in other.items() if key in aside)


def is_redacted(folder: Path) -> bool:
    return (folder / MINUTES).exists() and any(one.is_redacted for one in entries_ever(folder).get(MINUTES, [])[-1:])


def bring_back(out: Place, folder: str) -> None:
    out.move(f"{WITHHELD}/{folder}", folder)


def remove_unless_edited(out: Place, name: str) -> bool:
    bring_back(out, name)
    with out.editing(name) as folder:
        digests, paths = read_digests(folder), sorted(folder.iterdir(), reverse=True)  # the digests go last
        shown = [path for path in paths if not path.name.startswith(".meetsum-")]
        if any(not OUR_OUTPUT.fullmatch(path.name) or differs(path, {digests.get(path.name)}) for path in shown):
            return False
        for path in paths:
            path.unlink()
    return True


def _sources_of(folder: str, source: Place, out: Place) -> list[str]:
    from meetsum.review.recipe import read_recipe

    if source.local and out.local and (path := read_recipe(out.local / folder).source_in(out.local / folder)):
        with suppress(ValueError):  # on another Windows drive
            return [opaque(Path(os.path.relpath(path, source.local)).as_posix())]
    return []


def _holding(out: Place, folders: Mapping[str, str]) -> set[str]:
    return {key for key, count in _counts(out, folders, _PRECIOUS).items() if count}


def _counts(out: Place, folders: Mapping[str, str], names: tuple[str, ...]) -> dict[str, int]:
    there = out.stamps(f"{folder}/{name}" for folder in folders.values() for name in names)
    return {key: sum(f"{folder}/{name}" in there for name in names) for key, folder in folders.items()}
