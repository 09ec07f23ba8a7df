"""`--template`: find a template, name its file, and keep the meeting's words as text in that kind of file."""

import csv
import datetime
import html
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from meetsum.errors import InputError, SettingsError
from meetsum.meeting import Participant, Turn
from meetsum.minutes import Action, Decision, Item, Minutes, Topic
from meetsum.render import markdown
from meetsum.render.spreadsheets import spreadsheet
from meetsum.render.variables import variables_of
from meetsum.text import read_text

TEMPLATE_PREFIX = "minutes-as-"  # no other file of ours starts so
COPY_PREFIX = ".meetsum-template-"  # of a user's template, kept in the folder that it was used for
SHIPPED_TEMPLATES = {"formal": "formal.md.jinja", "standup": "standup.md.jinja", "email": "email.txt.jinja"}
MAX_TEMPLATE_CHARACTERS = 200_000

_JINJA_SUFFIXES = (".jinja", ".jinja2", ".j2")
# Until a table's cells are told apart, its values hold stand-ins (Unicode's non-characters) for what would split them.
_SEPARATORS, _STAND_INS = ',;"', "\ufdd0\ufdd1\ufdd2"


def _in_cell(text: str) -> str:
    return text.translate(str.maketrans(_SEPARATORS, _STAND_INS))


def _in_markdown(text: str) -> str:
    # A template may put it in a table, or right before another value.
    escaped = re.sub(r"\||<$", r"\\\g<0>", markdown.escaped(text))
    return text.replace(text.strip(), escaped, 1)  # with the spaces around it


_ESCAPES: dict[str, Callable[[str], str]] = {
    ".md": _in_markdown,
    ".txt": str,
    ".html": html.escape,
    ".htm": html.escape,
    ".xml": html.escape,
    ".csv": _in_cell,
    ".tsv": _in_cell,
}


@dataclass(frozen=True)
class Template:
    path: Path
    text: str
    file: str  # the name of what it writes

    def fill(self, minutes: Minutes) -> str:
        from meetsum.render.sandbox import run

        escape = _ESCAPES[Path(self.file).suffix]
        text = run(self.text, str(self.path), variables_of(minutes), escape)
        return self._as_table(text) if escape is _in_cell else text

    def rehearse(self) -> None:
        """Find slips before there are minutes, on some that have one of everything."""
        item, day = Item(text="Words.", evidence=("t",)), datetime.date(2026, 1, 1)
        example = Minutes(
            title="Meeting", date=day, duration=60, participants=(Participant("Ana", 60),),
            turns=(Turn(0, 60, "t", "Ana", item.text),), headline=item, summary=(item,), problems=(item,),
            decisions=(Decision(**vars(item), status="agreed"),), next_meeting=item, links=(item,), notes=(item.text,),
            actions=(Action(**vars(item), owner="Ana", due="today", due_date=day),),
            topics=(Topic(title="Topic", start=0, end=60, points=(item,)),),
        )  # fmt: skip
        try:
            self.fill(example)
        except InputError as error:
            # Real minutes may well have the second action that these lack.
            if not re.search(r"has no element|division", str(error)):
                raise

    def _as_table(self, text: str) -> str:
        header = text.lstrip().partition("\n")[0]
        delimiter = max("\t,;" if self.file.endswith(".tsv") else ",;\t", key=header.count)
        restore = str.maketrans(_STAND_INS, _SEPARATORS)
        try:
            rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{self.path}: It does not give a table ({error}). Check its quotation marks.") from error
        return spreadsheet(([cell.translate(restore) for cell in row] for row in rows if row), delimiter)


def load_templates(given: Iterable[str | Path]) -> list[Template]:
    """Read templates, each given by a shipped one's name or by a path."""
    loaded: dict[str, Template] = {}
    for template in map(_load, [given] if isinstance(given, str) else given):
        other = loaded.setdefault(template.file.casefold(), template)
        if not other.path.samefile(template.path):
            raise SettingsError(f"--template {template.path}: {other.path} writes {other.file} too. Rename one.")
    return list(loaded.values())


def _load(given: str | Path) -> Template:
    shipped = SHIPPED_TEMPLATES.get(str(given).lower())
    path = Path(__file__).with_name("templates") / shipped if shipped else Path(given).expanduser()
    if not path.suffix and not path.exists():
        raise SettingsError(f"--template {given}: give {', '.join(SHIPPED_TEMPLATES)}, or the path of a Jinja file.")
    name = Path(path.name.removeprefix(COPY_PREFIX))
    name = Path(name.stem) if name.suffix.lower() in _JINJA_SUFFIXES else name
    suffix = name.suffix.lower() or ".txt"
    if suffix not in _ESCAPES:
        raise InputError(f"{path}: A template cannot write {suffix} files. End its name in {', '.join(_ESCAPES)}.")
    text = read_text(path)
    if "\0" in text or text.startswith("{\\rtf"):
        raise InputError(f"{path}: This is not plain text. Save the template as UTF-8 text.")
    if len(text) > MAX_TEMPLATE_CHARACTERS:
        raise InputError(f"{path}: A template may hold up to {MAX_TEMPLATE_CHARACTERS:,} characters. Shorten it.")
    if not text.strip():
        raise InputError(f"{path}: This template is empty. See docs/templates.md for an example.")
    text = re.sub(r"(?m)(?<=[%#]\})[ \t]+(?=\r?$)", "", text)  # unseen spaces would keep a tag's line
    return Template(path, text, TEMPLATE_PREFIX + re.sub(r"[^\w-]+", "-", name.stem) + suffix)
