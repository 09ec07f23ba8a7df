import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Turn, Word
from meetsum.privacy.voices.words import text_of, words_of


@given(st.lists(st.text("ab -[会議。", max_size=5), min_size=1))
def test_written_words_keep_the_text_and_the_order_of_time(texts):
    heard = tuple(Word(n, n + 0.8, text) for n, text in enumerate(texts))
    words = words_of(Turn(0, len(texts), "t1", None, "".join(texts), heard))
    assert text_of(words) == "".join(texts).rstrip()
    assert np.all(np.diff([time for word in words for time in (word.start, word.end)]) > -1e-9)


def test_a_word_in_pieces_is_as_doubtful_as_its_worst_piece():
    heard = (Word(0, 1, " a"), Word(1, 2, " follow", 0.9), Word(2, 3, "-up", 0.2))
    assert words_of(Turn(0, 3, "t1", None, "a follow-up", heard)) == [heard[0], Word(1, 3, " follow-up", 0.2)]
