"""The hooks that plugins implement, and the registry of those installed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pluggy

from meetsum.parts import Part
from meetsum.remote import Letter, Platform

hookspec = pluggy.HookspecMarker("meetsum")
hookimpl = pluggy.HookimplMarker("meetsum")


class Hooks:
    @hookspec(firstresult=True)
    def read_source(self, path: Path) -> Part | None:
        """Read one file, or return None if it is not the plugin's. Raise `InputError` for a bad one of its own."""

    @hookspec
    def platform(self) -> Platform:  # type: ignore[empty-body]
        """Return a service that lists remote meetings and verifies webhooks. It gets `sync` and `check` commands."""

    @hookspec
    def add_commands(self, cli: Any) -> None:
        """Add commands to this click group."""

    @hookspec(firstresult=True)
    def deliver(self, destination: str) -> Callable[[Letter], None] | None:
        """Return what sends minutes to a destination such as "slack", or None if it is not the plugin's.

        Raise `SettingsError` here for a missing secret. In sending, raise `NotNow` only if nothing can have arrived.
        """


@cache
def hooks() -> Any:
    manager = pluggy.PluginManager("meetsum")
    manager.add_hookspecs(Hooks)
    manager.load_setuptools_entrypoints("meetsum")
    return manager.hook
