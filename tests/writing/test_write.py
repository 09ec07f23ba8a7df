import pytest

from meetsum.writing.write import Candidate, _may_be_quoted


@pytest.mark.parametrize(
    ("task", "likelihood", "score", "is_passage", "is_quoted"),
    [
        ("decision", 0.95, 0.5, False, True),
        ("decision", 0.7, 0.5, False, False),
        ("decision", 0.95, 0.9, True, False),
        ("action", 0.95, 0.5, False, False),
        ("action", 0.95, 0.9, False, True),
        ("point", 0.95, 0.9, False, False),
    ],
)
def test_only_a_sure_item_or_a_plain_decision_falls_back_on_a_quotation(task, likelihood, score, is_passage, is_quoted):
    assert _may_be_quoted(Candidate(task, likelihood, lambda _: (), is_passage), score) == is_quoted
