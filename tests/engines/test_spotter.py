from hypothesis import given
from hypothesis import strategies as st

from meetsum.engines.spotter import TURN_TOKENS, WINDOW_TOKENS, _windows


@given(st.lists(st.integers(3, TURN_TOKENS + 3), max_size=200))
def test_every_turn_is_judged_once_inside_a_window_that_fits(lengths):
    windows = list(_windows(lengths))
    assert [turn for _, judged in windows for turn in range(judged.start, judged.stop)] == list(range(len(lengths)))
    for seen, judged in windows:
        assert seen.start <= judged.start < judged.stop <= seen.stop
        assert sum(lengths[seen]) <= WINDOW_TOKENS
