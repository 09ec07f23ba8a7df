from hypothesis import given
from hypothesis import strategies as st

from meetsum.characters import folded, letters_of, one_line, printable


@given(st.text())
def test_what_is_shown_is_one_line_without_commands(text):
    for shown in (one_line(text), printable(text)):
        assert len(shown.splitlines()) <= 1 and not {"\x1b", "\u202e"} & set(shown)


def test_a_document_keeps_joiners_and_a_terminal_keeps_wide_spaces():
    assert one_line(" می\u200cشود\u3000ok\n") == "می\u200cشود ok"
    assert printable("a\u200cb\u3000c\x1b", "?") == "a?b\u3000c?"


def test_folding_keeps_accents_and_letters_do_not():
    assert folded(" ＡNA\tRui\u0301z ") == "ana ruíz"
    assert letters_of("Ana Ruíz-2") == "anaruiz2"
