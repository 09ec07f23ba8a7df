"""The body of a transcript: "Name: words" paragraphs, with a time only every minute or five."""

import re
from collections.abc import Sequence
from itertools import pairwise

from meetsum.plugin import Turn, paced, seconds, split_speakers, turns_of

MARKER = re.compile(r"\d\d?:[0-5]\d:[0-5]\d")
LABELLED = re.compile(r"[^:：]{1,100}(?::(?: |$)|：).*")  # the shape of a turn; `split_speakers` says whose it is

Paragraph = tuple[str | None, list[str]]  # speaker, lines


def turns_from(lines: Sequence[str], attendees: Sequence[str], ending: str) -> tuple[Turn, ...]:
    """Start the first words below a time at that time, and estimate the rest from how long they take to say."""
    stretches = _stretches(lines, attendees)
    closing = MARKER.search(ending)
    stretches.append((seconds(closing[0]) if closing else 0.0, []))
    cues = []
    for (start, paragraphs), (end, _) in pairwise(stretches):
        spoken = [(speaker, text) for speaker, words in paragraphs if (text := " ".join(words).strip())]
        cues += paced(spoken, start, end - start)
    return turns_of(cues)


def _stretches(lines: Sequence[str], attendees: Sequence[str]) -> list[tuple[float, list[Paragraph]]]:
    named = iter(
        split_speakers([line for line in lines if not MARKER.fullmatch(line)], set(attendees), is_dialogue=True)
    )
    stretches: list[tuple[float, list[Paragraph]]] = [(0.0, [])]
    speaker, has_begun = None, False
    for line in lines:
        if MARKER.fullmatch(line):
            stretches.append((seconds(line), []))
            continue
        paragraphs, (name, words) = stretches[-1][1], next(named)
        speaker = name or speaker
        has_begun = has_begun or bool(name or LABELLED.fullmatch(line))  # notices stand above the first turn
        if has_begun and (name or not paragraphs):
            paragraphs.append((speaker, [words]))
        elif has_begun:
            paragraphs[-1][1].append(words)
    return stretches
