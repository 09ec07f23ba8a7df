"""meetsum search, and what it shares with meetsum ask"""

from __future__ import annotations

import dataclasses
import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from meetsum.settings import Settings
from meetsum.text import clock
from meetsum_cli.config import lenient_config_option
from meetsum_cli.display import print_json, progress_bars, say
from meetsum_cli.options import (
    RECOGNISER_OPTIONS,
    cache_option,
    json_option,
    language_option,
    models_option,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.settings import settings_of
from meetsum_cli.values import DAY, PATH

if TYPE_CHECKING:
    from meetsum.search import Citation, Filter

search_options = with_options(
    click.argument("path", type=PATH),
    # In meetsum.toml, these three are those of sync and of people add.
    option("--speaker", metavar="NAME", in_file=False, help="Only this person's words and tasks."),
    option("--since", type=DAY, in_file=False, help="Only meetings on this day or later."),
    option("--until", type=DAY, in_file=False, help="Only meetings on this day or earlier."),
    json_option,
    language_option,
    *RECOGNISER_OPTIONS,
    models_option,
    cache_option,
    lenient_config_option,
)


@command()
@click.argument("query")
@option("-n", "--limit", type=int, default=10, show_default=True, metavar="N", help="How many hits to show.")
@search_options
def search(query: str, path: Path, limit: int, as_json: bool, **given: Any) -> None:
    """Find passages by their words and their meaning.

    PATH is minutes, a tree of folders that hold minutes, a transcript, an export or a recording.

    \b
    Examples:
      meetsum search "roof leak" archive --since 2026-01-01 --speaker Ana
    """
    from meetsum.pipeline import asking

    only, settings = filter_and_settings(**given)
    with progress_bars() as progress:
        hits = asking.find(query, path, limit, settings, progress, only)
    if as_json:
        print_json([dataclasses.asdict(hit) for hit in hits])
        return
    for hit in hits:
        say(heading(hit, None if hit.kind == "transcript" else hit.kind), bold=True)
        say(f"  {hit.text}")
        say(f"  {hit.link or hit.file}", dim=True)
    if not hits:
        click.echo("Nothing found.", err=True)


def filter_and_settings(
    speaker: str | None, since: datetime.date | None, until: datetime.date | None, **given: Any
) -> tuple[Filter, Settings]:
    from meetsum.search import Filter

    return Filter(speaker=speaker, since=since, until=until), settings_of(given)


def heading(citation: Citation, kind: str | None = None) -> str:
    time = None if citation.time is None else ("" if citation.timed else "about ") + clock(citation.time)
    return " · ".join(str(part) for part in (citation.meeting, citation.date, time, citation.speaker, kind) if part)
