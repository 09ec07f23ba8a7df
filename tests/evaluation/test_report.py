import json
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from meetsum.errors import InputError, MeetsumError
from meetsum.evaluation import evaluate, minutes_scores, read_annotation, read_rttm, read_stm
from meetsum.meeting import Meeting, Turn
from meetsum.minutes import Action, Decision, Item, Minutes, Topic
from meetsum.stored import to_json
from meetsum_cli.evaluate import evaluate as command


def stored(meeting, folder):
    (folder / "result.json").write_text(to_json(meeting), encoding="utf-8")
    return folder / "result.json"


@pytest.fixture
def perfect(sample):
    """The sample's own truth, written as minutes."""
    turns, truth = read_stm(sample / "library.stm"), read_annotation(sample / "library.truth.json")

    def line(item):
        return {"text": item.text, "evidence": (min(turns, key=lambda turn: abs(turn.start - item.at)).id,)}

    return Minutes(
        title="Library",
        duration=turns[-1].end,
        turns=tuple(turns),
        speech=tuple(read_rttm(sample / "library.rttm")),
        summary=(Item(text=truth.summary, evidence=()),),
        decisions=tuple(Decision(**line(item), status="agreed") for item in truth.decisions),
        actions=tuple(Action(**line(item), owner=item.owner) for item in truth.actions),
        problems=tuple(Item(**line(item)) for item in truth.problems),
        topics=tuple(Topic(title="", start=topic.start, end=topic.start) for topic in truth.topics),
    )


def test_the_truth_itself_gets_full_marks_from_the_command(perfect, sample, tmp_path):
    references = [str(sample / f"library.{kind}") for kind in ("rttm", "stm", "truth.json")]
    run = CliRunner().invoke(command, [str(stored(perfect, tmp_path)), *references], catch_exceptions=False)
    speakers, words, minutes = (json.loads(run.stdout)[reference] for reference in references)
    assert (speakers["der"], speakers["speakers"], words["wer"], words["cpwer"]) == (0, 3, 0, 0)
    assert [minutes[section]["f1"] for section in ("decisions", "actions", "problems")] == [1, 1, 1]
    assert (minutes["evidence_right"], minutes["owner_right"], minutes["traps_fired"]) == (1, 1, 0)
    assert (minutes["topics"]["pk"], minutes["summary_rouge"]["rouge2"]) == (0, 1)


def test_empty_minutes_of_a_real_meeting_score_as_no_boundaries(data):
    scores = minutes_scores(Minutes(title="", duration=0, turns=()), read_annotation(data / "ami" / "ES2003b.json"))
    assert scores["topics"]["pk"] == scores["topics"]["pk_no_boundaries"] > 0.2
    assert (scores["links"]["precision"], scores["links"]["recall"]) == (None, 0)
    assert scores["minutes_rouge"]["rouge1"] == 0


@pytest.mark.parametrize(
    ("name", "advice"),
    [("library.rttm", "from a recording"), ("library.truth.json", "minutes.json"), ("a.m4a", ".stm")],
)
def test_a_reference_that_does_not_suit_the_result_is_refused(sample, tmp_path, name, advice):
    transcript = Meeting(title="", duration=1, turns=(Turn(0, 1, "t1", "Ana", "Hello"),))
    with pytest.raises(InputError, match=advice):
        evaluate(stored(transcript, tmp_path), [sample / name])


def test_plain_text_gives_a_word_error_rate(perfect, tmp_path):
    reference = tmp_path / "words.txt"
    reference.write_text("hello to you all", encoding="utf-8")
    result = stored(replace(perfect, turns=(Turn(0, 1, "t1", "Ana", "Hello, you all."),)), tmp_path)
    assert evaluate(result, [reference])[str(reference)]["wer"] == 0.25


def test_a_missing_library_names_the_extra(perfect, sample, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jiwer", None)
    with pytest.raises(MeetsumError, match=r"jiwer.*\[evaluate\]"):
        evaluate(stored(perfect, tmp_path), [sample / "library.stm"])
