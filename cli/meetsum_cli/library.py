"""meetsum jobs, retry and erase"""

import json
from pathlib import Path

import click

from meetsum_cli.config import check_named, lenient_config_option
from meetsum_cli.display import note, say
from meetsum_cli.options import (
    json_option,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.syncing import library_option
from meetsum_cli.values import offering


@command()
@with_options(library_option, json_option, lenient_config_option)
def jobs(out: Path, as_json: bool) -> None:
    """List meetings, uploads and deliveries, with their states.

    With --json, each line is an object, which has the platform's id too.

    \b
    Examples:
      meetsum jobs -o library
    """
    from meetsum.jobs import Library, describe_job

    found = sorted(Library(out).jobs(), key=lambda job: (job.payload["added"], job.key))
    for job in found:
        record = {"key": job.key, "kind": job.kind, "state": job.state, "attempts": job.attempts, "note": job.note}
        say(json.dumps(record | job.payload) if as_json else describe_job(job))
    if not found:
        say("The library has no meetings yet.", err=True)


@command()
@click.argument("meetings", metavar="[MEETING]...", nargs=-1, shell_complete=offering(otherwise="dir"))
@library_option
@option("--uncertain", is_flag=True, help="Also send again what may have arrived already.")
@lenient_config_option
def retry(meetings: tuple[str, ...], out: Path, uncertain: bool) -> None:
    """Have the next sync, or the server, try again what has failed.

    A MEETING is its key in 'meetsum jobs', its id on the platform, or its folder. Without any, all are meant.

    \b
    Examples:
      meetsum retry -o library
    """
    from meetsum.jobs import Library

    click.echo(f"{Library(out).retry(meetings, uncertain)} to be tried again.")


@command()
@click.argument("meetings", metavar="MEETING...", nargs=-1, required=True, shell_complete=offering(otherwise="dir"))
@with_options(library_option, lenient_config_option)
def erase(meetings: tuple[str, ...], out: Path) -> None:
    """Delete meetings from a library, never to be fetched again.

    A MEETING is its key in 'meetsum jobs', its id on the platform, or its folder.

    \b
    Examples:
      meetsum erase -o library library/2026-03-02_Budget_5c1f0e7a9b3d2c48
    """
    from meetsum.jobs import Library

    check_named("out", "choose the library to erase from")
    library = Library(out)
    keys = library.find(meetings)
    for key in library.erase(keys):
        note(f"{key} is still being worked on. Its worker deletes the rest when that ends.")
    click.echo(f"{len(keys)} erased.")
