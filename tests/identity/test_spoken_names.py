import pytest

from meetsum.identity import infer_names
from meetsum.meeting import Meeting, Turn, participants_of

ANSWER = "The figures are nearly done now."


def names(*lines):
    speakers = [f"Speaker {who}" if isinstance(who, int) else who for who, _ in lines]
    turns = tuple(Turn(i, i + 1, f"t{i}", speakers[i], text) for i, (_, text) in enumerate(lines))
    meeting = infer_names(Meeting(title="T", duration=9, turns=turns, participants=participants_of(turns)))
    assert [person.name for person in meeting.participants] == list(dict.fromkeys(t.speaker for t in meeting.turns))
    return [person.name + "?" * person.inferred for person in meeting.participants]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hello, my name is Ana Ruiz.", "Ana Ruiz"),
        ("Hi, I'm Zoë and I run sales.", "Zoë"),
        ("Good morning, I'm Priya.", "Priya"),
        ("Hi everyone, this is Priya from finance.", "Priya"),
        ("Hello, my name is Amber.", "Amber"),
        ("I'm Mark, the nurse.", "Mark"),
        ("Hi all, Priya here, from legal.", "Priya"),
    ],
)
def test_people_who_introduce_themselves_are_named(text, name):
    assert names((1, text)) == [f"{name}?"]


@pytest.mark.parametrize(
    "call", ["Okay, Priya, can you update us?", "What do you think, Priya?", "Over to you, Priya."]
)
def test_someone_who_is_addressed_and_answers_is_named(call):
    assert names((1, call), (2, ANSWER)) == ["Speaker 1", "Priya?"]


@pytest.mark.parametrize(
    "text",
    [
        "I'm Irish.",
        "I'm Priya's manager.",
        "This is Priya, our new hire.",
        "Is Priya here?",
        "Right, can you start?",
        "Could you do it, Friday?",
        "He said I'm Priya.",
        "He said my name is Gonzalo.",
        "Budget?",
        "I spoke to Priya.",
        "Thanks, Priya.",
    ],
)
def test_other_capitalised_words_name_nobody(text):
    assert names((2, ANSWER), (1, text), (2, ANSWER)) == ["Speaker 2", "Speaker 1"]


@pytest.mark.parametrize("reply", ["Yeah.", "I think Priya has dropped off the call."])
def test_a_murmur_or_an_answer_on_her_behalf_names_nobody(reply):
    assert names((1, "So, Priya, can you start?"), (2, reply)) == ["Speaker 1", "Speaker 2"]


def test_a_name_that_two_answer_to_goes_to_neither():
    call = (1, "So, Priya, can you start?")
    assert names(call, (2, ANSWER), call, (3, ANSWER)) == ["Speaker 1", "Speaker 2", "Speaker 3"]


def test_known_names_are_neither_changed_nor_given_twice():
    assert names(("Ana Ruiz", "I'm Bea."), (2, "I'm Ana.")) == ["Ana Ruiz", "Speaker 2"]


@pytest.mark.parametrize("label", ["SPEAKER_00", "Speaker A"])
def test_other_tools_anonymous_labels_are_named_too(label):
    assert names((label, "My name is Priya Shah.")) == ["Priya Shah?"]
