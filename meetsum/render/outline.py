"""What the minutes say, in order and in words. Markdown and HTML only dress it."""

import datetime
import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from meetsum.meeting import ChatMessage, Turn
from meetsum.minutes import Action, Item, Minutes, Topic
from meetsum.text import clock

FRAME_PREFIX = "minutes-frame-"


@dataclass(frozen=True)
class Line:
    text: str
    evidence: tuple[str, ...]
    cue: str  # the words of the link to the evidence
    lead: str = ""  # in bold, before the text
    tail: str = ""
    url: str = ""  # set where the text is a web address

    @property
    def fragment(self) -> str:
        return "#" + quote(self.evidence[0], safe="")


@dataclass(frozen=True)
class Picture:
    file: str
    caption: str
    jpeg: str


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[Line, ...] = ()
    remark: str = ""  # beside the title
    if_empty: str = ""
    parts: tuple["Section", ...] = ()
    picture: Picture | None = None


@dataclass(frozen=True)
class Outline:
    title: str
    facts: dict[str, str]
    notes: tuple[str, ...]
    sections: tuple[Section, ...]
    headline: Line | None
    cover: Picture | None


def outline_of(minutes: Minutes) -> Outline:
    sources: dict[str, Turn | ChatMessage] = {turn.id: turn for turn in minutes.turns}
    sources |= {message.id: message for message in minutes.chat}

    def lines(*items: Item | None) -> tuple[Line, ...]:
        return tuple(_line(item, sources, minutes.timed) for item in items if item)

    pictures: dict[int | None, Picture] = dict(enumerate(pictures_of(minutes)))
    topics = [
        Section(topic.title, lines(*topic.points), _remark(topic, minutes.timed), picture=pictures.get(topic.frame))
        for topic in minutes.topics
    ]
    sections = [
        Section("Summary", lines(*minutes.summary)),
        Section("Decisions", lines(*minutes.decisions), if_empty="No decisions were recorded." * minutes.items_sought),
        Section("Actions", lines(*minutes.actions), if_empty="No actions were recorded." * minutes.items_sought),
        Section("Open problems", lines(*minutes.problems)),
        Section("Topics", parts=tuple(topics)),
        Section("Next meeting", lines(minutes.next_meeting)),
        Section("Links", tuple(replace(line, url=_web_address(line.text)) for line in lines(*minutes.links))),
    ]
    names = [person.name + (" (name inferred)" if person.inferred else "") for person in minutes.participants]
    facts = {
        "Date": _day(minutes.date) if minutes.date else "",
        "Length": _length(minutes.duration) if minutes.timed else "",
        "Attendees": ("; " if any("," in name for name in names) else ", ").join(names),
        "Drawn from": ", ".join(("speech", *minutes.signals)) if minutes.signals else "",
    }
    return Outline(
        minutes.title,
        {name: value for name, value in facts.items() if value},
        minutes.notes,
        tuple(section for section in sections if section.lines or section.parts or section.if_empty),
        next(iter(lines(minutes.headline)), None),
        pictures.get(minutes.cover),
    )


def pictures_of(minutes: Minutes) -> list[Picture]:
    return [
        Picture(f"{FRAME_PREFIX}{number}.jpg", frame.caption or f"The picture at {clock(frame.time)}", frame.jpeg)
        for number, frame in enumerate(minutes.frames, 1)
    ]


def _line(item: Item, sources: dict[str, Turn | ChatMessage], timed: bool) -> Line:
    evidence = tuple(name for name in item.evidence if name in sources)
    first = sources[evidence[0]] if evidence else None
    text, lead, tail = item.text.strip(), "", ""
    if item.quoted:
        text = f"“{text}”" + (f" — {first.speaker}" if first and first.speaker else "")
    if isinstance(item, Action):
        lead = (item.owner or "No owner named") + " (inferred from a look)" * item.owner_inferred
        if tail := _due(item):
            text += "" if text.endswith((".", "?", "!", "”")) else "."
    return Line(text, evidence, clock(first.start) if first and timed else "source", lead, tail)


def _due(action: Action) -> str:
    if action.due and action.due_date:
        return f"Due: {action.due} ({action.due_date.day} {action.due_date:%B %Y})."
    due = _day(action.due_date) if action.due_date else action.due
    return f"Due: {due}." if due else ""


def _remark(topic: Topic, timed: bool) -> str:
    return ", ".join([f"{clock(topic.start)}–{clock(topic.end)}"] * timed + ["contested"] * topic.contested)


def _day(date: datetime.date) -> str:
    return f"{date:%A} {date.day} {date:%B %Y}"


def _length(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 60:
        return f"{int(seconds)} s"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _web_address(text: str) -> str:
    return quote(text, safe="%/:?#@!$&'()*+,;=[]") if re.fullmatch(r"(?i)https?://\S+", text) else ""
