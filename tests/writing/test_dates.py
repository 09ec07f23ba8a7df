from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.writing.dates import due_date

TUESDAY = date(2026, 3, 10)
DAYS = {
    "2026-03-10": ["EOD", "this afternoon", "by close of business", "tonight", "by three today", "after lunch"],
    "2026-03-11": ["tomorrow morning", "by noon tomorrow", "by tomorrow’s stand-up", "tomorrow at 9.30 a.m."],
    "2026-03-12": [
        "by Thursday",
        "the twelfth",
        "Thursday the 12th",
        "the day after tomorrow",
        "in two days",
        "2026-03-12",
    ],
    "2026-03-13": ["end of the week", "this week", "by EOD Friday", "this Friday", "before the audit on Friday"],
    "2026-03-16": ["first thing Monday", "by 3 on Monday", "next Monday"],
    "2026-03-17": ["in a week's time", "next Tuesday", "a week today"],
    "2026-03-20": ["end of next week", "Friday next week", "a week on Friday", "Friday week", "March twentieth"],
    "2026-03-24": ["in two weeks", "within a fortnight"],
    "2026-03-31": ["by the end of the month", "the thirty-first", "end of March"],
    "2026-04-01": ["by the first", "April 1st"],
    "2026-04-10": ["in a month", "the tenth of next month"],
    "2027-03-03": ["3rd of March 2027"],
}
VAGUE = [
    "",
    "soon",
    "next week",
    "next Friday",
    "Tuesday",
    "in the morning",
    "in May",
    "after Friday",
    "last Thursday",
    "Thursday or Friday",
    "Friday the 12th",
    "31 April",
    "3/4",
    "by two",
    "in a few days",
    "3rd of March",
    "this weekend",
    "the Friday after next",
    "two days before the launch",
    "the 10th",
    "after the audit on Friday",
]


@pytest.mark.parametrize(("due", "day"), [(due, day) for day, dues in DAYS.items() for due in dues])
def test_spoken_dates_become_days(due, day):
    assert due_date(due, TUESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize("due", VAGUE)
def test_vague_ambiguous_and_past_dates_give_no_day(due):
    assert due_date(due, TUESDAY) is None


def test_dates_cross_the_ends_of_months_and_years():
    assert due_date("3rd of March", date(2026, 12, 20)) == date(2027, 3, 3)
    assert due_date("in a month", date(2028, 1, 31)) == date(2028, 2, 29)


@given(
    st.lists(st.sampled_from(" ".join([*VAGUE, *(due for dues in DAYS.values() for due in dues)]).split()), max_size=4),
    st.dates(),
)
def test_a_due_date_is_never_before_the_meeting(words, day):
    assert (due_date(" ".join(words), day) or day) >= day
