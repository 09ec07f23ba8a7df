"""The two things that open Meet's lines: a time, and a name."""

import re

LABELLED = re.compile(r"(?P<name>[^:：]{1,100}?) ?(?::(?: |$)|： ?)(?P<words>.*)")


def seconds(clock: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))
