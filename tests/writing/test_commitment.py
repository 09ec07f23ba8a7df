import pytest

from meetsum.writing.commitment import as_taken_on
from meetsum.writing.requests import Entry, Said


def passage(*turns):
    """A star marks the turn that is asked about."""
    parts = (turn.lstrip("*").split(": ", 1) for turn in turns)
    return tuple(Said(at, f"Person{who}", text, turns[at].startswith("*")) for at, (who, text) in enumerate(parts))


@pytest.mark.parametrize(
    ("owner", "turns"),
    [
        ("Person1", ["*1: I'll order the valves."]),
        ("Person1", ["1: We're also going to", "*1: order the valves."]),
        ("Person1", ["*1: I'm ordering the valves on Monday."]),
        ("Person2", ["1: Could you order the valves?", "*2: Sure."]),
        ("Person2", ["1: Bo, order the valves.", "*2: Right."]),
        ("Person2", ["*1: Bo will order the valves.", "2: Yes."]),
        ("Person1", ["*1: Happy to order the valves."]),
        ("Person1", ["*1: Our team will order the valves."]),
        ("Person2", ["1: Bo, are you able to order the valves?", "*2: Yes, sure."]),
        ("Person2", ["1: Who can order the valves?", "*2: Me."]),
        ("Stores", ["*1: Stores orders the valves."]),
        (None, ["*1: It would be great if the valves were ordered."]),
    ],
)
def test_a_task_that_is_offered_or_asked_for_stands(owner, turns):
    task = Entry("Order the valves.", owner=owner)
    assert as_taken_on(task, passage(*turns)) == task


@pytest.mark.parametrize("owner", ["Person1", None])
@pytest.mark.parametrize(
    "turns",
    [
        ["*1: We should order new valves.", "2: Hmm."],
        ["*1: We could maybe order valves."],
        ["*1: I can't order the valves."],
        ["*1: We have started to order the valves."],
        ["1: I'll ring the plumber.", "2: Fine.", "*1: New valves are an idea."],
    ],
)
def test_a_suggestion_or_a_report_is_no_task(owner, turns):
    assert as_taken_on(Entry("Order the valves.", owner=owner), passage(*turns)) is None


def test_whoever_asks_is_not_the_owner():
    task = as_taken_on(Entry("Order the valves.", owner="Person1"), passage("*1: Can you order the valves?"))
    assert task == Entry("Order the valves.")


def test_we_can_is_an_offer_only_with_a_date():
    task = Entry("Order the valves.", owner="Person1", due="by Friday")
    assert as_taken_on(task, passage("*1: We can order the valves by Friday.")) == task
    assert as_taken_on(Entry("Order the valves.", owner="Person1"), passage("*1: We can order valves.")) is None
