"""WebVTT and SRT, which differ too little to need two parsers. Real files bend both standards."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from meetsum.errors import InputError
from meetsum.meeting import Span
from meetsum.transcripts.clock import seconds
from meetsum.transcripts.cues import MAX_PAUSE_S, Cue, Parsed, ends_sentence, join_sentences
from meetsum.transcripts.labels import NEARLY_ALL, split_speakers

_TIME = r"-?(?:\d{1,3}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,9})?"
_TIMING = re.compile(rf"({_TIME}) ?(?:-{{1,2}}>|[–—]>|→) ?({_TIME})(?: .*)?")
_BROKEN_TIMING = re.compile(r"\d+:\S{0,20} ?-->.*")
_CUT_TIMING = re.compile(r"\d\d?:[\d:.,> -]*")
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{8,}(?:/[\d-]*)?")
_PIECE = re.compile(r"([\da-f-]{36}/\d+)-\d+", re.IGNORECASE)  # Teams numbers the pieces of an utterance
_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?: |$)")
_VOICE = re.compile(r"<v(?:\.[^ <>]{1,80})?(?: ([^<>]{0,200}))?>")
_WORD_TIME = re.compile(r"<\d[\d:.]{4,12}>")
_MARKUP = re.compile(
    rf"</?(?:[vcibu]|ruby|rt|lang|font|br)(?:[. /][^<>]{{0,200}})?>|{_WORD_TIME.pattern}|\{{\\an?\d\}}|</v?$",
    re.IGNORECASE,
)

Line = tuple[str | None, str]  # speaker, words


def is_captions(lines: Sequence[str]) -> bool:
    first = next(filter(None, lines), "")
    return first.upper().startswith("WEBVTT") or any(map(_TIMING.fullmatch, lines))


def parse_captions(lines: Sequence[str], names_every_cue: bool = False) -> Parsed:
    """`names_every_cue` says that the format never leaves a name out just because the speaker is the same."""
    lines = list(lines)
    while lines and not lines[-1]:
        lines.pop()
    cut_short = len(lines) > 1 and bool(_CUT_TIMING.fullmatch(lines[-1])) and not _TIMING.fullmatch(lines[-2])
    if cut_short:
        lines.pop()
    spans, utterances, bodies = _blocks(lines)
    if any(map(_WORD_TIME.search, lines)):
        # Automatic captions roll: each cue shows the line before it again.
        bodies = [body[1:] if body[:1] == before[-1:] else body for before, body in pairwise([[], *bodies])]
    cues = [cue for block in zip(spans, utterances, _named(bodies), strict=True) for cue in _share_time(*block)]
    if not any("<v >" in line or "<v>" in line for line in lines):  # an empty voice is somebody unknown
        cues = _carry_speakers(cues, names_every_cue)
    notes = ("The transcript file is cut short, so the end of the meeting may be missing.",) if cut_short else ()
    return Parsed(join_sentences(cues), notes=notes)


def _blocks(lines: Sequence[str]) -> tuple[list[Span], list[str | None], list[list[Line]]]:
    timings = {}
    for place, line in enumerate(lines):
        if match := _TIMING.fullmatch(line):
            timings[place] = match.groups()
        elif _BROKEN_TIMING.fullmatch(line):
            raise InputError(f"Line {place + 1} has a time that cannot be read. Write it like 00:01:02.500.")
    unpadded = any(re.search(r":\d(?!\d)", start) for start, _ in timings.values())
    is_numbered = next(filter(None, reversed(lines[: min(timings, default=0)])), "").isdigit()
    spans, bodies = [], []
    for place, following in pairwise([*timings, len(lines)]):
        start, end = (_seconds(time, unpadded) for time in timings[place])
        spans.append(Span(start, max(start, end)))
        spoken = _spoken(lines[place + 1 : following], is_numbered, is_last=following == len(lines))
        bodies.append(list(_voices(spoken)))
    pieces = (_PIECE.fullmatch(lines[max(0, place - 1)]) for place in timings)
    return spans, [piece[1] if piece else None for piece in pieces], bodies


def _seconds(time: str, unpadded: bool) -> float:
    if time.startswith("-"):
        return 0.0
    whole, _, fraction = time.replace(",", ".").partition(".")
    # Where nothing is padded, neither are the milliseconds: 0:0:5.90 is 5.090 s.
    return seconds(whole) + float("0." + fraction.zfill(3 if unpadded else 1))


def _spoken(lines: Sequence[str], is_numbered: bool, is_last: bool) -> list[str]:
    """Of all that lies between two timings, leave out comments and the next cue's identifier."""
    lines = list(lines)
    filled_at = [place for place, line in enumerate(lines) if line]
    if filled_at and not is_last:
        last = filled_at[-1]
        opens_next = last == len(lines) - 1 and last > 0 and not lines[last - 1]
        if opens_next or (lines[last].isdigit() and (is_numbered or 0 < last == len(lines) - 1)):
            del lines[last:]
    spoken: list[str] = []
    for place, (filled, group) in enumerate(groupby(lines, key=bool)):
        block = list(group)
        is_words = place == 0 or (not spoken and block[0].isdigit())  # an answer such as "42"
        if filled and (is_words or not (_COMMENT.match(block[0]) or _IDENTIFIER.fullmatch(block[0]))):
            spoken += block
    return spoken


