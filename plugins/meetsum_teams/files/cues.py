"""Layouts that give each cue a start and an end: VTT, Graph's text without names, and the old Word file."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from meetsum.plugin import Part, parse_captions, turns_of
from meetsum_teams.files.spoken import is_notice

HEAD_LINES = 60

_TIMING = re.compile(r"-?\d+:\d+:\d+\.\d+ ?--> ?-?\d+:\d+:\d+\.\d+")
_UNPADDED = re.compile(r":\d[:.]")
_CUE_ID = re.compile(r"[\da-f]{8}-[\da-f-]{27}(?:/\d+-\d+)?", re.IGNORECASE)
_VOICE = re.compile(r"<v[ >]")


def read_cues(lines: Sequence[str], is_word: bool, is_named: bool) -> Part | None:
    """Being a Word file, or named as Teams names them, already sets a file apart from an ordinary VTT."""
    head = lines[:HEAD_LINES]
    first = next((place for place, line in enumerate(head) if _TIMING.fullmatch(line)), None)
    if first is None:
        return None
    is_old = is_word or bool(_UNPADDED.search(head[first]))
    is_teams = is_old or is_named or any(_CUE_ID.fullmatch(line) for line in head)
    is_vtt = any(line.upper().startswith("WEBVTT") or _VOICE.match(line) for line in head)
    if not is_vtt and not any(head[:first]) and not any(head[first + 1 : first + 2]) and not _has_names(lines, is_old):
        return _part(lines, rank=-1)
    if not is_teams:
        return None
    if is_vtt or not _has_names(lines, is_old):
        return _part(lines, rank=3)
    return _part(list(_with_voices(lines)), rank=2)


def _part(lines: Sequence[str], rank: int) -> Part:
    parsed = parse_captions(lines)
    return Part(turns=turns_of(parsed.cues), notes=parsed.notes, rank=rank)


def _blocks(lines: Sequence[str]) -> list[list[str]]:
    places = [place for place, line in enumerate(lines) if _TIMING.fullmatch(line)]
    return [list(filter(None, lines[place:following])) for place, following in pairwise([*places, len(lines)])]


def _has_names(lines: Sequence[str], is_old: bool) -> bool:
    """Say whether a name stands on a line of its own above the words, as in the old Word file."""
    if is_old and any(
        all(three) and _TIMING.fullmatch(three[0]) for three in zip(lines, lines[1:], lines[2:], strict=False)
    ):
        return True  # there, a paragraph of three lines is always timing, name and words
    openings = [block[1] for block in _blocks(lines) if len(block) > 2]
    is_repeated = 2 * len(set(openings)) <= len(openings)
    return bool(openings) and (
        is_repeated or all(len(name) < 70 and not name.split()[-1].islower() for name in openings)
    )


def _with_voices(lines: Sequence[str]) -> Iterator[str]:
    blocks = _blocks(lines)
    names = {block[1] for block in blocks if len(block) > 2}
    for timing, *rest in blocks:
        name, *words = (line.replace("<", "&lt;").replace(">", "&gt;") for line in _named(rest, names))
        spoken = [*words[:1], *(line for line in words[1:] if not is_notice(line))]
        yield from (timing, f"<v {name}>{' '.join(spoken)}", "")


def _named(lines: list[str], names: set[str]) -> list[str]:
    return lines if lines and lines[0] in names else ["", *lines]
