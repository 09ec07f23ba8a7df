"""The stamps that open the lines of a chat or of saved captions."""

import re
from collections.abc import Iterable, Iterator

from meetsum.plugin import DAY_S

STAMP = (
    r"(?:(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}),?[ T])?"
    r"(?P<h>\d\d?):(?P<m>[0-5]\d):(?P<s>[0-5]\d)(?:[ \u202f]?(?P<half>[AP])M\b)?"
)


def seconds_of(stamp: re.Match[str]) -> float:
    hours = int(stamp["h"]) % 12 + 12 * (stamp["half"] in "Pp") if stamp["half"] else int(stamp["h"])
    return hours * 3600.0 + int(stamp["m"]) * 60 + int(stamp["s"])


def nearest(time: float, before: float | None) -> float:
    """Put a time of day on the day that is nearest to the time before it."""
    return time if before is None else time + DAY_S * round((before - time) / DAY_S)


def past_midnight(times: Iterable[float], started_at: float | None) -> Iterator[float]:
    before = started_at
    for time in times:
        yield (before := nearest(time, before))
