"""How long work tells its caller how far it is."""

from collections.abc import Callable

Advance = Callable[[float, float], None]  # done, total
Progress = Callable[[str, float, float], None]  # stage, done, total


def ignore(*_: object) -> None:
    pass
