import numpy as np
import pytest

from meetsum.engines.meaning import Meaning
from meetsum.engines.spotter import TAGS
from meetsum.writing.lines import Line
from meetsum.writing.reversals import suspects
from meetsum.writing.talk import Talk


@pytest.mark.parametrize(("status", "is_suspect"), [("agreed", True), ("rejected", False)])
def test_a_refusal_may_overturn_an_agreement_but_not_a_refusal(status, is_suspect):
    texts = ["So much for the new van and the trailer.", "Right.", "Yes.", "So we will not buy the new van."]
    talk = Talk(["A"] * 4, texts, np.zeros((4, len(TAGS))), np.zeros(4))
    first = Line("decision", f"Buying the new van and the trailer was {status}.", (0,), 0.9, status)
    second = Line("decision", "Buying the new van was rejected.", (3,), 0.9, "rejected")
    found = [one.plan for group in suspects([first, second], talk, Meaning(None)) for one in group]
    assert found == [first] * is_suspect
