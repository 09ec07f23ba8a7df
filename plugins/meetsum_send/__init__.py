"""Send minutes to a folder, by mail, or to a Slack or Teams channel."""

from collections.abc import Callable
from importlib import import_module

from meetsum.plugin import Letter, hookimpl

_MODULES = {"smtp": "smtp", "slack": "slack", "teams-workflow": "teams"}


@hookimpl
def deliver(destination: str) -> Callable[[Letter], None] | None:
    kind, _, path = destination.partition(":")
    if kind == "folder":
        from meetsum_send.folder import sender

        return sender(path)
    if destination in _MODULES:
        return import_module(f"meetsum_send.{_MODULES[destination]}").sender()
    return None
