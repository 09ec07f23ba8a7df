"""The options that choose exports and templates."""

import os
from collections.abc import Iterable

import click

from meetsum.errors import SettingsError
from meetsum_cli.pages import option
from meetsum_cli.values import offering


def _split(texts: Iterable[str]) -> tuple[str, ...]:
    """Split at commas, except in the name of a file."""
    parts = (part for text in texts for part in ([text] if os.path.isfile(text) else text.split(",")))  # noqa: PTH113 (a long list is no error)
    return tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def _formats(context: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...] | None:
    if not texts:
        return None
    from meetsum.render import chosen_formats

    if not _split(texts):
        raise SettingsError("--format: name one, such as pdf.")
    return chosen_formats(_split(texts))


def _format_names() -> list[str]:
    from meetsum.render import FORMATS

    return [*FORMATS, "all", "md"]


def _template_names() -> list[str]:
    from meetsum.render import SHIPPED_TEMPLATES

    return list(SHIPPED_TEMPLATES)


FORMAT_OPTIONS = [
    option(
        "--format",
        "formats",
        multiple=True,
        callback=_formats,
        metavar="FORMATS",
        shell_complete=offering(_format_names, commas=True),
        show_default="docx",
        help="docx, pdf, srt, csv, ics or all, with commas between; md for none of them.",
    ),
    option(
        "--template",
        "templates",
        multiple=True,
        callback=lambda context, param, texts: _split(texts),
        metavar="NAME|FILE",
        shell_complete=offering(_template_names, "file", commas=True),
        help="Also write formal, standup or email, or fill your own Jinja template.",
    ),
]
