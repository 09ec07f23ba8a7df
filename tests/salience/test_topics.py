import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Slide, Span, Turn
from meetsum.salience import segment


def turns_of(texts):
    return [Turn(i, i + 1, f"t{i}", None, text) for i, text in enumerate(texts)]


@given(st.lists(st.tuples(st.text("ab c.", max_size=90), st.floats(0, 1)), min_size=1, max_size=60))
def test_every_turn_is_in_one_topic(rows):
    texts, openings = zip(*rows, strict=True)
    assert [turn for topic in segment(turns_of(texts), np.array(openings)) for turn in topic] == list(range(len(rows)))


def test_without_a_spotter_a_change_of_words_is_a_border():
    rng = np.random.default_rng(0)
    subjects = ["Ofen Mehl Teig Brot Hefe Salz", "Lohn Steuer Konto Bank Zins Kredit"]
    texts = [" ".join(rng.choice(f"{subject} und die der".split(), 12)) for subject in subjects for _ in range(30)]
    assert segment(turns_of(texts), np.zeros(60)) == [range(30), range(30, 60)]


def test_a_new_slide_opens_a_topic_that_the_words_only_hint_at():
    turns = [Turn(10 * n, 10 * n + 9, str(n), "Ana", "we talk on and on about this " * 3) for n in range(20)]
    openings = np.zeros(20)
    openings[9] = 0.2
    slides = [Slide("Roof", (), (Span(0, 98),), 0), Slide("Fees", (), (Span(98, 200),), 98)]
    assert segment(turns, openings) == [range(20)]
    assert segment(turns, openings, slides) == [range(9), range(9, 20)]
