import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.engines.spotter import TAGS
from meetsum.writing.digest import Brief, digest
from meetsum.writing.items import Items
from meetsum.writing.lines import Line
from meetsum.writing.talk import Talk

TALK = Talk(["A"] * 30, ["words"] * 30, np.full((30, len(TAGS)), 0.2), np.ones(30))
MEANING = Meaning(None)
THIRDS = [range(10), range(10, 20), range(20, 30)]


def gist(text, turn, title=None):
    return Line("topic", text, (turn,), 0.9, title=title)


def drafted(lines, topics):
    return digest(TALK, Items([], {}), lines, Brief(topics, [None] * len(topics), "medium"), MEANING)


def told(draft):
    return {line.text for line in (*draft.summary, *(point for topic in draft.topics for point in topic.points))}


def test_neighbours_with_one_title_are_one_topic():
    lines = [
        gist("The roof leaks over the kitchen.", 1, "Roof repair"),
        gist("A builder has quoted for new slates.", 11, "Roof Repair"),
        gist("The car park is full by nine.", 21, "Parking"),
    ]
    draft = drafted(lines, THIRDS)
    assert [(topic.first, topic.last) for topic in draft.topics] == [(0, 19), (20, 29)]
    assert told(draft) == {line.text for line in lines}


def test_a_topic_does_not_reword_its_line_in_the_summary_but_keeps_one_with_other_facts():
    others = [gist("The car park is full by nine.", 11, "Parking"), gist("The choir needs a pianist.", 21, "Choir")]
    first = gist("The roof has been leaking since March.", 1, "Roof")
    assert told(drafted([first, gist("Water leaks through the roof.", 5), *others], THIRDS)) == {
        line.text for line in (first, *others)
    }
    for text in ("The roof was leaking in June.", "The roof has not been leaking.", "The roof leaks in 3 places."):
        assert text in told(drafted([first, gist(text, 5), *others], THIRDS))
