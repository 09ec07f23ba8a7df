"""What a folder's exports were made from, so that an edit can make them again."""

import datetime
import html
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pydantic import BaseModel, ValidationError

from meetsum.characters import one_line
from meetsum.errors import InputError, MeetsumError
from meetsum.render.edited import formats_in
from meetsum.render.formats import DEFAULT_FORMATS
from meetsum.render.templating import COPY_PREFIX, SHIPPED_TEMPLATES, load_templates
from meetsum.review.edits import first_fault
from meetsum.text import read_text

RECIPE = ".meetsum-recipe.json"
COMPUTED = ".meetsum-computed"  # minutes.json, before any edit


class Given(BaseModel, frozen=True):
    """What the user told of this one meeting, which a batch keeps."""

    title: str | None = None
    date: datetime.date | None = None
    names: tuple[str, ...] = ()  # the new ones: the old labels may be other people's in another run
    language: str | None = None
    speakers: int | None = None
    vocabulary: tuple[str, ...] = ()
    corrections: dict[str, str] = {}
    video: bool = True
    people: bool = True


class Recipe(BaseModel):
    format: int = 1
    source: str | None = None  # from the folder, and quoted as in a URL, since a file's name need not be Unicode
    formats: tuple[str, ...] = ()
    templates: tuple[str, ...] = ()  # the names of shipped ones, and of the folder's own copies
    redacted: bool = False
    result: str = ""  # the digest of the computed minutes
    written: str = ""  # the digest of minutes.json, by which a change by hand shows
    applied: tuple[str, ...] = ()  # the ids of the edits that minutes.json shows
    absorbed: tuple[str, ...] = ()  # of those that the computed minutes show, being a minutes.json changed by hand
    given: Given | None = None

    def source_in(self, folder: Path) -> Path | None:
        name = self.source and os.fsdecode(unquote_to_bytes(self.source))
        return Path(os.path.normpath(folder.resolve() / name)) if name else None

    def formats_in(self, folder: Path) -> list[str]:
        return [*self.formats, *formats_in(folder)]

    def templates_in(self, folder: Path) -> tuple[list[str | Path], list[str]]:
        """Return those that can be filled, and a note for each of the others."""
        found = {name: _template(name, folder) for name in self.templates}
        lost = (one_line(name.removeprefix(COPY_PREFIX)) for name, template in found.items() if not template)
        advice = "Give it again with 'meetsum render --template'."
        notes = [f"The template {name} can no longer be read, so its file is left out. {advice}" for name in lost]
        return [template for template in found.values() if template], notes


def read_recipe(folder: Path) -> Recipe:
    path = folder / RECIPE
    if not path.is_file():
        return Recipe(source=_played_by(folder / "minutes.html"), formats=DEFAULT_FORMATS)
    try:
        return Recipe.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: this file is damaged ({first_fault(error)}). Delete it.") from error


def seen_from(folder: Path, path: Path) -> str:
    whole = path.parent.resolve() / path.name
    try:
        name = "./" + Path(os.path.relpath(whole, folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        name = str(whole)
    return quote(os.fsencode(name))


def template_names(templates: Sequence[str | Path]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_name_of, templates)))


def copies_of(templates: Sequence[str | Path], folder: Path) -> dict[str, str]:
    """A folder keeps its user's templates, so that it can be moved, and need read no file outside itself."""
    own = {_name_of(one): load_templates([one])[0] for one in templates if _name_of(one) not in SHIPPED_TEMPLATES}
    return {name: one.text for name, one in own.items() if one.path.resolve() != folder.resolve() / name}


def _name_of(template: str | Path) -> str:
    shipped = str(template).lower()
    return shipped if shipped in SHIPPED_TEMPLATES else COPY_PREFIX + Path(template).name.removeprefix(COPY_PREFIX)


def _template(name: str, folder: Path) -> str | Path | None:
    """Someone else may have written the recipe, so it cannot name a path or a link."""
    if name in SHIPPED_TEMPLATES:
        return name
    if not any(path.name == name and not path.is_symlink() for path in folder.glob(f"{COPY_PREFIX}*")):
        return None
    try:
        return load_templates([folder / name])[0].path
    except MeetsumError:
        return None


def _played_by(page: Path) -> str | None:
    """Before there were recipes, only the page knew where the recording is."""
    match = re.search(r'<(?:video|audio)\b[^>]*?\ssrc="([^"]+)"', read_text(page)) if page.is_file() else None
    return html.unescape(match[1]) if match else None
