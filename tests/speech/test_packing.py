import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Span, Word, merge_spans
from meetsum.speech.packing import Window, pack


class Hum:
    """Sound throughout, but for a pause at 27 s."""

    duration = 400.0

    def read(self, span):
        times = span.start + np.arange(round(span.duration * 16_000)) / 16_000
        return (np.abs(times - 27) > 0.11).astype(np.float32)


@given(st.lists(st.tuples(st.floats(0, 300), st.floats(0.1, 90)), max_size=12))
def test_windows_hold_all_speech_once_and_never_overflow(stretches):
    speech = [Span(start, start + length) for start, length in stretches]
    windows = list(pack(speech, Hum(), 30))
    pieces = [piece for window in windows for piece in window.pieces]
    assert all(0 < window.duration <= 30 + 1e-6 for window in windows)
    assert all(window.duration >= 25 - 1e-6 for window in windows[:-1])
    assert pieces == sorted(pieces)
    for span in merge_spans(speech):
        assert sum(span.overlap(piece) for piece in pieces) == pytest.approx(span.duration)


def test_long_speech_is_cut_in_a_pause():
    first, _ = pack([Span(0, 50)], Hum(), 30)
    assert first.pieces[-1].end == pytest.approx(27, abs=0.05)


def test_a_word_never_spans_the_silence_that_was_cut_out():
    assert Window((Span(10, 12), Span(100, 105))).place(Word(1.9, 2.5, " so")) == Word(100, 100.5, " so")
