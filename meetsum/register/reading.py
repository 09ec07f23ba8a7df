"""Reduce minutes to an entry. All work on words is done here, once a meeting, and none when the index is made."""

import re
from collections.abc import Iterable
from typing import Any

from meetsum.characters import one_line
from meetsum.minutes import Action, Item, Minutes
from meetsum.privacy.names import labels, pseudonyms
from meetsum.register.entry import ActionLine, DecisionLine, Entry, Line
from meetsum.register.titles import series_title
from meetsum.render.outline import line_of, sources_of
from meetsum.search.terms import STOP_WORDS, stem
from meetsum.terms import terms

# Words of any meeting's minutes: two lines that share them need not share a matter.
_ROUTINE = frozenset(
    stem(word)
    for word in """action add again agree already another ask back because between both bring call chase check come
    complete confirm contact decide defer discuss done down each else email everybody everyone few find finish first
    follow give good here just keep know last let like look made make may meeting might minutes more most must need new
    next no not notes now off okay one only other own people please prepare present properly put quickly really reject
    ring said same say see send sent share soon sort speak start still sure take talk team tell thing think through time
    took try until update use very want way well while work write written wrote yes yet today tomorrow yesterday morning
    afternoon day week month year monday tuesday wednesday thursday friday saturday sunday""".split()
)
_LABELS = re.compile(rf"{pseudonyms.PATTERN}|\bSpeaker \d+|\[removed\]")
_CONTRACTION = re.compile(r"['’](?:s|ll|d|ve|re|m)\b|\b\w+n['’]t\b")
_LETTER_AS_NAME = re.compile(r"(?<=\w )[A-HJ-Z]\b(?![-'’])")  # "Block B"


def read(minutes: Minutes) -> Entry:
    sources = sources_of(minutes)
    attendees = tuple(one_line(person.name) for person in minutes.participants)
    people = sorted({key for key in map(_key_of, attendees) if key})
    called = {word: key for key in people for word in key.split()}

    def parts(item: Item) -> dict[str, Any]:
        line = line_of(item, sources, minutes.timed)
        text = one_line(line.text if item.quoted else item.text)
        named = {called[word] for word in labels.identity(_CONTRACTION.sub("", text)) if word in called}
        owner = item.owner if isinstance(item, Action) else None  # who may be absent, or a role
        return {
            "text": text,
            "fragment": line.fragment if line.evidence else "",
            "time": line.time,
            "stems": _stems(item.text, terms(" ".join((*attendees, *called, owner or ""))), minutes.in_english),
            "people": tuple(sorted(named)),
        }

    points = [point for topic in minutes.topics for point in topic.points]
    said = {item.text for item in (*minutes.actions, *minutes.decisions)}
    remarks = {item.text: item for item in (*minutes.summary, *minutes.problems, *points) if item.text not in said}
    headline = minutes.headline or next(iter(minutes.summary), None)
    return Entry(
        title=one_line(minutes.title) or "Meeting",
        date=minutes.date,
        duration=round(minutes.duration) if minutes.timed else None,
        language=minutes.language,
        redacted=minutes.redacted,
        attendees=attendees,
        people=tuple(people),
        series_title=series_title(_LABELS.sub(" ", one_line(minutes.title))),
        headline=parts(headline)["text"] if headline else "",
        actions=tuple(
            ActionLine(
                **parts(action),
                owner=one_line(action.owner or ""),
                owner_key=_key_of(one_line(action.owner or "")),
                owner_inferred=action.owner_inferred,
                due=one_line(action.due or ""),
                due_date=action.due_date,
            )
            for action in minutes.actions
        ),
        decisions=tuple(DecisionLine(**parts(decision), status=decision.status) for decision in minutes.decisions),
        remarks=tuple(Line(**parts(item)) for item in remarks.values()),
    )


def _key_of(label: str) -> str:
    """Give "Ruiz, Ana" and "Ana Ruiz (she/her)" one key, and none to "Speaker 1", "Person A" or "iPhone"."""
    names = [] if labels.names_nobody(label) else labels.readings(_LABELS.sub("", label))
    return " ".join(sorted(labels.identity(names[0]))) if names else ""


def _stems(text: str, names: Iterable[str], in_english: bool) -> str:
    plain = _CONTRACTION.sub("", _LABELS.sub(" ", text))
    words = set(terms(plain)).difference(names)
    if in_english:
        stems = {stem(word) for word in words - STOP_WORDS if len(word) > 1 or word.isdigit()} - _ROUTINE
    else:  # with no list of its small words, length tells them apart; a word's start stands in for its stem
        stems = {word[:7] if word.isalpha() else word for word in words if not _is_small(word)}
    return " ".join(sorted(stems.union(_LETTER_AS_NAME.findall(plain))))


def _is_small(word: str) -> bool:
    return len(word) < 5 and word.isalpha() and word.upper() != word  # scripts without case have short words
