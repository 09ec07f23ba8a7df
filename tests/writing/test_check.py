from dataclasses import replace

import pytest

from meetsum.writing.check import grounded
from meetsum.writing.lines import mentioned
from meetsum.writing.quoting import as_quotation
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
        "Commile a reprint of the posters.",
        "Order a reprint of 40 Hartley posters from the shop by Friday for the school.",
        "Order a reprint of the posters by May.",
        "Order one reprint of the posters.",
        "Order a $40 reprint of the posters.",
    ],
)
def test_a_line_with_anything_unsaid_or_with_nothing_in_it_fails(text):
    assert grounded(Entry(text), REQUEST, 1) is None


@pytest.mark.parametrize(
    ("owner", "text", "stands"),
    [
        ("Hartley", "Order a reprint of the posters from Hartley.", False),
        ("Person1", "Ask Person1 to order the posters.", False),
        ("Person1", "Order a reprint of the posters from Hartley.", True),
        ("Hartley", "Order a reprint from Hartley's shop.", True),
    ],
)
def test_nobody_is_the_other_party_in_their_own_task(owner, text, stands):
    assert bool(grounded(Entry(text, owner=owner), REQUEST, 1)) == stands


@pytest.mark.parametrize(("title", "kept"), [("Poster reprint", "Poster reprint"), ("Poster reprint reprint", None)])
def test_a_title_may_not_stutter(title, kept):
    assert grounded(Entry("The posters need reprinting.", title=title), replace(REQUEST, task="topic"), 1).title == kept


def test_two_clauses_must_each_add_something():
    point = replace(REQUEST, task="point")
    assert not grounded(Entry("The posters need reprinting, and 40 Hartley posters need a reprint."), point, 1)
    assert grounded(Entry("The posters need reprinting, and the reprint is ordered from the shop."), point, 1)
    assert grounded(Entry("The posters need reprinting, and 40 Hartley posters need no reprint."), point, 1)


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


def said(*texts):
    """The last turn is Person1's, and marked."""
    return tuple(Said(i, f"Person{len(texts) - i}", text, i == len(texts) - 1) for i, text in enumerate(texts))


@pytest.mark.parametrize(
    ("spoken", "line", "passes"),
    [
        ("The budget is twenty five thousand.", "The budget is five thousand.", False),
        ("The budget is twenty five thousand.", "The budget is twenty-five thousand.", True),
        ("The budget is £40k, I'm sure.", "The budget is £40.", False),
        ("The budget is £40k, I'm sure.", "The budget is £40m.", False),
        ("The budget is 3 million.", "The budget is 3.", False),
        ("The budget is 25000.", "The budget is 25,000.", True),
        ("Delay that one two weeks.", "The delay is two weeks.", True),
        ("Christopher has not signed the lease.", "Christine has not signed the lease.", False),
        ("We could move the office.", "Moving the office was rejected.", True),
        ("The June sales figures are missing.", "May sales figures are missing.", False),
    ],
)
def test_numbers_and_names_are_taken_whole(spoken, line, passes):
    assert bool(grounded(Entry(line), Request("problem", said(spoken)), 1)) == passes


@pytest.mark.parametrize(
    ("spoken", "written", "due"),
    [
        ("a week on Friday", "on Friday", "a week on Friday"),
        ("by Friday next week", "by Friday", "by Friday next week"),
        ("next Friday", "Friday", "next Friday"),
        ("by Friday. Next week is busy", "by Friday", "by Friday"),
        ("not by Friday, by Monday", "by Friday", None),
        ("by the 21st", "by the 1st", None),
    ],
)
def test_a_due_date_is_taken_whole(spoken, written, due):
    request = Request("action", said(f"I'll send the report {spoken}."))
    assert grounded(Entry("Send the report.", due=written), request, 1).due == due


@pytest.mark.parametrize(("written", "due"), [("Before the fair", "before the fair"), ("Friday", "Friday")])
def test_a_due_date_keeps_only_a_capital_of_its_own(written, due):
    request = Request("action", said(f"{written}, I'll send the report."))
    assert grounded(Entry("Send the report.", due=written), request, 1).due == due


