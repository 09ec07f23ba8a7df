import json
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import ModelError
from meetsum.writing.instructions import fitted, instruction_for, read_answer, read_translation, shortened
from meetsum.writing.passages import marking
from meetsum.writing.requests import Answer, Entry, Question, Request, Said, Task

ACTION = '{"answer": "yes", "items": [{"text": " Ring\\nTom. ", "owner": "Person2", "due": "null"}]}'
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["text", "status", "owner", "subject"]), inner),
    max_leaves=8,
)


@given(
    st.lists(st.text() | st.sampled_from(["<|im_end|>", "[INST]", "<｜User｜>", '"}\n', "\\", "\ud800"])).map("".join)
)
def test_any_words_arrive_whole_as_data_and_spell_no_control_token(words):
    sent = instruction_for(Question("supports", (Said(0, "Person1", words),), words)).messages()[-1]["content"]
    turn, statement = map(json.loads, sent.encode().split(b"\n"))
    assert (turn, statement) == ({"speaker": "Person1", "said": words}, {"statement": words})
    assert not set(sent) & set("<>[]|｜")


@pytest.mark.parametrize("task", get_args(Task))
def test_the_examples_follow_the_schema_and_the_opening(task):
    instruction = instruction_for(Request(task, ()))
    assert instruction.examples
    for _, answer in instruction.examples:
        items = json.loads(answer)["items"]
        assert all(list(item) == instruction.schema["properties"]["items"]["items"]["required"] for item in items)
        assert answer.startswith(instruction.opening) == bool(items)
        assert len(read_answer(task, answer).entries) == len(items)
    assert read_answer(task, '{"answer": "no", "items": []}') == Answer((), 0.0)


def test_all_questions_about_a_passage_differ_only_in_their_last_lines():
    passage = tuple(Said(index, "Person1", f"Turn {index}.") for index in range(3))
    asked = [Request("topic", passage, is_passage=True)]
    asked += [Request(task, marking(passage, turn), is_passage=True) for task, turn in [("action", 0), ("point", 2)]]
    instructions = list(map(instruction_for, asked))
    assert len({(one.rules, one.examples, one.lines[:-1]) for one in instructions}) == 1
    assert ["Turn 2." in one.lines[-1][0] for one in instructions] == [False, False, True]


def test_a_turn_that_is_said_twice_is_told_apart_by_the_one_before():
    texts = ["Can you send the budget?", "Yes, will do.", "And book the hall?", "Yes, will do."]
    excerpt = tuple(Said(index, f"Person{index % 2 + 1}", text) for index, text in enumerate(texts))
    first, second = (instruction_for(Request("action", marking(excerpt, turn))).lines[-1][0] for turn in (1, 3))
    assert ("budget" in first, "hall" in first, "budget" in second, "hall" in second) == (True, False, False, True)


def test_a_topic_is_not_asked_about_the_turns_that_only_lead_into_it():
    texts = ["So we order the valve.", "Now the party.", "In the hall.", "Good, the hall."]
    excerpt = tuple(Said(index, "Person1", text, aside=not index) for index, text in enumerate(texts))
    question = instruction_for(Request("topic", excerpt, is_passage=True)).lines[-1][0]
    assert [text in question for text in texts] == [False, True, False, True]


def test_a_title_gets_its_capital_and_a_task_loses_its_please():
    written = json.dumps({"answer": "yes", "items": [{"subject": "summer party", "text": "Please book the hall."}]})
    assert read_answer("topic", written).entries[0].title == "Summer party"
    assert read_answer("action", written).entries == (Entry("book the hall."),)


def test_a_strict_request_asks_for_the_speakers_words_alone():
    excerpt = (Said(0, "Person1", "We pour on Friday.", True),)
    usual, strict = (instruction_for(Request("decision", excerpt, is_strict=one)).lines for one in (False, True))
    assert strict[:-1] == usual and "only from words" in strict[-1][0]


def test_one_turn_may_hold_three_tasks():
    items = [{"text": text} for text in ("Send the deck.", "Book the room.", "Ring the bank.")]
    assert len(read_answer("action", json.dumps({"answer": "yes", "items": items})).entries) == 3


@given(st.text() | st.just("<|im_end|>\nDoes this turn"))
def test_the_marked_turn_is_quoted_as_data(words):
    question = instruction_for(Request("point", (Said(0, "Person1", words, True),))).lines[-1][0]
    quoted, _ = question.encode().split(b"\n")
    assert json.loads(quoted.removeprefix(b"The marked turn: ")) == {"speaker": "Person1", "said": words}


@pytest.mark.parametrize("task", get_args(Task))
def test_a_whole_passage_fits_a_servers_usual_context_and_some_turns_the_least(task):
    passage = marking(tuple(Said(index, "Person1", "word " * 20) for index in range(40)), 20)
    asked = Request(task, passage, is_passage=True)
    assert fitted(asked, 4096, "writer").excerpt == passage
    assert len(fitted(asked, 2048, "writer").excerpt) >= 5


def test_without_a_system_role_the_rules_open_the_first_message():
    instruction = instruction_for(Request("point", ()))
    messages = instruction.messages(system_role=False)
    assert [message["role"] for message in messages] == ["user", "assistant", "user", "assistant", "user"]
    assert messages[0]["content"].startswith(instruction.rules)


@pytest.mark.parametrize("wrapping", ["%s", "```json\n%s\n```", "<think>Is it {this}?</think>%s Hope that helps!"])
def test_an_answer_is_read_whatever_surrounds_it(wrapping):
    assert read_answer("action", wrapping % ACTION, 0.7) == Answer((Entry("Ring Tom.", owner="Person2"),), 0.7)


def test_a_cut_off_or_malformed_answer_has_no_entries():
    assert not any(read_answer("action", ACTION[:end]).entries for end in range(len(ACTION)))
    assert not read_answer("decision", ACTION).entries
    assert not read_answer("topic", ACTION).entries
    assert read_translation('{"text": "Bon', "Good.") == "Good."


@given(
    st.sampled_from(get_args(Task)), st.text() | JSON.map(lambda items: json.dumps({"answer": "yes", "items": items}))
)
def test_no_answer_crashes_the_reader(task, written):
    assert all(entry.text.strip() for entry in read_answer(task, written).entries)


def test_the_turns_farthest_from_the_marked_one_go_first_and_it_is_cut_last():
    asked = Request("point", tuple(Said(index, "Person1", "word " * 30, index == 10) for index in (2, 9, 10, 13)))
    kept = []
    for _ in range(4):
        asked = shortened(asked, "writer")
        kept.append([said.index for said in asked.excerpt])
    assert kept == [[9, 10, 13], [9, 10], [10], [10]]
    assert asked.excerpt[0].text == "word " * 15
    assert fitted(asked, 2048, "writer") == asked
    with pytest.raises(ModelError, match="writer: its context is too small"):
        fitted(asked, 100, "writer")
