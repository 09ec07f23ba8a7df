import pytest

from meetsum.writing.check import as_quotation, grounded
from meetsum.writing.lines import mentioned
from meetsum.writing.requests import Entry, Request, Said

REQUEST = Request(
    "action",
    (
        Said(3, "Person2", "The posters from Hartley need reprinting, 40 of them."),
        Said(4, "Person3", "Lovely weather."),
        Said(5, "Person1", "Fine. I'll order the reprint from the shop by Friday.", marked=True),
    ),
)


def test_a_line_cites_its_turn_first_then_those_that_its_words_come_from():
    line = grounded(Entry("Order a reprint of 40 Hartley posters", owner="Person1", due="by Friday"), REQUEST, 1)
    assert (line.text, line.evidence, line.due) == ("Order a reprint of 40 Hartley posters.", (5, 3), "by Friday")
    assert mentioned(line.owner) == [5]


@pytest.mark.parametrize(
    "text",
    [
        "Order a reprint of 50 posters.",
        "Order a reprint of forty posters.",
        "Order a reprint of the posters on Monday.",
        "Order a reprint of the posters from Smith.",
        "Order posters for the new office.",
        "Ask Person7 to order the posters.",
        "Order it.",
        "Order a reprint of 40 Hartley posters from the shop by Friday for the school.",
        "Order a reprint of the posters by May.",
        "Order one reprint of the posters.",
        "Order a $40 reprint of the posters.",
    ],
)
def test_a_line_with_anything_unsaid_or_with_nothing_in_it_fails(text):
    assert grounded(Entry(text), REQUEST, 1) is None


def test_a_line_cannot_open_with_an_unsaid_name():
    problem = Request("problem", REQUEST.excerpt)
    assert grounded(Entry("Hartley ordered 40 posters from the shop."), problem, 1)
    assert grounded(Entry("Maria ordered 40 posters from the shop."), problem, 1) is None


def test_a_script_without_spaces_is_checked_too():
    request = Request("decision", (Said(0, "Person1", "好，我们决定下周发布新版本。", marked=True),))
    assert grounded(Entry("我们决定下周发布新版本。"), request, 1)
    assert grounded(Entry("我们决定明年关闭办公室。"), request, 1) is None


def test_an_unsaid_owner_or_date_is_left_empty():
    line = grounded(Entry("Order the reprint of the posters.", owner="Maria", due="by Monday"), REQUEST, 1)
    assert (line.owner, line.due) == (None, None)


def test_a_quotation_keeps_a_short_turn_whole_and_is_marked():
    line = as_quotation(REQUEST, Entry("Order 50 reprints.", owner="Person1"), 1)
    assert (line.text, line.quoted, line.evidence) == (
        "Fine. I'll order the reprint from the shop by Friday.",
        True,
        (5,),
    )
