"""Which turns matter most."""

from meetsum.salience.erol import score_turns
from meetsum.salience.topics import segment

__all__ = ["score_turns", "segment"]
