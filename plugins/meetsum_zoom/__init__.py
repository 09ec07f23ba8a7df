"""Zoom: its exports, and its service."""

from pathlib import Path

from meetsum.plugin import Part, Platform, hookimpl


@hookimpl
def read_source(path: Path) -> Part | None:
    from meetsum_zoom.files import read

    return read(path)


@hookimpl
def platform() -> Platform:
    from meetsum_zoom.service import Zoom

    return Zoom()
