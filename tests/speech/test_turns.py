from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import MAX_TURN_S, Speech, Word
from meetsum.speech import make_turns, without_phantoms


def spoken(text, start=0.0, step=0.5):
    return [Word(start + i * step, start + (i + 1) * step, f" {word}") for i, word in enumerate(text.split())]


def summary(turns):
    return [(turn.speaker, turn.text) for turn in turns]


@given(
    st.lists(st.tuples(st.floats(0, 3), st.floats(0, 1.2), st.sampled_from([" a", " b.", " c?"])), max_size=150),
    st.lists(st.tuples(st.floats(0, 200), st.floats(0.1, 30), st.sampled_from("ABC")), min_size=1),
)
def test_every_word_is_kept_in_order_in_a_short_turn_with_a_speaker(steps, stretches):
    words, now = [], 0.0
    for pause, length, text in steps:
        words.append(Word(now + pause, now := now + pause + length, text))
    turns = make_turns(words, [Speech(start, start + length, speaker) for start, length, speaker in stretches])
    assert [word for turn in turns for word in turn.words] == words
    assert all(turn.speaker in "ABC" and turn.duration <= MAX_TURN_S for turn in turns)
    assert len({turn.id for turn in turns}) == len(turns)


def test_words_outside_all_speech_go_to_the_nearest_speaker():
    turns = make_turns(spoken("Hello.", 2) + spoken("Goodbye.", 18), [Speech(0, 1, "A"), Speech(20, 21, "B")])
    assert summary(turns) == [("A", "Hello."), ("B", "Goodbye.")]


def test_a_murmur_does_not_cut_a_sentence():
    speech = [Speech(0, 1, "A"), Speech(1, 1.5, "B"), Speech(1.5, 3, "A")]
    assert summary(make_turns(spoken("We will ship it on Friday."), speech)) == [("A", "We will ship it on Friday.")]


def test_a_late_border_moves_to_the_sentence_end():
    turns = make_turns(spoken("Can you call? Yes I can."), [Speech(0, 1.9, "A"), Speech(1.9, 3, "B")])
    assert summary(turns) == [("A", "Can you call?"), ("B", "Yes I can.")]


def test_a_voice_without_words_is_no_speaker():
    speech = [Speech(0, 1, "Speaker 1"), Speech(5, 7, "Speaker 2")]
    turns, kept = without_phantoms(make_turns(spoken("Good morning.", 5), speech), speech)
    assert summary(turns) == [("Speaker 1", "Good morning.")]
    assert kept == [Speech(5, 7, "Speaker 1")]
