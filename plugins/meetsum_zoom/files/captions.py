"""Words: the cloud's transcript and captions, and the captions that a participant saved."""

import re
from contextlib import suppress
from itertools import accumulate, islice, pairwise
from pathlib import Path

from meetsum.plugin import (
    EMPTY_TRANSCRIPT,
    Cue,
    InputError,
    Part,
    join_sentences,
    paced,
    parse_captions,
    read_text,
    split_speakers,
    text_lines,
    turns_of,
)
from meetsum_zoom.files.clock import STAMP, past_midnight, seconds_of
from meetsum_zoom.files.headers import is_chat, is_cloud_header, stamp_of
from meetsum_zoom.files.names import is_local, started_at

# The transcript is made afterwards, from the whole recording, so it has fewer misheard words than live captions.
TRANSCRIPT_RANK, NAMED_CAPTIONS_RANK, CAPTIONS_RANK = 3, 2, 1
EARLIEST_TIME_OF_DAY_S = 3600  # in a file that nothing else marks as Zoom's, an earlier first time is time elapsed
MAX_NEIGHBOURS = 20  # files looked at for a chat

_NAMED = re.compile(rf"\[(?P<name>.{{0,200}})\] ?{STAMP}(?P<words>)", re.IGNORECASE)
_NAMELESS = re.compile(rf"{STAMP}(?: (?P<words>.*))?", re.IGNORECASE)


def read_vtt(lines: list[str], path: Path) -> Part:
    parsed = parse_captions(lines, names_every_cue=True)
    if not parsed.cues:
        return Part(alone=EMPTY_TRANSCRIPT)
    rank = _captions_rank(parsed.cues) if re.search(r"(?i)\.cc\b", path.name) else TRANSCRIPT_RANK
    return Part(turns=turns_of(parsed.cues), rank=rank, notes=parsed.notes)


def read_saved_captions(text: str, path: Path) -> Part | None:
    is_named = bool(re.search(r"(?i)closed.caption", path.name))
    opening = [line for line in text_lines(text[:8192]) if line]
    if not opening:
        return Part(alone=EMPTY_TRANSCRIPT) if is_named else None
    layout = _NAMED if any(map(_NAMED.fullmatch, opening[:5])) else _NAMELESS
    stamps = [stamp for line in opening if (stamp := layout.fullmatch(line))]
    if not stamps or "-->" in stamps[0][0]:
        return None
    if not is_named:
        words = [stamp["words"] for stamp in stamps if stamp["words"]]
        with_colons = sum(":" in said or "：" in said for said in words)
        is_bare = len(words) >= 0.8 * len(opening) and 2 * with_colons < len(words)
        if not (layout is _NAMED or is_bare):
            return None
        if not (is_local(path) or seconds_of(stamps[0]) >= EARLIEST_TIME_OF_DAY_S or _is_beside_saved_chat(path)):
            return None
    cues = _cues(text_lines(text), layout, started_at(path))
    if not cues:
        return Part(alone=EMPTY_TRANSCRIPT)
    return Part(turns=turns_of(join_sentences(cues)), rank=_captions_rank(cues), is_time_of_day=True)


def _is_beside_saved_chat(path: Path) -> bool:
    """The chat that a participant saved has times of day, and so have the captions saved with it."""
    for other in islice(path.parent.glob("*.[tT][xX][tT]"), MAX_NEIGHBOURS):
        with suppress(InputError):
            opening = read_text(other)[:8192]
            first = next(filter(None, map(stamp_of, opening.splitlines())), None)
            if first and not is_cloud_header(first["rest"]) and is_chat(opening):
                return True
    return False


def _cues(lines: list[str], layout: re.Pattern[str], began: float | None) -> list[Cue]:
    stamps = {place: stamp for place, line in enumerate(lines) if (stamp := layout.fullmatch(line))}
    # The clock sometimes steps back; the words are still in order.
    starts = list(accumulate(past_midnight(map(seconds_of, stamps.values()), began), max))
    texts = [
        " ".join(filter(None, [stamps[place]["words"], *lines[place + 1 : following]]))
        for place, following in pairwise([*stamps, len(lines)])
    ]
    if layout is _NAMED:
        spoken = [(stamp["name"].strip() or None, text) for stamp, text in zip(stamps.values(), texts, strict=True)]
    else:
        spoken = split_speakers(texts)
    return [
        cue
        for (name, words), (start, next_start) in zip(spoken, pairwise([*starts, float("inf")]), strict=True)
        if words
        for cue in paced([(name, words)], start, max(1.0, next_start - start))
    ]


def _captions_rank(cues: list[Cue]) -> int:
    return NAMED_CAPTIONS_RANK if 2 * sum(bool(cue.speaker) for cue in cues) > len(cues) else CAPTIONS_RANK
