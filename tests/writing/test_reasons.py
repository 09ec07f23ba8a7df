import pytest

from meetsum.writing.reasons import without_unsaid_reason
from meetsum.writing.requests import Said

LINE = "The van was rejected, because the insurance is expensive."


def passage(texts, marked):
    return tuple(Said(at, "Person1", text, at == marked) for at, text in enumerate(texts))


@pytest.mark.parametrize(
    ("texts", "marked", "is_kept"),
    [
        (["No van, because the insurance is expensive."], 0, True),
        (["No van.", "The insurance is too expensive."], 0, True),
        (["The insurance is expensive, so no van."], 0, True),
        (["No van.", "Next, the insurance is expensive."], 0, False),
        (["The boat's insurance is too expensive.", "Yes.", "Right.", "Well.", "No van."], 4, False),
        (["No van, since the insurance is expensive.", "Yes."], None, True),
        (["No van.", "Yes.", "No boat, since the insurance is expensive."], None, False),
    ],
)
def test_a_reason_stays_only_if_it_was_given_as_one_for_this(texts, marked, is_kept):
    assert without_unsaid_reason(LINE, passage(texts, marked)) == (LINE if is_kept else "The van was rejected.")


@pytest.mark.parametrize("ending", ["as long as it fits", "as planned", "as a spare", "as is", "as well as the boat"])
def test_a_condition_is_no_reason(ending):
    line = f"The van will be kept, {ending}."
    assert without_unsaid_reason(line, passage(["Keep the van."], 0)) == line


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Maria, as treasurer, will sign the lease.", None),
        ("The fee, as we agreed, will rise to ten pounds.", None),
        ("The fee will rise, as we agreed, to ten pounds.", None),
        ("The van was rejected not because of price but because of delays.", None),
        ("The van was rejected partly because of price.", None),
        (
            "The van was rejected because of cost, and the car will stay.",
            "The van was rejected, and the car will stay.",
        ),
    ],
)
def test_no_more_than_the_reason_is_cut(line, expected):
    assert without_unsaid_reason(line, passage(["Right."], 0)) == (expected or line)
