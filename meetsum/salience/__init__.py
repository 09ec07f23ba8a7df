"""Which turns matter most."""

from meetsum.salience.erol import score_turns

__all__ = ["score_turns"]
