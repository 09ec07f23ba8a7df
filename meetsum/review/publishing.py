"""A meeting's folder: its computed minutes, its edits, and the exports of the two together."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from meetsum import cache, render
from meetsum.errors import InputError, MeetsumError, OutputError
from meetsum.minutes import Minutes
from meetsum.render import PartlyWritten
from meetsum.review.anchoring import Change, Stale, anchored, without_cut_words
from meetsum.review.applying import Reviewed
from meetsum.review.edits import FILE, Edit, read_edits, write_edits
from meetsum.review.recipe import COMPUTED, RECIPE, Given, Recipe, copies_of, read_recipe, seen_from, template_names
from meetsum.review.replaying import Replayer
from meetsum.stored import to_json

log = logging.getLogger(__name__)

MINUTES = "minutes.json"
LOCK = ".meetsum-lock"
LOCK_S = 120

_replayer = Replayer()


@dataclass(frozen=True)
class Opened:
    folder: Path
    recipe: Recipe
    edits: tuple[Edit, ...]
    reviewed: Reviewed
    is_kept: bool = True  # false if the computed minutes have no file of their own yet
    notes: tuple[str, ...] = ()  # of files that the last edit moved or left out

    @property
    def result(self) -> str:
        """It changes with the computed minutes, and not with an edit."""
        return self.recipe.result


def publish(
    minutes: Minutes,
    folder: Path,
    source: Path | None = None,
    formats: Sequence[str] | None = None,
    templates: Sequence[str | Path] = (),
    given: Given | None = None,
) -> list[Path]:
    """Write newly computed minutes with the folder's edits applied, and log what became of those."""
    with locked(folder):
        paths, notes = write_anew(minutes, folder, source, formats, templates, given)
    _tell(notes)
    return paths


def write_anew(
    minutes: Minutes,
    folder: Path,
    source: Path | None,
    formats: Sequence[str] | None,
    templates: Sequence[str | Path],
    given: Given | None = None,
) -> tuple[list[Path], list[str]]:
    """The caller holds the folder's lock."""
    check_publishable(folder, minutes.redacted)
    edits, computed = read_edits(folder), to_json(minutes)
    recipe = Recipe(
        source=seen_from(folder, source) if source and not minutes.redacted else None,
        formats=render.chosen_formats(formats),
        templates=template_names(templates),
        redacted=minutes.redacted,
        result=_digest(computed),
        given=given,
    )
    reviewed = Reviewed(minutes, edits)
    paths, _, refusal = _write(Opened(folder, recipe, edits, reviewed), source, formats, templates, computed)
    if (cleared := tuple(without_cut_words(edit, reviewed) for edit in edits)) != edits:
        write_edits(folder, cleared)
    advice = "Undo that edit in 'meetsum serve' to use it."
    notes = [f"{text!r} is replaced by an earlier edit in {folder / FILE}. {advice}" for text in reviewed.overruled]
    if count := len(reviewed.misfits):
        advice = "They are kept, and 'meetsum serve' shows why."
        notes.append(f"{count} of the {len(edits)} edits in {folder / FILE} no longer fit. {advice}")
    if holders := _holding_cut_words(folder, edits, reviewed):
        advice = "Discard what you do not need of that before you share the whole folder."
        notes.append(f"{folder}: words that are now left out may still be in {', '.join(holders)}. {advice}")
    if refusal:
        _tell(notes)
        raise refusal
    return paths, notes


def _holding_cut_words(folder: Path, edits: Sequence[Edit], reviewed: Reviewed) -> list[str]:
    """They hold what the user typed, which may repeat any of the words, so clearing them would lose it."""
    misfits = (edit for edit in edits if edit.id in reviewed.misfits)
    is_in_edits = any(reviewed.is_cut(edit, moment) for edit in misfits for moment in edit.moments)
    kept = sorted(path.name for path in folder.glob("*.edited*.*")) if reviewed.left_out else []
    return [*[f"the edits of {FILE} that no longer fit"] * is_in_edits, *kept]


def _tell(notes: Sequence[str]) -> None:
    for note in notes:
        log.warning("Note: %s", note)


def check_publishable(folder: Path, redacted: bool) -> None:
    """Raise now if the edits are damaged, or if redacted minutes would lie beside anything unredacted."""
    edits = read_edits(folder)
    if not redacted:
        return
    if any(not edit.redacted for edit in edits):
        advice = "Write the redacted minutes to another folder."
        raise OutputError(f"{folder / FILE}: your edits in this file may hold the names. {advice}")
    render.check_redacted(folder, [*render.MINUTES_FILES, COMPUTED, RECIPE], render.is_optional)


