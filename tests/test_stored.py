import datetime
import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.meeting import ChatMessage, Meeting, Participant, Speech, Turn, Word
from meetsum.minutes import Action, Decision, Item, Minutes, Topic
from meetsum.stored import from_json, schema, to_json

DAY = datetime.date(2026, 3, 10)
MINUTES = Minutes(
    title="Café plan",
    date=DAY,
    duration=9.0,
    language="en",
    participants=(Participant("Zoë", 2.0, inferred=True),),
    turns=(Turn(1.0, 3.0, "t1", "Zoë", "Yes.", (Word(1.0, 3.0, " Yes."),), "Yas.", 0.5, {"duration": 0.12345}),),
    chat=(ChatMessage("c1", None, 2.0, "hi"),),
    speech=(Speech(1.0, 3.0, "Zoë"),),
    models={"writer": "small"},
    notes=("Cut short.",),
    decisions=(Decision(text="Go.", evidence=("t1",), status="agreed"),),
    actions=(Action(text="Do.", evidence=("c1",), owner="Zoë", due="today", due_date=DAY),),
    topics=(Topic(title="Plan", start=0.0, end=9.0, points=(Item(text="Yes.", evidence=("t1",), quoted=True),)),),
    next_meeting=Item(text="Monday.", evidence=("t1",)),
)
TURN = {"id": 1, "speaker": None, "start": 0, "end": 2, "text": "Hi"}


def stored(**changes):
    return json.dumps({"format": 1, "title": "T", "duration": 2, "turns": [TURN], **changes})


def test_minutes_come_back_whole_and_fit_their_schema():
    text = to_json(MINUTES)
    assert from_json(text) == MINUTES
    assert next(iter(json.loads(text).items())) == ("format", 1)
    jsonschema.validate(json.loads(text), schema(Minutes))


@given(st.text(), st.floats(0, 1e5))
def test_any_words_come_back_with_times_to_the_millisecond(text, end):
    meeting = Meeting(title=text, duration=end, turns=(Turn(0, end, "t1", text, text),))
    assert from_json(to_json(meeting)).turns == (Turn(0, round(end, 3), "t1", text, text),)


def test_a_minimal_file_with_integer_ids_and_unknown_keys_loads():
    assert from_json(stored(mood="good")) == Meeting(title="T", duration=2, turns=(Turn(0, 2, "1", None, "Hi"),))
    assert from_json(stored(actions=[{"text": "Do", "evidence": [1]}])).actions == (Action(text="Do", evidence=("1",)),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (stored(format=2), "format 2.*Upgrade"),
        (stored(chat=[TURN]), "'1' is used twice"),
        (stored(turns=[{**TURN, "end": float("nan")}]), "turns.0.end.*finite"),
        (stored(turns=[{**TURN, "start": 5}]), "from 5 to 2"),
        (stored(turns=[{"id": 1}]), "turns.0.start"),
        (stored()[:-9], "damaged"),
        ("[" * 100_000, "damaged"),
        ("[1]", "not a meetsum transcript"),
    ],
    ids=lambda value: value[-20:],
)
def test_faulty_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        from_json(text)


@pytest.mark.parametrize(("name", "kind"), [("transcript", Meeting), ("minutes", Minutes)])
def test_published_schemas_are_current(name, kind):
    published = Path(__file__).parent.parent / "docs" / f"{name}.schema.json"
    assert json.loads(published.read_bytes()) == schema(kind), "run: python -m meetsum.stored docs"


@pytest.mark.parametrize(
    "change",
    [{"left_out": [{"start": 0, "end": 1e300}]}, {"topics": [{"title": "", "start": -1e300, "end": 1}]}],
)
def test_any_absurd_time_is_refused(change):
    with pytest.raises(InputError, match=r"a time of 1e\+300"):
        from_json(json.dumps(json.loads(to_json(MINUTES)) | change))
