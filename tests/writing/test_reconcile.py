import numpy as np
import pytest

from meetsum.engines.meaning import Meaning
from meetsum.engines.spotter import TAGS
from meetsum.writing.facts import clash
from meetsum.writing.lines import Line
from meetsum.writing.reconcile import merged
from meetsum.writing.talk import Talk

TALK = Talk(["A"] * 50, ["words"] * 50, np.zeros((50, len(TAGS))), np.zeros(50))
MEANING = Meaning(None)


def decision(text, turn, status="agreed", score=0.9):
    return Line("decision", text, (turn,), score, status)


def action(text, turn, owner=None, due=None):
    return Line("action", text, (turn,), 0.9, owner=owner, due=due)


def test_a_repeat_adds_its_evidence_and_its_date():
    lines = [action("Send the budget report.", 1, "Maria"), action("Send out the budget report.", 40, due="Friday")]
    (line,) = merged(lines, TALK, MEANING)
    assert (line.owner, line.due, line.evidence) == ("Maria", "Friday", (1, 40))


@pytest.mark.parametrize(
    "lines",
    [
        [
            decision("The library will open at nine on Saturdays.", 1),
            decision("The library will close at four on Saturdays.", 40),
        ],
        [action("Send the report.", 1, "Maria"), action("Send the report.", 40, "Peter")],
        [action("Send the budget to the board.", 1), action("Send the agenda to the board.", 3)],
        [
            action("Update the sales forecast.", 1, due="by Friday"),
            action("Revise the hiring forecast and sales deck.", 3, due="by Monday"),
        ],
        [decision("The hall door will be painted blue.", 1), decision("The hall gate will be painted blue.", 3)],
        [decision("The new van will be bought.", 1), Line("decision", "Summer party is off.", (2,), 1, quoted=True)],
        [
            decision("The pay rise for kitchen staff was rejected.", 1, "rejected"),
            decision("The pay rise for office staff was deferred until March.", 40, "deferred"),
        ],
        [
            decision("A boat for the annual summer party was rejected.", 1, "rejected"),
            decision("The annual summer party was deferred.", 40, "deferred"),
        ],
        [action("Order the banners.", 1), action("Ring the electrician.", 2)],
    ],
)
def test_different_items_stay_apart(lines):
    assert merged(lines, TALK, MEANING) == lines


@pytest.mark.parametrize("score", [0.7, 0.85])
def test_a_repeat_of_a_reversal_is_folded_into_it(score):
    lines = [
        decision("The white van was agreed.", 1),
        decision("Buying the white van from the dealer in Leeds on credit was rejected.", 3, "rejected", 0.8),
        decision("Buying on credit from the dealer in Leeds was rejected.", 30, "rejected", score),
    ]
    (line,) = merged(lines, TALK, MEANING)
    assert (line.status, sorted(line.evidence)) == ("rejected", [3, 30])


def test_the_later_outcome_holds():
    later = decision("Buying the van was rejected.", 40, "rejected", score=0.5)
    assert merged([decision("Buying the van was agreed.", 1), later], TALK, MEANING) == [later]


@pytest.mark.parametrize("change", ["The new company logo will be green.", "The new company logo will not be blue."])
def test_the_later_of_two_like_decisions_holds_though_it_scores_less(change):
    later = decision(change, 40, score=0.5)
    assert merged([decision("The new company logo will be blue.", 1), later], TALK, MEANING) == [later]


@pytest.mark.parametrize(
    ("one", "other", "clashes"),
    [
        ("Ring Christine.", "Ring Christopher.", True),
        ("Order 20 valves.", "Order 30 valves.", True),
        ("Pour it on Monday.", "Pour it on Friday.", True),
        ("Send it to Jean-Paul.", "Send it to Jean Paul.", False),
        ("Book the X-ray room.", "Book the Xray room.", False),
        ("Order 20 valves.", "Order valves from Leeds.", False),
        ("Ship it in Zorblatam.", "Ship it in Zorblatar.", False),
    ],
)
def test_only_facts_of_one_kind_clash_and_a_misheard_ending_does_not(one, other, clashes):
    assert clash(one, other) == clashes


def test_what_is_not_accepted_today_and_then_put_off_is_put_off():
    today = decision("Buying the delivery van was rejected, because the quotes are too few.", 1, "rejected")
    later = decision("The decision on buying the delivery van was deferred until the March audit.", 30, "deferred")
    assert merged([today, later], TALK, MEANING) == [later]


def test_one_part_of_a_matter_may_be_rejected_and_another_put_off():
    place = decision("A boat for the annual summer party was rejected.", 1, "rejected")
    date = decision("The date of the annual summer party was deferred until March.", 30, "deferred")
    assert merged([place, date], TALK, MEANING) == [place, date]


@pytest.mark.parametrize(
    ("first", "status"),
    [
        ("Solar panels on the depot roof for the winter were rejected.", "rejected"),
        ("Whether to have solar panels on the depot roof was deferred.", "deferred"),
    ],
)
def test_a_matter_that_will_be_decided_later_is_listed_once(first, status):
    later = decision("The final decision on solar panels on the depot roof will be made in March.", 30)
    assert merged([decision(first, 1, status), later], TALK, MEANING) == [later]
