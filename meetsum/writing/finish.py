"""The quick part of writing: put names, dates and ids into a draft."""

import re
from dataclasses import fields
from typing import Any

from meetsum.meeting import Meeting, Turn
from meetsum.minutes import Action, Decision, Item, Minutes, Topic
from meetsum.writing.dates import due_date
from meetsum.writing.lines import Draft, Line, mentioned, with_names
from meetsum.writing.wording import as_sentence, with_dates_cased

_ADDRESS = re.compile(r"(https?://|\bwww\.)((?:[^\s<>\"()]|\([^\s<>\"()]*\))+)", re.IGNORECASE)
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will) you(?! all| guys| both| two)|you(?:'ll| will| can| could| should| need to)"
    r"|(?:like|want|need|ask) you to|(?:with|to|for) you[.?!]*$)",
    re.IGNORECASE,
)
_OFFER = re.compile(r"\b(?:I(?:'ll| will| can|'m going)|let me)\b", re.IGNORECASE)


def finish(draft: Draft, meeting: Meeting) -> Minutes:
    turns = meeting.turns

    def cased(text: str) -> str:
        return with_dates_cased(text) if meeting.in_english else text

    def common(line: Line) -> dict[str, Any]:
        text = with_names(cased(line.text), lambda index: turns[index].speaker or "someone")
        return {"text": as_sentence(text), "evidence": tuple(turns[i].id for i in line.evidence), "quoted": line.quoted}

    def action(line: Line) -> Action:
        date = due_date(line.due, meeting.date) if line.due and meeting.date else None
        owner = _owner(line.owner, meeting)
        looked_at = _asked_by_a_look(turns[line.anchor], owner)
        inferred, due = bool(looked_at), line.due and cased(line.due)
        return Action(**common(line), owner=looked_at or owner, due=due, due_date=date, owner_inferred=inferred)

    def items(task: str) -> list[Line]:
        return [line for line in draft.items if line.task == task]

    heard: dict[str, Any] = {field.name: getattr(meeting, field.name) for field in fields(Meeting)}
    heard["notes"] += draft.notes
    return Minutes(
        **heard,
        summary=tuple(Item(**common(line)) for line in draft.summary),
        decisions=tuple(Decision(**common(line), status=line.status or "agreed") for line in items("decision")),
        actions=tuple(map(action, items("action"))),
        problems=tuple(Item(**common(line)) for line in items("problem")),
        topics=tuple(
            Topic(
                title=topic.title,
                start=turns[topic.first].start,
                end=max(turn.end for turn in turns[topic.first : topic.last + 1]),
                points=tuple(Item(**common(line)) for line in topic.points),
                contested=topic.contested,
            )
            for topic in draft.topics
        ),
        next_meeting=next((Item(**common(line)) for line in reversed(items("next"))), None),
        links=_links(meeting),
        items_sought=draft.items_sought,
    )


def _owner(owner: str | None, meeting: Meeting) -> str | None:
    """Name whoever spoke, or complete a first name that only one participant has."""
    if not owner:
        return None
    if speakers := mentioned(owner):
        named = all(meeting.turns[index].speaker for index in speakers)
        return with_names(owner, lambda index: meeting.turns[index].speaker or "") if named else None
    spoken = set(owner.casefold().split())
    names = [
        person.name for person in meeting.participants if spoken <= set(re.split(r"[\s,]+", person.name.casefold()))
    ]
    return names[0] if len(names) == 1 else owner[0].upper() + owner[1:]


def _asked_by_a_look(turn: Turn, owner: str | None) -> str | None:
    """Settle "can you take that?", where the words name nobody and nobody answers."""
    is_open = owner is None or (owner == turn.speaker and not _OFFER.search(turn.text))
    return turn.addressee if is_open and _REQUEST.search(turn.text) else None


def _links(meeting: Meeting) -> tuple[Item, ...]:
    links: dict[str, Item] = {}
    for message in meeting.chat:
        for scheme, rest in _ADDRESS.findall(message.text):
            address = "https://" * scheme.endswith(".") + scheme + rest.rstrip(".,;:!?'*")
            links.setdefault(address, Item(text=address, evidence=(message.id,)))
    return tuple(links.values())
