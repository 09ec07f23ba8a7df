import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.writing.wording import as_sentence, content, tidy, with_dates_cased


@pytest.mark.parametrize(
    ("spoken", "tidied"),
    [
        ("Um, so the, the rye is, uh, flat.", "so the rye is, flat."),
        ("we could, we could ring the sup- supplier", "we could ring the supplier"),
        ("in twenty twenty, room 2 2", "in twenty twenty, room 2 2"),
        ("a 5 mm bolt for the ER", "a 5 mm bolt for the ER"),
        ("do you know, by now?", "do you know, by now?"),
        ("We said no, no one objected", "We said no, no one objected"),
        ("If it fails, it fails over", "If it fails, it fails over"),
        ("five mm bolts in Walla Walla", "five mm bolts in Walla Walla"),
        ("the umbrella is theirs", "the umbrella is theirs"),
        ("pre- and post-launch", "pre- and post-launch"),
    ],
)
def test_tidying_takes_only_what_carries_no_meaning(spoken, tidied):
    assert tidy(spoken) == tidied


@given(st.text())
def test_tidying_never_adds_a_word(text):
    assert len(tidy(text)) <= len(text)


def test_forms_of_a_word_share_a_stem():
    assert content("ordered the boxes, pricing") == content("orders a box price")


def test_a_sentence_gets_a_capital_and_a_stop():
    assert [as_sentence(text) for text in ("ring them,", "iPads are late", "Why?")] == [
        "Ring them.",
        "iPads are late.",
        "Why?",
    ]


@pytest.mark.parametrize("forms", ["bring bringing brings", "see seeing", "ship shipping shipped", "buy buys buying"])
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(content(forms)) == 1


def test_days_and_months_get_their_capitals_but_like_words_and_addresses_do_not():
    assert with_dates_cased("open on saturdays from june, or friday's") == "open on Saturdays from June, or Friday's"
    plain = "we may march, by monday.com or x.org/june"
    assert with_dates_cased(plain) == plain
