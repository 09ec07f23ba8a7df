"""Teams: its exports, and its service."""

from pathlib import Path

from meetsum.plugin import Part, Platform, hookimpl


@hookimpl
def read_source(path: Path) -> Part | None:
    from meetsum_teams.files import read

    return read(path)


@hookimpl
def platform() -> Platform:
    from meetsum_teams.service import Teams

    return Teams()
