"""Times as transcripts write them."""


def seconds(clock: str) -> float:
    """Read "1:02:03.5", "2:03" or "3"."""
    return sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))
