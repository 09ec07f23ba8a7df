import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Meeting, Turn
from meetsum.minutes import Decision, Minutes
from meetsum.search.passages import LINE_CHARACTERS, passages_of
from meetsum.search.terms import held, is_called, keys


@given(st.lists(st.tuples(st.text("ab .?会。\n-", max_size=30), st.integers(1, 80)), max_size=6))
def test_passages_hold_every_character_once_and_in_order(texts):
    turns = tuple(Turn(n, n + 1, f"t{n}", None, text * times) for n, (text, times) in enumerate(texts))
    passages = passages_of(Meeting(title="", duration=9, turns=turns))
    assert "".join("".join(p.text for p in passages).split()) == "".join("".join(t.text for t in turns).split())
    assert all(len(line.text) <= LINE_CHARACTERS for passage in passages for line in passage.lines)


@pytest.mark.parametrize(
    ("query", "text", "matches"),
    [
        ("pricing", "The prices rose", True),
        ("cafe", "Le CAFÉ", True),
        ("strasse", "Die Straße", True),
        ("4200", "We made 4,200.", True),
        ("Ana's", "Ask Ana", True),
        ("预算", "我们下周讨论预算问题", True),
        ("预算", "预计计算", False),
        ("サーバー", "新しいサーバーを買う", True),
        ("예산", "예산을 늘립니다", True),
        ("งบประมาณ", "เรื่องงบประมาณปีหน้า", True),
        ("बजट", "नया बजट है", True),
        ("БЮДЖЕТ", "наш бюджет", True),
        ("art", "a party", False),
    ],
)
def test_words_match_in_any_script(query, text, matches):
    assert bool(held(keys(query), text)) is matches


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The roof was deferred.", ""),
        ("The roof was put off.", " (deferred)"),
        ("Book deferred income.", " (deferred)"),
    ],
)
def test_a_decision_that_was_not_agreed_says_so(text, label):
    decision = Decision(text=text, evidence=(), status="deferred")
    [passage] = passages_of(Minutes(title="", duration=9, turns=(), decisions=(decision,)))
    assert passage.text == text + label


def test_a_speaker_is_named_by_whole_words():
    assert is_called("Ana Ruíz", "ruiz")
    assert not is_called("Speaker 12", "Speaker 1") and not is_called(None, "Ana")
