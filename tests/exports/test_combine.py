from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.exports import combine
from meetsum.meeting import ChatMessage, Turn
from meetsum.parts import Part

WORDS = Part(turns=(Turn(5, 6, "x", "Ana", "Hello."),))


def combined(*parts, lengths=()):
    return combine(Path("export"), {Path(f"file{n}"): part for n, part in enumerate(parts)}, dict(lengths).get)


def chat(*messages, **more):
    return Part(chat=tuple(ChatMessage("", "Bo", start, text) for start, text in messages), **more)


@given(st.integers(0, 86_399), st.integers(0, 10 * 3600))
def test_times_of_day_count_from_the_start_even_past_midnight(start, elapsed):
    export = combined(WORDS, Part(started_at=start), chat(((start + elapsed) % 86_400, "hi"), is_time_of_day=True))
    assert export.chat[0].start == elapsed


def test_a_chat_saved_twice_counts_once_but_a_repeated_message_stays():
    export = combined(WORDS, chat((1, "thanks"), (9, "thanks")), chat((1, "thanks"), (4, "link"), (9, "thanks")))
    assert [(message.id, message.text) for message in export.chat] == [
        ("c1", "thanks"),
        ("c2", "link"),
        ("c3", "thanks"),
    ]


def test_the_higher_rank_gives_the_words():
    captions = Part(turns=(Turn(0, 1, "x", None, "hullo"),), rank=-1, notes=("These are captions.",))
    export = combined(captions, WORDS)
    assert ([turn.text for turn in export.turns], export.notes) == (["Hello."], ())


def test_recordings_of_different_lengths_are_not_taken_for_one():
    video, sound = Path("a.mp4"), Path("b.m4a")
    parts = Part(recording=video), Part(recording=sound)
    assert combined(*parts, lengths={video: 600, sound: 601}).recordings == (video, sound)
    with pytest.raises(InputError, match=r"b\.m4a and a\.mp4 seem to be of different meetings"):
        combined(*parts, lengths={video: 600, sound: 90})
    export = combined(WORDS, *parts, lengths={video: 600, sound: 90})
    assert not export.recordings and "only the transcript" in export.notes[0]


def test_a_turn_does_not_end_before_it_starts_where_the_day_wraps():
    late = Part(turns=(Turn(64_790, 64_810, "x", "Ana", "Hello."),), is_time_of_day=True, started_at=0)
    assert [(turn.start, turn.end) for turn in combined(late).turns] == [(64_790, 64_810)]


def test_times_that_could_not_be_stored_are_refused():
    with pytest.raises(InputError, match="export: Its times run to 1001:00:00"):
        combined(WORDS, chat((1001 * 3600, "Hi")))


def test_bytes_of_a_name_that_are_no_text_are_replaced():
    export = combined(WORDS, Part(title="caf\udce9", notes=("\udce9.txt",), recording=Path("a"), speaker="Zo\udceb"))
    assert (export.title, export.notes, export.tracks) == ("caf?", ("?.txt",), {Path("a"): "Zo?"})
