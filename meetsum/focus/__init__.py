"""Who looks at whom, and what that says of each turn."""

from meetsum.focus.targets import looks_of
from meetsum.focus.turns import attention, with_addressees

__all__ = ["attention", "looks_of", "with_addressees"]
