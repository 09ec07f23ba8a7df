"""Write a folder's exports again from a minutes.json, which a person may have changed."""

from collections.abc import Sequence
from pathlib import Path

from meetsum import cache, render
from meetsum.errors import InputError, SettingsError
from meetsum.minutes import Minutes
from meetsum.render.edited import formats_in
from meetsum.render.folder import recording_in
from meetsum.review.by_hand import read_as_meant
from meetsum.review.publishing import MINUTES, locked, write_anew
from meetsum.review.recipe import COMPUTED, RECIPE, Given, copies_of, read_recipe, seen_from, template_names
from meetsum.stored import to_json


def render_again(
    path: Path,
    out: Path | None = None,
    formats: Sequence[str] | None = None,
    templates: Sequence[str | Path] = (),
    source: Path | None = None,
) -> tuple[list[Path], list[str]]:
    """Add these formats and templates to those that `out` has. Return the paths written, and notes.

    A folder's own minutes.json is left as it is. Any other is like a new run: the folder's edits are applied to it.
    """
    path = path / MINUTES if path.is_dir() else path
    home, out = path.parent, out or path.parent
    with locked(out):
        minutes, recipe = read_as_meant(path), read_recipe(home)
        formats = render.chosen_formats(recipe.formats if formats is None else formats)
        formats = render.chosen_formats([*formats, *formats_in(out)])
        templates, notes = _with_earlier(templates, [out] if templates else [out, home])
        source = _recording(source, minutes) if source else None if minutes.redacted else recipe.source_in(home)
        if (out / MINUTES).exists() and path.samefile(out / MINUTES):
            return _write_beside(minutes, path, out, source, formats, templates), notes
        paths, more = write_anew(minutes, out, source, formats, templates, Given() if minutes.redacted else None)
        return paths, [*notes, *more]


def _recording(source: Path, minutes: Minutes) -> Path:
    if minutes.redacted:
        raise SettingsError("--source: redacted minutes never link to their recording. Leave it out.")
    source = recording_in(source, minutes.recording)
    if not source.is_file():
        raise InputError(f"{source}: There is no such recording. Check the path.")
    return source


def _with_earlier(given: Sequence[str | Path], folders: Sequence[Path]) -> tuple[list[str | Path], list[str]]:
    """Of the templates that write the same file, the one given now wins."""
    by_file = {render.load_templates([one])[0].file.casefold(): one for one in given}
    templates, notes = list(given), []
    for folder in dict.fromkeys(folders):
        usable, lost = read_recipe(folder).templates_in(folder)
        notes += lost
        for one in usable:
            if (file := render.load_templates([one])[0].file.casefold()) not in by_file:
                templates.append(by_file.setdefault(file, one))
    return templates, notes


def _write_beside(
    minutes: Minutes,
    path: Path,
    out: Path,
    source: Path | None,
    formats: tuple[str, ...],
    templates: Sequence[str | Path],
) -> list[Path]:
    recipe, also = read_recipe(out), copies_of(templates, out)
    recipe.source, recipe.redacted = seen_from(out, source) if source else None, minutes.redacted
    recipe.formats, recipe.templates = formats, template_names(templates)
    if (out / COMPUTED).exists() and cache.digest(path) != recipe.written:
        recipe.written, also[COMPUTED] = "", to_json(minutes)  # the old copy holds what was taken out by hand
    also[RECIPE] = recipe.model_dump_json(indent=2)
    return render.save_minutes(minutes, out, source, [path], formats, templates, also, keep_json=True)
