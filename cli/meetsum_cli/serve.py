"""meetsum serve"""

import datetime
from typing import Any

import click

from meetsum_cli.display import log_lines
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.syncing import SCOPE_OPTIONS, SYNC_OPTIONS, installed_platforms, library_option, sync_from
from meetsum_cli.values import DAY, offering


@command()
@with_options(library_option, *SCOPE_OPTIONS)
@option(
    "--platform",
    "platforms",
    multiple=True,
    metavar="NAME",
    shell_complete=offering(installed_platforms),
    show_default="those of --user and --group",
    help="Take this platform's webhooks.",
)
@option("--public-url", metavar="URL", help="Where the platforms reach this server. Teams needs it.")
@option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="N",
    help="The port to listen on; 0 takes a free one.",
)
@option("--since", type=DAY, show_default="7 days ago", help="The first day to catch up from.")
@with_options(*SYNC_OPTIONS)
def serve(public_url: str | None, host: str, port: int, since: datetime.date | None, **given: Any) -> None:
    """Review minutes in a browser, and write them as meetings end.

    It prints the link to the review page. With --user or --group it also takes the webhooks at /webhooks/NAME. Put
    the platform before each of them, unless --platform names just one.

    \b
    Examples:
      meetsum serve -o library
      meetsum serve -o library --user zoom:ana@example.com --group teams:Sales \\
          --public-url https://minutes.example.com --deliver smtp --retain 90
    """
    sync = sync_from(**given, takes_uploads=True)
    from meetsum import server

    with log_lines():
        server.serve(sync, host, port, public_url, since, lambda link: click.echo(f"Review page: {link}"))
