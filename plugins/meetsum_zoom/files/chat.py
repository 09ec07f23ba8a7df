"""A chat's public messages. Nothing of the others leaves this module, not even their number."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from meetsum.plugin import ChatMessage, Part, date_in_name, text_lines
from meetsum_zoom.files.clock import nearest, past_midnight, seconds_of
from meetsum_zoom.files.headers import (
    hints_at_private,
    holds_header,
    is_cloud_header,
    split_headers,
    stamp_of,
    words_after_header,
)
from meetsum_zoom.files.names import started_at
from meetsum_zoom.files.quotes import Quotable, has_emoji, own_words

LOOK_AHEAD = 20  # headers
JITTER_S = 5  # messages sent at nearly the same time may be saved out of order

_ALONE = "This is a Zoom chat, and holds no speech. Give the folder that also has the transcript or the recording."
_NOTICE = re.compile(r"(?i)this message (?:has been|was) deleted\.?$|messages addressed to .{1,60} will also appear")
_NOTE_TAKER = re.compile(r"(?i)note-?taker|otter(?:\.ai|pilot)|fireflies\.ai|read\.ai|^zoom ai companion$")
_WHO_REACTED = re.compile(r"[^:]{1,500}:([^\w\s]{1,12})")


@dataclass
class _Entry:
    sender: str | None  # None unless it is surely public
    time: float | None  # None for what stands above the first header
    lines: list[str]
    is_indented: bool = False  # its words stand below its header

    @property
    def has_indented_words(self) -> bool:
        return self.is_indented and any(line[:1].isspace() for line in self.lines[1:2])

    @property
    def text(self) -> str:
        lines = text_lines("\n".join(self.lines).strip())
        while self.is_indented and lines[1:] and (who := _WHO_REACTED.fullmatch(lines[-1])) and has_emoji(who[1]):
            lines.pop()
        return "\n".join(lines).strip()


def read_chat(text: str, path: Path) -> Part:
    lines = re.split(r"\r*\n|\r", text)  # not at U+2028, which lies inside a message
    stamps = {place: stamp for place, line in enumerate(lines) if (stamp := stamp_of(line))}
    first = next(iter(stamps.values()), None)
    is_cloud = first is not None and is_cloud_header(first["rest"])
    entries = _entries(lines, stamps, is_cloud)
    shown = [entry for entry in entries if entry.sender]
    times = [entry.time or 0.0 for entry in shown]
    messages = tuple(
        ChatMessage("", entry.sender, time, words)
        for entry, words, time in zip(
            shown,
            _public_words(entries, is_cloud),
            times if is_cloud else past_midnight(times, started_at(path)),
            strict=True,
        )
        if words and not (_NOTICE.match(words) or _NOTE_TAKER.search(entry.sender or ""))
    )
    return Part(
        chat=messages,
        date=date_in_name(Path(first["date"].replace("/", "-"))) if first and first["date"] else None,
        is_time_of_day=not is_cloud,
        alone=_ALONE,
        notes=(f"No public message could be read in {path.name}.",) if text.strip() and not shown else (),
    )


def _public_words(entries: list[_Entry], is_cloud: bool) -> Iterator[str]:
    public, private = Quotable(), Quotable()  # so far: nobody can quote a later message
    may_be_pasted = False
    for entry in entries:
        text = entry.text
        if entry.sender:
            first, _, rest = (words := own_words(text, public, private)).partition("\n")
            # If this header was pasted into a private message, the lines below it are private.
            is_unsure = may_be_pasted and not entry.has_indented_words and any(map(str.strip, entry.lines[1:]))
            yield f"{first} […]" if is_unsure and rest else words
        elif entry.time is not None and not entry.has_indented_words and not is_cloud:
            may_be_pasted = True  # nothing marks where such a message ends
        (public if entry.sender else private).add(text)


def _entries(lines: list[str], stamps: dict[int, re.Match[str]], is_cloud: bool) -> list[_Entry]:
    entries = [_Entry(None, None, [])]
    margin = _indent(lines[min(stamps, default=0)])  # of the headers
    times = deque(map(seconds_of, stamps.values()))
    headers = iter(split_headers([stamp["rest"] for stamp in stamps.values()], is_cloud))
    for place, line in enumerate(lines):
        entry, is_inside = entries[-1], _indent(line) > margin
        if place in stamps:
            rest, time = stamps[place]["rest"], times.popleft()
            sender, words = next(headers)
            if entry.sender and entry.is_indented and is_inside:
                goes_on = bool(sender) or not holds_header(line)
            elif entry.sender:
                is_text = not re.search("[:：]", rest) and not hints_at_private(line)
                goes_on = (is_inside and bool(sender)) or ((is_inside or is_cloud) and is_text)
            else:
                goes_on = is_inside or _is_pasted(entry, time, words, islice(times, LOOK_AHEAD))
            if not goes_on:
                entries.append(_Entry(sender, time, [words], is_indented=not is_cloud and not words.strip()))
                continue
        elif entry.sender and line.strip() and _ends_public(entry, line, is_inside, is_cloud):
            entries.append(_Entry(None, entry.time, [words_after_header(line)], entry.is_indented))
            continue
        entry.lines.append(line)
    return entries


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_pasted(private: _Entry, time: float, words: str, next_times: Iterable[float]) -> bool:
    """Other chat that was pasted into a private message looks public, but is out of order or in another layout."""
    if private.time is None:
        return False
    if private.has_indented_words:
        return bool(words.strip())
    time = nearest(time, private.time)
    later_times = (nearest(later, private.time) for later in next_times)
    return time < private.time or any(private.time <= later < time - JITTER_S for later in later_times)


def _ends_public(entry: _Entry, line: str, is_inside: bool, is_cloud: bool) -> bool:
    """Say whether a line without a stamp may be a damaged header."""
    if entry.is_indented and is_inside:
        return holds_header(line)
    if hints_at_private(line):
        return True
    if entry.is_indented:
        return entry.has_indented_words or line.rstrip().endswith(":")
    return not is_cloud and bool(re.search(r"\d:\S{1,3}:\S|\)\s:\s|\t.*\s:\s", line[:500]))
