import numpy as np
import pytest

from meetsum.focus import attention, with_addressees
from meetsum.focus.turns import focus_vectors
from meetsum.meeting import Meeting, Turn
from meetsum.sight import SCREEN, TABLE, Look
from meetsum.writing.finish import finish
from meetsum.writing.lines import Draft, Line

TURNS = [Turn(0, 4, "t1", "Ana", "So."), Turn(4, 8, "t2", "Bo", "Well.")]


def test_each_turn_gets_how_long_each_listener_looked_at_its_speaker():
    looks = {"Ana": [Look(0, 8, "Bo")], "Bo": [Look(0, 1, "Ana"), Look(1, 8, SCREEN)], "Cy": [Look(3, 8, "Bo")]}
    np.testing.assert_equal(focus_vectors(TURNS, looks)[..., 0], [[np.nan, 1, np.nan], [4, np.nan, 4]])


def test_attention_tells_nothing_of_a_person():
    looks = {"Keen": [Look(0, 8, SCREEN)], "Bored": [Look(0, 8, TABLE)], "Cy": [Look(0, 8, "Bo")]}
    np.testing.assert_equal(attention(TURNS, looks), [[0, 0, -0.5], [0, 0, 0.5]])


@pytest.mark.parametrize(
    ("said", "written", "looks_until", "owner"),
    [
        ("Can you book the van?", None, 5, "Cy"),
        ("Can you book the van?", "\ue0000\ue000", 5, "Cy"),  # the writer took the asker for the owner
        ("Can you book the van?", None, 3, None),
        ("Dee, can you book the van?", "Dee", 5, "Dee"),
        ("If you like, I'll book the van.", "\ue0000\ue000", 5, "Ana"),
        ("Can one of you book the van?", None, 5, None),
    ],
)
def test_a_steady_look_tells_who_you_is_where_the_words_do_not(said, written, looks_until, owner):
    turns = with_addressees([Turn(0, 4, "t1", "Ana", said)], {"Ana": [Look(0, looks_until, "Cy")]}, {"Cy"})
    draft = Draft((Line("action", "Book the van.", (0,), 1, owner=written),), (), ())
    (action,) = finish(draft, Meeting(title="", duration=5, turns=turns)).actions
    assert (action.owner, action.owner_inferred) == (owner, owner == "Cy")
