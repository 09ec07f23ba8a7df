"""The options that sync and serve share, and how they become a `Sync`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from meetsum.hooks import hooks
from meetsum.remote import Platform
from meetsum_cli.config import config_option, with_configured
from meetsum_cli.options import (
    HEARING_OPTIONS,
    WRITING_OPTIONS,
    attention_option,
)
from meetsum_cli.pages import option
from meetsum_cli.settings import settings_of
from meetsum_cli.values import FOLDER, offering

if TYPE_CHECKING:
    from meetsum.jobs import Scope, Sync

library_option = option(
    "-o", "--out", type=FOLDER, required=True, metavar="DIR", help="The library: queue, downloads and minutes."
)
SCOPE_OPTIONS = [
    option("--user", "users", multiple=True, metavar="ADDRESS|ID", help="Take this person's meetings."),
    option(
        "--group",
        "groups",
        multiple=True,
        metavar="NAME",
        help="Take those of this group's members.",
    ),
]
SYNC_OPTIONS = [
    option(
        "--exclude",
        multiple=True,
        metavar="PATTERN",
        help="Skip meetings with this in the title, or this id.",
    ),
    option(
        "--deliver",
        multiple=True,
        metavar="DESTINATION",
        show_default="nowhere",
        help="Send the minutes by smtp, to slack or to folder:DIR, for example.",
    ),
    option(
        "--mail-to",
        "recipients",
        multiple=True,
        metavar="WHO",
        shell_complete=offering(lambda: ("organiser", "invitees")),
        show_default="a draft to the organiser",
        help="organiser, invitees or an address.",
    ),
    option("--retain", type=click.IntRange(1, 36500), metavar="DAYS", help="Erase meetings older than this."),
    *HEARING_OPTIONS,
    attention_option(default=False),
    *WRITING_OPTIONS,
    config_option,
]


def scopes_from(platforms: Sequence[str], users: Sequence[str], groups: Sequence[str]) -> "list[Scope]":
    from meetsum.jobs import scopes_of

    return scopes_of(installed_platforms(), platforms, users, groups)


def sync_from(
    platforms: Sequence[str], out: Path, retain: int | None, takes_uploads: bool = False, **given: Any
) -> "Sync":
    from meetsum.jobs import Delivery, Sync

    users, groups = given.pop("users"), given.pop("groups")
    is_alone = takes_uploads and not (platforms or users or groups or given["deliver"])
    scopes = [] if is_alone else scopes_from(platforms, users, groups)
    delivery = Delivery.configured(given.pop("deliver"), given.pop("recipients"))
    excluded = with_configured("exclude", given.pop("exclude"))
    return Sync(out, scopes, settings_of(given), delivery, excluded, retain, takes_uploads=takes_uploads)


def installed_platforms() -> dict[str, Platform]:
    return {platform.name: platform for platform in hooks().platform()}
