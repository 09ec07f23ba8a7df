"""Cut a meeting into the passages that are searched."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from meetsum.meeting import Meeting
from meetsum.minutes import Action, Decision, Item, Minutes
from meetsum.search.records import Kind, Line, Passage
from meetsum.search.terms import words

PASSAGE_WORDS = 160  # about a minute of talk
LINE_CHARACTERS = 360
MAX_GAP_S = 90.0
MAX_EVIDENCE = 3

_SENTENCE_END = re.compile(r"(?<=[.?!] )|(?<=[。？！])")


def passages_of(meeting: Meeting) -> list[Passage]:
    turns = [Line(turn.id, turn.speaker, turn.start, turn.text) for turn in meeting.turns]
    chat = [Line(message.id, message.speaker, message.start, message.text) for message in meeting.chat]
    found = [*_grouped("transcript", turns), *_grouped("chat", chat)]
    starts = [turn.start for turn in turns]
    for slide in meeting.slides:
        shown = slide.shown[0].start if slide.shown else slide.time
        during = turns[max(0, bisect_right(starts, shown) - 1)].id if turns else None
        text = " · ".join(filter(None, dict.fromkeys((slide.title, *slide.lines))))
        found += _grouped("slide", [Line(during, None, shown, text)])
    if isinstance(meeting, Minutes):
        found += _items(meeting, {line.id: line for line in (*turns, *chat)})
    return found


def _grouped(kind: Kind, lines: Iterable[Line]) -> Iterator[Passage]:
    group: list[Line] = []
    total = 0
    for line in (replace(whole, text=text) for whole in lines for text in _pieces(whole.text)):
        size = len(words(line.text))
        if group and (total + size > PASSAGE_WORDS or line.start - group[-1].start > MAX_GAP_S):
            yield Passage(kind, tuple(group))
            group, total = [], 0
        group.append(line)
        total += max(1, size)
    if group:
        yield Passage(kind, tuple(group))


def _pieces(text: str) -> list[str]:
    """Split a long turn, at the ends of sentences where it has them."""
    pieces = [""]
    for sentence in _SENTENCE_END.split(" ".join(text.split())):
        if len(pieces[-1]) + len(sentence) <= LINE_CHARACTERS:
            pieces[-1] += sentence
        else:
            pieces += textwrap.wrap(sentence, LINE_CHARACTERS, drop_whitespace=False)
    return [piece.strip() for piece in pieces if piece.strip()]


def _items(minutes: Minutes, said: dict[str | None, Line]) -> Iterator[Passage]:
    sections: dict[Kind, Iterable[Item | None]] = {
        "decision": minutes.decisions,
        "action": minutes.actions,
        "problem": minutes.problems,
        "next meeting": [minutes.next_meeting],
        "summary": [minutes.headline, *minutes.summary],
        "point": [point for topic in minutes.topics for point in topic.points],
    }
    for kind, items in sections.items():
        for item in filter(None, items):
            evidence = tuple(said[name] for name in item.evidence if name in said)[:MAX_EVIDENCE]
            if item.text.strip():
                yield Passage(kind, evidence, _worded(item), item.owner if isinstance(item, Action) else None)


def _worded(item: Item) -> str:
    text = f"“{item.text}”" if item.quoted else item.text
    if isinstance(item, Action):
        due = ", ".join(str(part) for part in (item.due, item.due_date) if part)
        return (f"{item.owner}: " if item.owner else "") + text + (f" (due: {due})" if due else "")
    if isinstance(item, Decision) and item.status != "agreed" and (item.is_misread_in(text) or item.status not in text):
        return f"{text} ({item.status})"  # by this word, a search finds what was "turned down" too
    return text
