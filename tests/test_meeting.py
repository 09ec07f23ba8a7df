from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Meeting, Span, Turn, Word, merge_spans

spans = st.lists(st.tuples(st.integers(0, 50), st.integers(1, 9)).map(lambda pair: Span(pair[0], sum(pair))))


@given(spans)
def test_merged_spans_cover_the_same_time_once(given_spans):
    merged = merge_spans(given_spans)
    assert [s for span in merged for s in range(span.start, span.end)] == sorted(
        {s for span in given_spans for s in range(span.start, span.end)}
    )
    assert all(first.end < second.start for first, second in pairwise(merged))


def test_short_gaps_are_closed():
    assert merge_spans([Span(3, 4), Span(0, 1), Span(1.5, 2)], 0.5) == [Span(0, 2), Span(3, 4)]


def test_a_text_changed_by_hand_keeps_its_times_only_word_for_word():
    def worded(text):
        heard = (Word(0, 1, " Ask"), Word(5, 6, " Jon."))
        (turn,) = (
            Meeting(title="", duration=6, turns=(Turn(0, 6, "t1", None, text, heard, original="Ask Yon."),))
            .as_worded()
            .turns
        )
        return [(word.start, word.text) for word in turn.words], turn.original

    assert worded("Ask Jon.") == ([(0, " Ask"), (5, " Jon.")], "Ask Yon.")
    assert worded("Ask John.") == ([(0, " Ask"), (5, " John.")], None)
    assert worded("Ask.") == ([], None)
