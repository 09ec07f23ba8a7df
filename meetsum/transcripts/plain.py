"""Plain "Name: words" text, with or without times."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from meetsum.errors import InputError
from meetsum.meeting import DAY_S
from meetsum.transcripts.cues import Cue, Parsed, ends_sentence, paced, speaking_time_s
from meetsum.transcripts.labels import looks_like_name, split_speakers

MAX_HEADING = 120
LATEST_FIRST_WORD_S = 3600  # a first time later than this is a time of day

_TIME = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,6})?(?: ?[AaPp][Mm]\b)?"
_STAMP = rf"[\[(]?(?:\d{{4}}-\d\d-\d\d[ T])?(?P<time>{_TIME})(?: ?(?:-->|[-–]) ?{_TIME})?[\])]?"
_TIME_FIRST = re.compile(rf"{_STAMP}(?:$|:? (?:[-–|] )?|(?<=[\])]))(?P<rest>.*)")
_NAME_FIRST = re.compile(
    rf"\[?(?P<name>[^:\[\]]{{1,70}}?)\]?(?P<colon>:(?= [\[(]))?,? (?:[-–|] )?{_STAMP}"
    r"(?P<rest>(?(colon).*|(?: ?:(?!\d).*)?))"
)
_BOLD_LABEL = re.compile(r"(\*\*|__)(.{1,90}?)\1")
_RULE = re.compile(r"[-=_*#~ ]*")


@dataclass
class _Paragraph:
    time: str | None
    speaker: str | None
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.lines))


def parse_plain(lines: Sequence[str]) -> Parsed:
    lines = [_BOLD_LABEL.sub(r"\2", line, count=1) for line in lines if not _RULE.fullmatch(line)]
    if not lines:
        return Parsed([])
    preamble, paragraphs = _paragraphs(lines)
    left_out = sum(len(line.split()) for line in preamble)
    # Settings and source code have labelled lines too, but no names or times.
    has_people = any(paragraph.time or looks_like_name(paragraph.speaker or "") for paragraph in paragraphs)
    is_dialogue = has_people or 2 * len(paragraphs) > len(lines)
    if not is_dialogue or left_out > max(200, sum(len(paragraph.text.split()) for paragraph in paragraphs)):
        raise InputError('This text is not a transcript. Give a recording, VTT, SRT, or lines like "Name: words".')
    heading = re.sub(r"(?i)^#+ |^(?:title|subject|meeting|topic) ?: ", "", preamble[0]) if preamble else ""
    is_field = re.match(r"(?i)(?:date|time|attendees|participants|present)\b ?:", heading)
    return Parsed(
        _timed(paragraphs),
        heading=heading if len(heading) <= MAX_HEADING and not is_field else None,
        timed=2 * sum(paragraph.time is not None for paragraph in paragraphs) > len(paragraphs),
        notes=(f"The {left_out} words above the transcript's first speaker were left out.",) if left_out > 60 else (),
    )


def _paragraphs(lines: Sequence[str]) -> tuple[list[str], list[_Paragraph]]:
    """Return the lines above the first speaker, and what each speaker then says."""
    stamped = [_take_time(line) for line in lines]
    named = split_speakers([rest for _, rest in stamped])
    if _opens_with_title(lines[0], named):
        stamped[0] = named[0] = (None, lines[0])
    has_speakers = any(speaker for speaker, _ in named)
    # Where few lines have a time, one that opens with "10:30" is a wrapped line of speech.
    times_abound = 4 * sum(time is not None for time, _ in stamped) >= len(lines)
    preamble: list[str] = []
    paragraphs: list[_Paragraph] = []
    for line, (time, _), (speaker, words) in zip(lines, stamped, named, strict=True):
        if time and words and not speaker and line[0].isdigit() and not times_abound:
            time, words = None, line
        if speaker and not time and paragraphs and not paragraphs[-1].text:
            time = paragraphs.pop().time  # it stood on a line of its own
        if speaker or (time and (paragraphs or not words or not has_speakers)):
            paragraphs.append(_Paragraph(time, speaker or (paragraphs[-1].speaker if paragraphs else None)))
        if paragraphs:
            paragraphs[-1].lines.append(words)
        else:
            preamble.append(line)
    return preamble, [paragraph for paragraph in paragraphs if paragraph.text]


def _take_time(line: str) -> tuple[str | None, str]:
    if match := _TIME_FIRST.fullmatch(line):
        return match["time"], match["rest"]
    if (match := _NAME_FIRST.fullmatch(line)) and (looks_like_name(match["name"]) or line[0] == "[" or match["rest"]):
        return match["time"], f"{match['name']}: {match['rest'].lstrip(' :')}".strip()
    return None, line


def _opens_with_title(line: str, named: Sequence[tuple[str | None, str]]) -> bool:
    """Spot "Project Apollo: Kick-off": a label used once, on a short line unlike the sentences below it."""
    (label, words), rest = named[0], named[1:]
    if line.startswith("# "):
        return True
    if not label or not words or len(words.split()) > 8 or ends_sentence(line) or line[0] in "[(0123456789":
        return False
    sentences = sum(ends_sentence(text) for _, text in rest)
    return all(speaker != label for speaker, _ in rest) and 2 * sentences > sum(bool(name) for name, _ in rest) > 1


def _timed(paragraphs: Sequence[_Paragraph]) -> list[Cue]:
    """Start each paragraph at its time, and estimate the rest from how long the words take to say."""
    lengths = [speaking_time_s(paragraph.text) for paragraph in paragraphs]
    places = [place for place, paragraph in enumerate(paragraphs) if paragraph.time]
    speech_s = sum(lengths[places[0] : places[-1]]) if places else 0.0
    anchors = {0: 0.0} | dict(zip(places, _elapsed([paragraphs[i].time or "" for i in places], speech_s), strict=True))
    runs = [0, *(place for before, place in pairwise(anchors) if anchors[place] != anchors[before])]
    cues = []
    for first, following in pairwise([*runs, len(paragraphs)]):
        spoken = [(paragraph.speaker, paragraph.text) for paragraph in paragraphs[first:following]]
        cues += paced(spoken, anchors[first], anchors.get(following, anchors[first]) - anchors[first])
    return cues


def _elapsed(times: Sequence[str], speech_s: float) -> list[float]:
    """Turn the times as written into seconds from the start."""
    if not times:
        return []
    seconds = [_seconds(time, short_unit_s=1) for time in times]
    # "10:02" is hours and minutes if the words could not be said in the time otherwise.
    if speech_s > 20 and speech_s > 6 * (max(seconds) - min(seconds)) and seconds[0] >= 60:
        seconds = [_seconds(time, short_unit_s=60) for time in times]
    if seconds[0] < LATEST_FIRST_WORD_S:
        return seconds
    since_first = [(time - seconds[0] + DAY_S / 24) % DAY_S - DAY_S / 24 for time in seconds]  # past midnight too
    return [max(0.0, time) for time in since_first]


def _seconds(time: str, short_unit_s: int) -> float:
    half = time[-2:].lower()
    parts = [float(part) for part in time.rstrip("AaPpMm ").replace(",", ".").split(":")]
    if half in ("am", "pm"):
        parts[0], short_unit_s = parts[0] % 12 + 12 * (half == "pm"), 60
    total = sum(part * 60**power for power, part in enumerate(reversed(parts)))
    return total * (short_unit_s if len(parts) == 2 else 1)
