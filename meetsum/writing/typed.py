"""Items from the chat. It is read apart from the speech, since its threads run beside the talk, on another clock."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from meetsum.engines.meaning import Meaning
from meetsum.meeting import Meeting, Turn
from meetsum.minutes import Decision, Item, Minutes
from meetsum.progress import ignore
from meetsum.writing.items import find_items
from meetsum.writing.lines import Draft
from meetsum.writing.requests import Writer
from meetsum.writing.spot import talk_of
from meetsum.writing.subjects import lacks_subject
from meetsum.writing.talk import Talk
from meetsum.writing.wording import content
from meetsum.writing.write import MIN_WORTH

Kind = TypeVar("Kind", bound=Item)

SURE = 1.5  # times the worth that a spoken item needs: chat is full of asides
MIN_STEMS = 2
REPEATED = 0.6
_ADDRESS = re.compile(r"(?:https?://|\bwww\.)\S+")


def chat_as_meeting(meeting: Meeting) -> Meeting:
    """Return the messages that say something, as turns."""
    texts = ((message, " ".join(_ADDRESS.sub("", message.text).split())) for message in meeting.chat)
    turns = tuple(Turn(one.start, one.start, one.id, one.speaker, text, salience=0.5) for one, text in texts if text)
    return replace(meeting, turns=turns if any(len(content(turn.text)) > MIN_STEMS for turn in turns) else ())


def typed_items(talk: Talk, writer: Writer, meaning: Meaning) -> Draft:
    lines = find_items(talk, writer, meaning, ignore).standing
    sure = (line for line in lines if not line.quoted and line.score >= SURE * MIN_WORTH[line.task])
    return Draft(tuple(line for line in sure if not lacks_subject(line)), (), ())


def with_typed(minutes: Minutes, typed: Minutes) -> Minutes:
    return replace(
        minutes,
        decisions=_joined(minutes.decisions, _by_leaders(minutes, typed) if typed.decisions else ()),
        actions=_joined(minutes.actions, typed.actions),
        problems=_joined(minutes.problems, typed.problems),
        next_meeting=minutes.next_meeting or typed.next_meeting,
    )


def _by_leaders(minutes: Minutes, typed: Minutes) -> list[Decision]:
    """A decision that is typed beside the talk is an opinion, unless it is from someone who leads that talk."""
    talk = talk_of(minutes, None)
    leaders = {speaker for speaker, share in zip(talk.speakers, talk.authority, strict=True) if share == 1}
    led = {message.id for message in typed.turns if message.speaker in leaders or not leaders}
    return [decision for decision in typed.decisions if decision.evidence[0] in led]


def _joined(spoken: Sequence[Kind], typed: Sequence[Kind]) -> tuple[Kind, ...]:
    said = [content(item.text) for item in spoken]
    new = (
        item
        for item in typed
        if all(len(content(item.text) & one) < REPEATED * len(content(item.text)) for one in said)
    )
    return (*spoken, *new)
