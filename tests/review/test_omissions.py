import json
from dataclasses import fields, replace

import meetsum
from meetsum import Span, review
from meetsum.meeting import Meeting
from meetsum.transcripts import without
from tests.standins.desk import pottery

LEASE = [Span(40, 49)]


def transcript_of(minutes):
    return Meeting(**{field.name: getattr(minutes, field.name) for field in fields(Meeting)})


def shortened():
    return replace(without(pottery(), LEASE), problems=())


def test_the_other_commands_files_are_named_while_they_hold_what_is_left_out(tmp_path, caplog):
    meetsum.save(transcript_of(pottery()), tmp_path)
    meetsum.save(shortened(), tmp_path, formats=[])
    assert "0:40-0:49 is still in the earlier transcript.*" in caplog.text
    caplog.clear()
    meetsum.save(transcript_of(shortened()), tmp_path)
    meetsum.save(shortened(), tmp_path, formats=[])
    assert not caplog.text


def test_a_span_that_comes_back_is_told_of(tmp_path, caplog):
    meetsum.save(shortened(), tmp_path, formats=[])
    meetsum.save(pottery(), tmp_path, formats=[])
    assert "0:40-0:49 was left out before, and is now in the minutes" in caplog.text


def test_text_deleted_by_hand_does_not_live_on_in_the_timed_words(tmp_path):
    meetsum.save(replace(pottery(), problems=(), language="de"), tmp_path / "own", formats=[])
    stored = tmp_path / "own" / "minutes.json"
    record = json.loads(stored.read_bytes())
    assert "landlord" in record["turns"][4]["text"]
    record["turns"][4]["text"] = "Never mind."
    stored.write_text(json.dumps(record), encoding="utf-8")
    review.render_again(stored, tmp_path / "shared")
    meetsum.transcribe_into(stored, tmp_path / "again")
    for folder in ("shared", "again"):
        assert not [path.name for path in (tmp_path / folder).iterdir() if b"landlord" in path.read_bytes()]
    turns = json.loads((tmp_path / "shared" / "minutes.json").read_bytes())["turns"]
    assert [bool(turn["words"]) for turn in turns].count(False) == 1
