"""Google Meet's exports."""

from pathlib import Path

from meetsum.plugin import Part, hookimpl


@hookimpl
def read_source(path: Path) -> Part | None:
    from meetsum_meet.files import read

    return read(path)
