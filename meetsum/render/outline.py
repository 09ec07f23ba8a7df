"""What the minutes say, in order and in words. Each format only dresses it."""

import datetime
import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from meetsum.meeting import ChatMessage, Turn
from meetsum.minutes import Action, Decision, Item, Minutes, Topic
from meetsum.text import clock

FRAME_PREFIX = "minutes-frame-"

_REFUSAL = re.compile(r"(?i)^(?:(?!\b(?:that|which|who|if|when|so|and|but|to)\b)[^,;])*\b(?:will not|won['’]t)\b")
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|nobody|nothing|cannot)\b|n['’]t\b")


@dataclass(frozen=True)
class Line:
    text: str
    evidence: tuple[str, ...]
    cue: str  # the words of the link to the evidence
    lead: str = ""  # in bold, before the text
    tail: str = ""
    url: str = ""  # set where the text is a web address
    due: str = ""  # what `tail` says, for a column of its own

    @property
    def time(self) -> str:
        return self.cue if self.cue[0].isdigit() else ""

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
    is_table: bool = False  # on paper, where `lead` and `due` get columns


@dataclass(frozen=True)
class Outline:
    title: str
    facts: dict[str, str]
    notes: tuple[str, ...]
    sections: tuple[Section, ...]
    headline: Line | None
    cover: Picture | None


def outline_of(minutes: Minutes, has_status_labels: bool = False) -> Outline:
    """Unless the format labels each decision with its status, the decision's text says it."""
    sources = sources_of(minutes)

    def lines(*items: Item | None) -> tuple[Line, ...]:
        worded = [(item, line_of(item, sources, minutes.timed)) for item in items if item]
        return tuple(
            line if has_status_labels else replace(line, text=with_status(line.text, item)) for item, line in worded
        )

    pictures: dict[int | None, Picture] = dict(enumerate(pictures_of(minutes)))
    topics = [
        Section(topic.title, lines(*topic.points), _remark(topic, minutes.timed), picture=pictures.get(topic.frame))
        for topic in minutes.topics
    ]
    sections = [
        Section("Summary", lines(*minutes.summary)),
        Section("Decisions", lines(*minutes.decisions), if_empty="No decisions were recorded." * minutes.items_sought),
        Section(
            "Actions",
            lines(*minutes.actions),
            if_empty="No actions were recorded." * minutes.items_sought,
            is_table=True,
        ),
        Section("Open problems", lines(*minutes.problems)),
        Section("Topics", parts=tuple(topics)),
        Section("Next meeting", lines(minutes.next_meeting)),
        Section("Links", tuple(replace(line, url=_web_address(line.text)) for line in lines(*minutes.links))),
    ]
    names = [person.name + (" (name inferred)" if person.inferred else "") for person in minutes.participants]
    facts = {
        "Date": _day(minutes.date) if minutes.date else "",
        "Length": length_in_words(minutes.duration) if minutes.timed else "",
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


def sources_of(minutes: Minutes) -> dict[str, Turn | ChatMessage]:
    """Return what each id of evidence stands for."""
    entries: list[Turn | ChatMessage] = [*minutes.turns, *minutes.chat]
    return {entry.id: entry for entry in entries}


def line_of(item: Item, sources: dict[str, Turn | ChatMessage], timed: bool) -> Line:
    evidence = tuple(name for name in item.evidence if name in sources)
    first = sources[evidence[0]] if evidence else None
    text, lead, due = item.text.strip(), "", ""
    if item.quoted:
        speaker = first.speaker if first else None
        is_owner = isinstance(item, Action) and item.owner == speaker  # whose name leads the line
        text = f"“{text}”" + (f" — {speaker}" if speaker and not is_owner else "")
    if isinstance(item, Action):
        lead = (item.owner or "No owner named") + " (inferred from a look)" * item.owner_inferred
        if due := _due(item):
            text += "" if text.endswith((".", "?", "!", "”")) else "."
    tail = due and f"Due: {due}."
    return Line(text, evidence, clock(first.start) if first and timed else "source", lead, tail, due=due)


def with_status(text: str, item: Item) -> str:
    """Make sure that a proposal that was not agreed cannot be read as one that was."""
    if not isinstance(item, Decision) or not item.is_misread_in(text):
        return text
    if item.status == "rejected" and not item.quoted and _REFUSAL.search(text):
        return text
    if item.status == "rejected" and _NEGATION.search(text):  # "Rejected: no stand" would say the opposite
        return f"{text} (The proposal was rejected.)"
    return f"{item.status.capitalize()}: {text}"


def _due(action: Action) -> str:
    if action.due and action.due_date:
        return f"{action.due} ({date_in_words(action.due_date)})"
    return _day(action.due_date) if action.due_date else action.due or ""


def _remark(topic: Topic, timed: bool) -> str:
    return ", ".join([f"{clock(topic.start)}–{clock(topic.end)}"] * timed + ["contested"] * topic.contested)


def _day(date: datetime.date) -> str:
    return f"{date:%A} {date_in_words(date)}"


def date_in_words(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def length_in_words(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 60:
        return f"{int(seconds)} s"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _web_address(text: str) -> str:
    return quote(text, safe="%/:?#@!$&'()*+,;=[]") if re.fullmatch(r"(?i)https?://\S+", text) else ""
