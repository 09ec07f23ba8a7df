import numpy as np
import pytest

from meetsum.engines.spotter import TAGS
from meetsum.writing.lines import Line
from meetsum.writing.subjects import with_subject
from meetsum.writing.talk import Talk

TALK = Talk(["Ann"], ["I'll review the draft."], np.zeros((1, len(TAGS))), np.zeros(1))


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("Review the draft.", "Parking rules", "Review the draft (Parking rules)."),
        ("Review the draft of the lease.", "Parking rules", None),
        ("Review the draft before the parking vote.", "Parking rules", None),
        ("Review the draft.", "Parking at gate 4", None),
        ("Send the draft budget to the board.", "Parking rules", None),
        ("Fix the issue with the login page.", "Parking rules", None),
        ("Review the PR #412.", "Parking rules", None),
        ("The limit will be raised.", "Parking rules", "The limit will be raised (Parking rules)."),
        ("The speed limit will be raised.", "Parking rules", None),
        ("Ring the plumber.", "Parking rules", None),
    ],
)
def test_a_line_that_names_no_subject_gets_its_topic_but_no_uncited_fact(text, title, expected):
    assert with_subject(Line("action", text, (0,), 1), title, TALK).text == (expected or text)
