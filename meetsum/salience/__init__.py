"""Which turns matter most."""

from meetsum.salience.fusion import score_turns
from meetsum.salience.topics import segment

__all__ = ["score_turns", "segment"]
