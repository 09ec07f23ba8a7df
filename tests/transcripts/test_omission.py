from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import ChatMessage, Meeting, Span, Speech, Turn, Word, merge_spans, participants_of
from meetsum.transcripts import without

TURNS = (
    Turn(
        0,
        3,
        "t1",
        "Ana",
        "One secret three",
        tuple(Word(i, i + 1, w) for i, w in enumerate([" One", " secret", " three"])),
    ),
    Turn(3, 9, "t2", "Bo", "Without word times"),
)
MEETING = Meeting(
    title="",
    duration=9,
    turns=TURNS,
    participants=participants_of(TURNS),
    chat=(ChatMessage("c1", "Bo", 1.5, "psst"),),
    speech=(Speech(0, 3, "Ana"), Speech(3, 9, "Bo")),
)


def test_words_chat_and_speech_in_a_span_go():
    left = without(MEETING, [Span(1.2, 1.8)])
    assert [turn.text for turn in left.turns] == ["One three", "Without word times"]
    assert left.chat == ()
    assert left.speech[:2] == (Speech(0, 1.2, "Ana"), Speech(1.8, 3, "Ana"))


def test_a_turn_without_word_times_goes_whole_and_its_speaker_with_it():
    assert [person.name for person in without(MEETING, [Span(8, 8.5)]).participants] == ["Ana"]


@given(st.lists(st.tuples(st.floats(0, 9), st.floats(0.01, 4))))
def test_nothing_that_is_left_lies_in_a_span(pairs):
    spans = merge_spans(Span(start, start + length) for start, length in pairs)
    left = without(MEETING, spans)
    kept = [*left.speech, *(part for turn in left.turns for part in turn.words or [turn])]
    assert not any(part.overlap(span) for part in kept for span in spans)
