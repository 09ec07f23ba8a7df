"""Read minutes from which a person may have taken words out by hand."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meetsum.errors import InputError
from meetsum.minutes import Minutes
from meetsum.render.edited import read_minutes
from meetsum.review.recipe import COMPUTED


def read_as_meant(path: Path) -> Minutes:
    """A reworded turn loses its `original`, or the page would show the old words as "before correction"."""
    if path.name == COMPUTED:
        return read_minutes(path)
    minutes = read_minutes(path).as_worded()
    if any(turn.original for turn in minutes.turns):
        with suppress(InputError):  # without the computed minutes, no change can be seen
            known = {(turn.text, turn.original) for turn in read_minutes(path.with_name(COMPUTED)).turns}
            turns = (one if (one.text, one.original) in known else replace(one, original=None) for one in minutes.turns)
            return replace(minutes, turns=tuple(turns))
    return minutes