def opened(folder: Path) -> Opened:
    with locked(folder):
        return _read(folder, read_edits(folder))


def edit(folder: Path, change: Change) -> Opened:
    """Store a change as an edit, and write all the folder's exports again."""
    with locked(folder):
        meeting = _read(folder, read_edits(folder))
        if change.result not in (None, meeting.result):
            raise Stale
        new = anchored(change, meeting.reviewed)
        meeting = _read(folder, (*meeting.edits, new))
        if new.id in meeting.reviewed.misfits:
            raise InputError(f"This cannot be saved. {meeting.reviewed.misfits[new.id]}")
        return _republish(meeting)


def undo(folder: Path, id: str) -> Opened:
    """Remove any one edit."""
    with locked(folder):
        return _republish(_read(folder, tuple(edit for edit in read_edits(folder) if edit.id != id)))


def _read(folder: Path, edits: tuple[Edit, ...]) -> Opened:
    """A minutes.json that was changed by hand, or has no computed copy, takes the place of that copy."""
    recipe = read_recipe(folder)
    is_kept = bool(recipe.written) and (folder / COMPUTED).is_file() and not _is_changed_by_hand(folder)
    if not is_kept:
        recipe.absorbed = recipe.applied
    pending = tuple(edit for edit in edits if edit.id not in recipe.absorbed)
    reviewed, digest = _replayer.reviewed(folder / (COMPUTED if is_kept else MINUTES), pending)
    if not is_kept:
        recipe.result = digest
    if reviewed.computed.redacted:
        recipe.source, recipe.redacted = None, True
    return Opened(folder, recipe, edits, reviewed, is_kept)


def _republish(meeting: Opened) -> Opened:
    folder, recipe = meeting.folder, meeting.recipe
    write_edits(folder, meeting.edits)
    templates, notes = recipe.templates_in(folder)
    computed = None if meeting.is_kept else to_json(meeting.reviewed.computed)
    try:
        paths, recipe, refusal = _write(
            meeting, recipe.source_in(folder), recipe.formats_in(folder), templates, computed
        )
    except MeetsumError as error:
        raise OutputError(f"The edit is saved, but the exports do not show it yet. {error}") from error
    notes += [
        f"A file that you changed by hand is kept as {path.name}. The new one lacks those changes."
        if path.suffix != ".json"
        else f"The {MINUTES} that you changed by hand is built upon, and kept as {path.name}."
        for path in paths
        if ".edited" in path.name
    ]
    notes += [str(refusal)] if refusal else []
    return replace(meeting, recipe=recipe, is_kept=True, notes=tuple(notes))


def _write(
    meeting: Opened,
    source: Path | None,
    formats: Sequence[str] | None,
    templates: Sequence[str | Path],
    computed: str | None,
) -> tuple[list[Path], Recipe, PartlyWritten | None]:
    folder, minutes = meeting.folder, meeting.reviewed.minutes
    applied = tuple(edit.id for edit in meeting.edits if edit.id not in meeting.reviewed.misfits)
    text = computed if computed and not applied else to_json(minutes)  # made here, and once, for its digest
    recipe = meeting.recipe.model_copy(update={"written": _digest(text), "applied": applied})
    also = {MINUTES: text, RECIPE: recipe.model_dump_json(indent=2), **({COMPUTED: computed} if computed else {})}
    also |= copies_of(templates, folder)
    try:
        paths, refusal = (
            render.save_minutes(minutes, folder, source, (), formats, templates, also, keep_json=True),
            None,
        )
    except PartlyWritten as error:
        paths, refusal = error.paths, error
    return list(dict.fromkeys([*(folder / name for name in render.MINUTES_FILES), *paths])), recipe, refusal


def _is_changed_by_hand(folder: Path) -> bool:
    written = (folder / MINUTES).is_file() and read_recipe(folder).written
    return bool(written) and cache.digest(folder / MINUTES) != written


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            if (folder / MINUTES).exists() or (folder / FILE).exists():  # or else there is nothing to lose
                held.enter_context(FileLock(folder / LOCK, timeout=LOCK_S))
        except Timeout as error:
            raise OutputError(f"{folder}: another meetsum is writing here. Try again when it has ended.") from error
        except OSError as error:
            raise OutputError(f"{folder}: cannot write here ({error.strerror}). Check its permissions.") from error
        yield
