import pytest

from meetsum.writing.unreal import is_unreal


@pytest.mark.parametrize(
    ("turn", "unreal"),
    [
        ("I already ordered the new chairs last week.", True),
        ("We've ordered the chairs. They look fine.", True),
        ("If we had the money we'd order new chairs.", True),
        ("I'll order the chairs.", False),
        ("I ordered the tables, and I'll do the chairs.", False),
        ("We ordered chairs once before. Let me do it.", False),
        ("If the quote is fine, I'd order the chairs today.", False),
        ("I did say yes. On it.", False),
    ],
)
def test_finished_and_imagined_work_is_told_from_a_task(turn, unreal):
    assert is_unreal("Order the chairs.", turn) == unreal


def test_what_is_done_within_the_call_is_no_task():
    assert is_unreal("Put the link in the chat.", "I'll put the link in the chat.")


@pytest.mark.parametrize(
    ("turn", "unreal"),
    [
        ("I'm sharing the link now in the chat.", True),
        ("I'll share the link in two seconds.", True),
        ("I'll share the link later in this call.", True),
        ("Ann asked in the chat. I'll share the link on Monday.", False),
        ("I'll share the link on Friday, and the agenda is in the chat.", False),
        ("I'll share the link in my presentation to the board.", False),
        ("I'll share the link in the chat widget by Friday.", False),
        ("I'll share the link in the second week.", False),
    ],
)
def test_the_turn_may_say_that_it_is_done_within_the_call(turn, unreal):
    assert is_unreal("Share the link.", turn) == unreal
