"""Choose the few turns that a writer needs for one line."""

from collections.abc import Iterable, Iterator
from math import exp

from meetsum.writing.requests import Excerpt, Said, Task
from meetsum.writing.talk import Talk

# The words that an excerpt may hold, and how many words back it may reach.
BUDGETS: dict[Task, tuple[int, int]] = {
    "decision": (145, 400),
    "action": (125, 300),
    "problem": (85, 80),
    "next": (50, 60),
    "point": (70, 50),
    "topic": (150, 0),
}
WORDS_AHEAD = 35
MIN_WORTH = 0.3
MAX_TURN_WORDS = 165  # more than the fastest speech puts in a turn
TOPIC_TURNS = 4


def around(talk: Talk, anchor: int, task: Task, needed: Iterable[int] = (), share: float = 1.0) -> Excerpt:
    """Take the anchor, then the turns most likely to name its subject or answer it, while there is room."""
    words, reach = BUDGETS[task]
    opens = talk.tag("topic")
    worth: dict[int, float] = {}
    # A writer mixes in whatever it is shown, so turns of another topic must earn their place by shared words.
    same_topic = 1.0
    for index, gap in _outwards(talk, range(anchor - 1, -1, -1), reach):
        same_topic *= 1 - opens[index + 1]
        shared = sum(talk.rarity[stem] for stem in talk.stems[index] & talk.stems[anchor])
        subject = talk.tag("support")[index] * exp(-gap / 220) + 0.35 * opens[index]
        worth[index] = same_topic * (0.75 * exp(-gap / 48) + subject) + 0.2 * min(shared, 2.0)
    same_topic = 1.0
    for index, gap in _outwards(talk, range(anchor + 1, len(talk.texts)), WORDS_AHEAD):
        same_topic *= 1 - opens[index]
        worth[index] = same_topic * (0.45 + 0.4 * talk.tag("support")[index]) * exp(-gap / 18)
    useful = [index for index in worth if worth[index] > MIN_WORTH and (talk.stems[index] or abs(index - anchor) == 1)]
    # A long anchor must still leave room for what it refers to.
    room = max(words * share, talk.sizes[anchor] + 0.45 * words * share)
    return excerpt_of(talk, _fill(talk, [anchor, *needed], sorted(useful, key=lambda i: -worth[i]), room), anchor)


def key_turns(talk: Talk, turns: Iterable[int], needed: Iterable[int] = (), share: float = 1.0) -> Excerpt:
    """Take a topic's most important turns, and its opening, which tends to name it."""
    spoken = [index for index in turns if talk.texts[index]]
    ranked = sorted(spoken, key=lambda index: -talk.importance[index])
    ranked = [index for index in ranked if talk.importance[index] >= 0.5 * talk.importance[ranked[0]]]
    first = [*needed] or ranked[:1]
    opening = [index for index in spoken[:3] if len(talk.stems[index]) > 2][:1]
    chosen = _fill(talk, first, [*opening, *ranked[: 2 * TOPIC_TURNS]], BUDGETS["topic"][0] * share)
    return excerpt_of(talk, chosen[: max(TOPIC_TURNS, len(first))])


def excerpt_of(talk: Talk, turns: Iterable[int], anchor: int | None = None) -> Excerpt:
    indices = sorted(set(turns))
    people = list(dict.fromkeys(talk.speakers[index] for index in ([] if anchor is None else [anchor]) + indices))
    return tuple(
        Said(
            index,
            f"Person{people.index(talk.speakers[index]) + 1}",
            " ".join(talk.texts[index].split()[:MAX_TURN_WORDS])[: 10 * MAX_TURN_WORDS],
            index == anchor,
            round(float(talk.bias[index]), 3),
        )
        for index in indices
        if talk.texts[index]
    )


def _outwards(talk: Talk, turns: range, reach: int) -> Iterator[tuple[int, int]]:
    """Yield turns with the words that lie between each and the anchor, as far as `reach`."""
    gap = 0
    for index in turns:
        if gap > reach:
            return
        yield index, gap
        gap += talk.sizes[index] + 2


def _fill(talk: Talk, needed: list[int], ranked: list[int], room: float) -> list[int]:
    chosen = list(dict.fromkeys(needed))
    room -= sum(talk.sizes[index] + 2 for index in chosen)
    for index in ranked:
        if index not in chosen and talk.sizes[index] + 2 <= room:
            chosen.append(index)
            room -= talk.sizes[index] + 2
    return chosen