@pytest.mark.parametrize(
    ("spoken", "is_quoted"),
    [
        ("Scrap that, buy Hartley flour.", True),
        ("Scrap that, buy rye flour.", False),
        ("Okay, thanks Tom, thanks Ana.", False),
    ],
)
def test_a_short_turn_is_worth_quoting_if_it_names_what_the_failed_line_did(spoken, is_quoted):
    assert bool(as_quotation(Request("decision", said(spoken)), Entry("We will use Hartley."), 1)) == is_quoted


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("Ann", "Send the contract to Ann-Marie."),
        ("Sam", "Send the contract to Sam Patel."),
        ("Marketing", "Move the budget from Marketing to Sales."),
        ("Hartley", "Order a reprint from Hartley’s shop."),
    ],
)
def test_an_owner_may_stand_in_a_task_as_part_of_something_else(owner, text):
    assert grounded(Entry(text, owner=owner), Request("action", said(text)), 1).owner == owner


def test_a_hyphenated_pair_is_no_stutter():
    entry = Entry("The pricing is a win-win for the shop.", title="Win-win pricing")
    assert grounded(entry, Request("topic", said(entry.text)), 1).title == entry.title


@pytest.mark.parametrize("word", ["next", "soon", "later"])
def test_a_word_that_names_no_time_is_no_due_date(word):
    request = Request("action", said(f"I'll send the report {word}."))
    assert grounded(Entry("Send the report.", due=word), request, 1).due is None


@pytest.mark.parametrize(
    ("spoken", "written", "owner"),
    [
        ("Will is going to", "Will", "Will"),
        ("We will", "Will", None),
        ("IT will", "IT", "IT"),
        ("Finance will", "the finance team", "the finance team"),
        ("Can you all", "Everyone", "Everyone"),
        ("Someone needs to", "Someone", None),
        ("I'll", "Person 1", "\ue0001\ue000"),
        ("We two will", "Person1 and Person2", "\ue0001\ue000 and \ue0000\ue000"),
    ],
)
def test_an_owner_is_whoever_was_named(spoken, written, owner):
    request = Request("action", said("Right.", f"{spoken} do the payroll."))
    assert grounded(Entry("Do the payroll.", owner=written), request, 1).owner == owner


@pytest.mark.parametrize(
    ("written", "owner", "due"),
    [
        ("next Wednesday at ten", None, "next Wednesday at ten"),
        ("by the end of the week", None, "by the end of the week"),
        ("the Friday shift", "the Friday shift", None),
    ],
)
def test_a_time_in_the_place_of_the_owner_is_the_due_date(written, owner, due):
    line = grounded(Entry("Do the payroll.", owner=written), Request("action", said(f"The payroll, {written}.")), 1)
    assert (line.owner, line.due) == (owner, due)


def test_a_bare_answer_is_quoted_by_its_request():
    request = Request("action", said("Ben, can you send the signed lease by Friday?", "Yes, will do."))
    line = as_quotation(request, Entry("Send 2 leases.", owner="Person1", due="by Friday"), 1)
    assert (line.text, line.evidence, line.due) == (request.excerpt[0].text, (0, 1), "by Friday")
    assert mentioned(line.owner) == [1]


@pytest.mark.parametrize(
    ("spoken", "line", "passes"),
    [
        ("Dann erhöhen wir das Budget auf 500 Euro.", "Das Budget wird auf 500 Euro erhöht.", True),
        ("Dann erhöhen wir das Budget auf 500 Euro.", "Das Budget wird auf 600 Euro erhöht.", False),
        ("On reporte le lancement à mars.", "Le lancement est reporté à mars.", True),
        ("Vamos a comprar una impresora nueva.", "Se comprará una impresora nueva.", True),
        ("Vamos a comprar una impresora nueva.", "Se cerrará la oficina.", False),
    ],
)
def test_other_languages_may_inflect_but_not_invent(spoken, line, passes):
    assert bool(grounded(Entry(line), Request("decision", said(spoken), in_english=False), 1)) == passes


@pytest.mark.parametrize(
    ("spoken", "written", "expected"),
    [
        ("We close the shop at noon.", "The team will close the shop at noon.", "We will close the shop at noon."),
        ("Let's close it at noon.", "At noon, the team will close it.", "At noon, we will close it."),
        ("The rest of us, we close it.", "The rest of the team will close it.", "The rest of the team will close it."),
        ("We close our shop at noon.", "The team will close its shop.", "The team will close its shop."),
        ("We agree, the teams close at noon.", "The teams will close at noon.", "The teams will close at noon."),
    ],
)
def test_no_team_is_put_in_the_place_of_we(spoken, written, expected):
    request = Request("decision", (Said(0, "Person1", spoken, marked=True),))
    assert grounded(Entry(written, status="agreed"), request, 1).text == expected
