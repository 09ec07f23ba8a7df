import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.meeting import Meeting, Span, Turn, Word
from meetsum.privacy import voices


def with_corrections(*given):
    return voices.with_corrections(*given).meeting


def heard(speaker, start, text):
    words = tuple(
        Word(start + n, start + n + 1, " " + word.rstrip("~"), 0.1 if "~" in word else 0.9)
        for n, word in enumerate(text.split())
    )
    return Turn(start, words[-1].end, f"t{start}", speaker, text.replace("~", ""), words)


def meeting_of(*turns):
    return Meeting(title="", duration=60, turns=turns)


def file_of(*lines):
    return meeting_of(*(Turn(start, start + len(text.split()), "", who, text) for who, start, text in lines))


FIRST, SECOND = "We order the selves~ from Ana Ruiz today.", "Fine, I will ring them~ at 555 0100."
MEETING = meeting_of(heard("Ana", 0, FIRST), heard("Bo", 20, SECOND))
SECOND_LINE = ("Bo", 20, MEETING.turns[1].text)


def texts(meeting):
    return [(turn.speaker, turn.text) for turn in meeting.turns]


def test_a_changed_word_keeps_its_time_and_is_certain():
    fixed = with_corrections(MEETING, file_of(("Ana", 0, "We order the shelves from Ana Ruiz today."), SECOND_LINE))
    assert fixed.turns[0].words[3] == Word(3, 4, " shelves", 1.0)
    assert fixed.turns[0].text == "We order the shelves from Ana Ruiz today."


def test_in_redacted_captions_pseudonyms_and_bleeps_stand_for_what_was_heard():
    captions = file_of(
        ("Person A", 0, "[synthetic voice] We order the [unclear] from Person A today."),
        ("P2", 9, "Fine, I will ring them at [removed]."),
    )
    fixed = with_corrections(MEETING, captions)
    assert texts(fixed) == texts(MEETING)
    assert (fixed.turns[0].words[3].confidence, fixed.turns[1].words[4].confidence) == (0.1, 1.0)


@pytest.mark.parametrize(
    ("typed", "left_out", "result", "spans"),
    [
        ("We order the [removed] from Ana Ruiz today.", [], None, [Span(3, 4)]),
        ("We order [removed] from Ana Ruiz today.", [], None, [Span(2, 4)]),
        ("We [unclear] the selves from Ana Ruiz today.", [], None, [Span(1, 2)]),
        ("We order the selves from Ana Ruiz Person D.", [], None, [Span(7, 8)]),
        ("We order the selves from Ana [removed].", [Span(9, 19)], None, [Span(6, 8)]),
        ("We order the [unclear] from Ana Ruiz today.", [], "We order the selves from Ana Ruiz today.", []),
    ],
)  # fmt: skip
def test_words_that_are_hidden_by_hand_are_removed(typed, left_out, result, spans):
    fixed = voices.with_corrections(MEETING, file_of(("Ana", 0, typed), SECOND_LINE), left_out)
    hidden, private = voices.without_covered(fixed.meeting, fixed.covered)
    assert (hidden.turns[0].text, private) == (result or re.sub(r"\[unclear\]|Person D", "[removed]", typed), spans)


def test_a_plans_own_pseudonyms_stand_for_names_too():
    captions = file_of(("P1", 0, "We order the shelves from P1 today."), SECOND_LINE)
    assert with_corrections(MEETING, captions, (), ["P1"]).turns[0].text == "We order the shelves from Ana Ruiz today."


def test_in_json_only_the_edited_turn_loses_its_doubt():
    edited = replace(MEETING.turns[0], text="We order the shelves from Ana Ruiz today.")
    fixed = with_corrections(MEETING, meeting_of(edited, MEETING.turns[1]))
    assert (fixed.turns[0].text, fixed.turns[1]) == (edited.text, MEETING.turns[1])


def test_missed_words_join_their_line_and_a_missed_line_gets_its_speaker():
    lines = [("Ana", 0, f"{MEETING.turns[0].text} Agreed?"), ("Bo", 12, "Yes."), ("Bo", 19, f"Well. {SECOND_LINE[2]}")]
    fixed = with_corrections(MEETING, file_of(*lines))
    assert texts(fixed) == [(who, text) for who, _, text in lines]
    assert [turn.start for turn in fixed.turns] == [0, 12, 19.7]


def test_words_said_at_once_stay_with_their_speakers():
    both = meeting_of(heard("Ana", 0, "one two three four five six"), heard("Bo", 2, "no never"))
    captions = file_of(("A", 0, "one two three four"), ("B", 2, "no never"), ("A", 4, "five six"))
    assert texts(with_corrections(both, captions)) == texts(both)


def test_a_transcript_of_the_whole_recording_does_not_bring_back_what_is_left_out():
    whole = file_of(("Ana", 0, MEETING.turns[0].text), ("Ana", 8, "We fire the cook today. Fine, I will."), SECOND_LINE)
    assert texts(with_corrections(MEETING, whole, [Span(9, 19)])) == texts(MEETING)


@pytest.mark.parametrize(
    ("given_file", "cause"),
    [
        (file_of(("Cy", 0, "The weather was dreadful all through the spring.")), "not this recording's"),
        (file_of(("Ana", 0, f"We order {'many ' * 40} the selves from Ana Ruiz today."), SECOND_LINE), "time for"),
        (file_of(("Cy", 0, "word " * 700_000)), "up to"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(given_file, cause):
    with pytest.raises(InputError, match=cause):
        with_corrections(MEETING, given_file)


@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from(["", "new", "two words", "the"])), max_size=3))
def test_any_small_edit_is_taken_word_for_word_and_in_order_of_time(edits):
    words = MEETING.turns[0].text.split()
    for place, text in edits:
        words[place] = text
    text = " ".join(" ".join(words).split())
    fixed = with_corrections(MEETING, file_of(("Ana", 0, text), SECOND_LINE))
    assert texts(fixed) == [("Ana", text), SECOND_LINE[::2]]
    times = [time for turn in fixed.turns for word in turn.words for time in (word.start, word.end)]
    assert times == sorted(times)


def test_unseen_characters_are_no_part_of_a_word():
    edited = file_of(("Ana", 0, "\x1b[32mWe order the shelves from Ana Ruiz today.\0"), SECOND_LINE)
    assert with_corrections(MEETING, edited).turns[0].text == "We order the shelves from Ana Ruiz today."