def _voices(lines: Sequence[str]) -> Iterator[Line]:
    for line in lines:
        parts = _VOICE.split(line)
        for voice, marked_up in zip([None, *parts[1::2]], parts[::2], strict=True):
            speaker, words = _unescaped(voice or ""), _unescaped(_MARKUP.sub("", marked_up.replace("<br>", " ")))
            if speaker or words:
                yield speaker or None, words


def _unescaped(text: str) -> str:
    return " ".join(re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text).split())


def _named(bodies: list[list[Line]]) -> list[list[Line]]:
    """Look for "Name:" in a file that does not use voice tags."""
    tagged = sum(any(speaker for speaker, _ in body) for body in bodies)
    if 2 * tagged > len(bodies):
        return bodies
    openings = iter(split_speakers([body[0][1] for body in bodies if body and not body[0][0]]))
    bodies = [[next(openings), *body[1:]] if body and not body[0][0] else body for body in bodies]
    known = {body[0][0] for body in bodies if body}

    def second_speaker(line: Line) -> Line:
        [named] = split_speakers([line[1]])
        return named if not line[0] and named[0] and (named[0] in known or line[1][0] in "->") else line

    return [[*body[:1], *map(second_speaker, body[1:])] for body in bodies]


def _share_time(span: Span, utterance: str | None, body: list[Line]) -> Iterator[Cue]:
    parts: list[tuple[str | None, list[str]]] = []
    for speaker, words in body:
        if not parts or speaker not in (None, parts[-1][0]):
            parts.append((speaker, []))
        parts[-1][1].append(words)
    texts = [(speaker, " ".join(filter(None, lines))) for speaker, lines in parts]
    start, letters = span.start, sum(len(text) for _, text in texts)
    for speaker, text in texts:
        if text:
            end = start + span.duration * len(text) / letters
            yield Cue(start, end, speaker, text, utterance)
            start = end


def _carry_speakers(cues: list[Cue], names_every_cue: bool) -> list[Cue]:
    """Some files name a speaker only when the speaker changes. In the others, a nameless cue is nobody's."""
    named = [cue.speaker for cue in cues if cue.speaker]
    repeats = sum(one == other for one, other in pairwise(named))
    on_change_only = not names_every_cue and len(named) < NEARLY_ALL * len(cues) and repeats <= 0.1 * len(named)
    carried: list[Cue] = []
    for cue in cues:
        if carried and cue.speaker is None and not cue.text.startswith((">>", "- ")):
            before = carried[-1]
            runs_on = not ends_sentence(before.text) and cue.text[0].islower() and cue.start - before.end <= MAX_PAUSE_S
            if on_change_only or runs_on:
                cue = replace(cue, speaker=before.speaker)
        carried.append(cue)
    return carried
