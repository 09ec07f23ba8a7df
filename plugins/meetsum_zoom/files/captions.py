"""Words: the cloud's transcript and captions, and the captions that a participant saved."""

import re
from itertools import accumulate, pairwise
from pathlib import Path

from meetsum.plugin import Cue, Part, join_sentences, parse_captions, speaking_time_s, text_lines, turns_of
from meetsum_zoom.files.clock import STAMP, past_midnight, seconds_of
from meetsum_zoom.files.names import is_local, started_at

# The transcript is made afterwards, from the whole recording, so it has fewer misheard words than live captions.
TRANSCRIPT_RANK, NAMED_CAPTIONS_RANK, CAPTIONS_RANK = 3, 2, 1
EARLIEST_TIME_OF_DAY_S = 3600  # in a file that nothing else marks as Zoom's, an earlier first time is time elapsed

_NAMED = re.compile(rf"\[(?P<name>.{{0,200}})\] ?{STAMP}(?P<words>)", re.IGNORECASE)
_NAMELESS = re.compile(rf"{STAMP}(?: (?P<words>.*))?", re.IGNORECASE)
_LABEL = re.compile(r"([^:]{1,70}): (.*)")
_EMPTY = "The transcript is empty: nobody speaks in it. Download or save it again, or use the recording."


def read_vtt(lines: list[str], path: Path) -> Part:
    parsed = parse_captions(lines)
    if not parsed.cues:
        return Part(alone=_EMPTY)
    rank = _captions_rank(parsed.cues) if re.search(r"(?i)\.cc\b", path.name) else TRANSCRIPT_RANK
    return Part(turns=turns_of(parsed.cues), rank=rank, notes=parsed.notes)


def read_saved_captions(text: str, path: Path) -> Part | None:
    is_named = bool(re.search(r"(?i)closed.caption", path.name))
    opening = [line for line in text_lines(text[:8192]) if line]
    if not opening:
        return Part(alone=_EMPTY) if is_named else None
    layout = _NAMED if any(map(_NAMED.fullmatch, opening[:5])) else _NAMELESS
    stamps = [stamp for line in opening if (stamp := layout.fullmatch(line))]
    if not stamps or "-->" in stamps[0][0]:
        return None
    is_labelled = 2 * sum(bool(_LABEL.match(stamp["words"] or "")) for stamp in stamps) > len(stamps)
    if not is_named:
        is_time_of_day = is_local(path) or seconds_of(stamps[0]) >= EARLIEST_TIME_OF_DAY_S
        words = [stamp["words"] for stamp in stamps if stamp["words"]]
        is_bare = len(words) >= 0.8 * len(opening) and 2 * sum(":" in said or "：" in said for said in words) < len(
            words
        )
        if not is_time_of_day or not (layout is _NAMED or is_bare):
            return None
    cues = _cues(text_lines(text), layout, is_labelled, started_at(path))
    if not cues:
        return Part(alone=_EMPTY)
    return Part(turns=turns_of(join_sentences(cues)), rank=_captions_rank(cues), is_time_of_day=True)


def _cues(lines: list[str], layout: re.Pattern[str], is_labelled: bool, began: float | None) -> list[Cue]:
    stamps = {place: stamp for place, line in enumerate(lines) if (stamp := layout.fullmatch(line))}
    # The clock sometimes steps back; the words are still in order.
    starts = list(accumulate(past_midnight(map(seconds_of, stamps.values()), began), max))
    cues = []
    for (place, following), (start, next_start) in zip(
        pairwise([*stamps, len(lines)]), pairwise([*starts, float("inf")]), strict=True
    ):
        name = stamps[place].groupdict().get("name") or ""
        words = " ".join(filter(None, [stamps[place]["words"], *lines[place + 1 : following]]))
        if is_labelled and (label := _LABEL.match(words)):
            name, words = label.groups()
        if words:
            length_s = min(1.5 * speaking_time_s(words), max(1.0, next_start - start))
            cues.append(Cue(start, start + length_s, name.strip() or None, words))
    return cues


def _captions_rank(cues: list[Cue]) -> int:
    return NAMED_CAPTIONS_RANK if 2 * sum(bool(cue.speaker) for cue in cues) > len(cues) else CAPTIONS_RANK
