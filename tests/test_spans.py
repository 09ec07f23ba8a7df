from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Span
from meetsum.spans import SpanIndex, Timeline, pieces, seconds_in

spans = st.lists(st.builds(lambda start, length: Span(start, start + length), st.integers(0, 30), st.integers(0, 8)))


def seconds(spans):
    return {second for span in spans for second in range(int(span.start), int(span.end))}


@given(spans, spans)
def test_timelines_combine_as_sets_do(some, others):
    one, other = Timeline(some), Timeline(others)
    assert seconds(one | other) == seconds(some) | seconds(others)
    assert seconds(one & other) == seconds(some) & seconds(others)
    assert seconds(one - other) == seconds(some) - seconds(others)
    assert seconds_in(one) == len(seconds(some))
    assert one.share_of(Span(5, 15)) == len(seconds(some) & set(range(5, 15))) / 10


@given(spans, st.integers(0, 40))
def test_a_moment_lies_in_the_span_around_it(some, second):
    around = Timeline(some).around(second + 0.5)
    assert (second in seconds([around])) if second in seconds(some) else around is None


any_span = st.builds(
    lambda start, length: Span(start, start + length), st.integers(0, 300), st.sampled_from([0, 0.25, 3, 40, 250, 9000])
)


@given(st.lists(any_span), any_span)
def test_an_index_finds_what_a_scan_finds(some, span):
    index = SpanIndex(some)
    assert index.overlapping(span) == [one for one in some if one.overlap(span)]
    touching = [place for place, one in enumerate(some) if one.start <= span.end and span.start <= one.end]
    assert index.places_touching(span) == touching


@given(any_span, st.integers(20, 100))
def test_pieces_are_short_and_fill_their_span(span, most_s):
    parts = pieces(span, most_s)
    assert (parts[0].start, parts[-1].end) == (span.start, span.end)
    assert all(first.end == second.start for first, second in pairwise(parts))
    assert all(part.duration < most_s and part.duration == pytest.approx(parts[0].duration) for part in parts)
