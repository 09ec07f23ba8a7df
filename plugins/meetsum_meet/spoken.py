"""The body of a transcript: "Name: words" paragraphs, with a time only every minute or five."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from meetsum.plugin import Cue, Turn, speaking_time_s, turns_of
from meetsum_meet.labels import LABELLED, seconds

MARKER = re.compile(r"\d\d?:[0-5]\d:[0-5]\d")
SLOWEST = 1.5  # the time that words take, as a share of the usual; the rest of a stretch is silence

Paragraph = tuple[str, list[str]]  # speaker, lines


def turns_from(lines: Sequence[str], attendees: str, ending: str) -> tuple[Turn, ...]:
    """Start the first words below a time at that time, and estimate the rest from how long they take to say."""
    stretches = _stretches(lines, attendees)
    closing = MARKER.search(ending)
    stretches.append((seconds(closing[0]) if closing else 0.0, []))
    cues = []
    for (start, paragraphs), (end, _) in pairwise(stretches):
        spoken = [(speaker, text) for speaker, words in paragraphs if (text := " ".join(words).strip())]
        usual_s = sum(speaking_time_s(text) for _, text in spoken)
        pace = min(SLOWEST, (end - start) / usual_s) if spoken and end > start else 1.0
        for speaker, text in spoken:
            cues.append(Cue(start, start + pace * speaking_time_s(text), speaker, text))
            start = cues[-1].end
    return turns_of(cues)


def _stretches(lines: Sequence[str], attendees: str) -> list[tuple[float, list[Paragraph]]]:
    matches = [LABELLED.fullmatch(line) for line in lines]
    counts = Counter(match["name"] for match in matches if match)
    speakers = {name for name, count in counts.items() if count > 1 or _could_be_name(name, attendees)}
    stretches: list[tuple[float, list[Paragraph]]] = [(0.0, [])]
    speaker = None
    for line, match in zip(lines, matches, strict=True):
        paragraphs = stretches[-1][1]
        if MARKER.fullmatch(line):
            stretches.append((seconds(line), []))
        elif match and (match["name"] in speakers or not speaker):
            speaker = match["name"]
            paragraphs.append((speaker, [match["words"]]))
        elif speaker and paragraphs:
            paragraphs[-1][1].append(line)
        elif speaker:
            paragraphs.append((speaker, [line]))
    return stretches


def _could_be_name(label: str, attendees: str) -> bool:
    """Tell someone who speaks once from a colon in a paragraph that runs on."""
    words = label.split()
    if label in attendees:
        return True
    if len(words) == 1:
        return not attendees
    return len(words) == 2 or (len(words) <= 8 and 2 * sum(word.islower() for word in words) < len(words))
