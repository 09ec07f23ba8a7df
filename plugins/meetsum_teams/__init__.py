"""Teams: its exports, and its service."""

from collections.abc import Callable
from pathlib import Path

from meetsum.plugin import Letter, Part, Platform, hookimpl


@hookimpl
def read_source(path: Path) -> Part | None:
    from meetsum_teams.files import read

    return read(path)


@hookimpl
def platform() -> Platform:
    from meetsum_teams.service import Teams

    return Teams()


@hookimpl
def deliver(destination: str) -> Callable[[Letter], None] | None:
    if destination != "graph-mail":
        return None
    from meetsum_teams.service.mail import mail_sender

    return mail_sender()
