import pytest

from meetsum.errors import SettingsError
from meetsum.identity import rename
from meetsum.meeting import ChatMessage, Meeting, Participant, Speech, Turn, participants_of

TURNS = (Turn(0, 2, "t1", "Speaker 1", "Hi."), Turn(2, 5, "t2", "Ben", "Hi."), Turn(5, 6, "t3", None, "Hm."))
MEETING = Meeting(
    title="T",
    duration=6,
    turns=TURNS,
    participants=participants_of(TURNS, ["Ben"]),
    speech=(Speech(0, 2, "Speaker 1"),),
    chat=(ChatMessage("c1", "Speaker 1", 1, "hi"),),
)


def test_a_name_reaches_turns_speech_chat_and_participants():
    meeting = rename(MEETING, {"speaker 1": " Ana "})
    assert [row.speaker for row in (*meeting.turns, *meeting.speech, *meeting.chat)] == [
        "Ana",
        "Ben",
        None,
        "Ana",
        "Ana",
    ]
    assert meeting.participants == (Participant("Ana", 2), Participant("Ben", 3, inferred=True))


def test_two_labels_with_one_name_merge():
    assert rename(MEETING, {"Speaker 1": "ben"}).participants == (Participant("Ben", 5),)


def test_names_can_be_swapped():
    meeting = rename(MEETING, {"Speaker 1": "Ben", "Ben": "Speaker 1"})
    assert meeting.participants == (Participant("Ben", 2), Participant("Speaker 1", 3))


@pytest.mark.parametrize(("names", "cause"), [({"Speaker 9": "Ana"}, "are Speaker 1, Ben"), ({"Ben": " "}, "empty")])
def test_an_unknown_label_or_an_empty_name_is_refused(names, cause):
    with pytest.raises(SettingsError, match=cause):
        rename(MEETING, names)
