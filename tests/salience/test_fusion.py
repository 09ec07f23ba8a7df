import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.meeting import Track, Turn
from meetsum.salience import score_turns


def turns_of(*texts):
    return [Turn(60.0 * i, 60.0 * i + 10, f"t{i}", "Ana", text) for i, text in enumerate(texts)]


def most_salient(turns):
    return max(turns, key=lambda turn: turn.salience).id


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("yes I think that is so", "the roof budget doubled"),
        ("はいそうですねそうですね", "屋根の予算が倍増"),
        ("对对对好的好的好的", "屋顶预算翻倍"),
        ("हाँ जी ठीक है ठीक है", "छत का बजट दोगुना"),
    ],
)
def test_rare_words_outrank_a_longer_stock_phrase(common, rare):
    scored, weights = score_turns(turns_of(common, common, rare, common), {})
    assert most_salient(scored) == "t2"
    assert weights == {"text": 1.0}


def test_of_equal_words_the_louder_turn_wins_and_each_part_is_recorded():
    loudness = np.zeros(180)
    loudness[60:70] = 6
    scored, weights = score_turns(turns_of("so", "so", "so"), {"loudness": Track(loudness, 1.0)})
    assert weights == pytest.approx({"text": 0.8, "loudness": 0.2})
    assert scored[1].salience_parts == {"text": 0.5, "loudness": 0.8333}
    assert scored[1].salience == 0.5667


def test_a_short_turn_shares_in_the_activity_around_it():
    turns = [Turn(10, 11, "calm", "Ana", "so"), Turn(50, 51, "lively", "Ana", "so")]
    motion = np.zeros(60)
    motion[52:54] = 1
    assert most_salient(score_turns(turns, {"motion": Track(motion, 1.0)})[0]) == "lively"


def test_an_unknown_track_is_left_out_and_an_unknown_stretch_is_ignored():
    tracks = {"pitch": Track(np.full(200, np.nan), 1.0), "loudness": Track(np.arange(100.0), 1.0)}
    scored, weights = score_turns(turns_of("a", "b", "c"), tracks)
    assert set(weights) == {"text", "loudness"}
    assert [turn.salience_parts["loudness"] for turn in scored][:2] == [0.25, 0.75]
    assert scored[2].salience == scored[2].salience_parts["text"]


def test_the_gate_shuts_on_noise_and_opens_to_a_signal_that_agrees_with_itself():
    rng, turns = np.random.default_rng(0), turns_of(*["so"] * 400)
    tracks = {"pitch": Track(rng.random(24_000), 1.0), "loudness": Track(rng.random(400).repeat(60), 1.0)}
    assert set(score_turns(turns, tracks, attention=rng.random((400, 3)))[1]) == {"text", "loudness"}
    assert "focus" in score_turns(turns, {}, attention=rng.random((400, 1)) + rng.random((400, 3)))[1]


def test_the_attention_of_one_listener_is_never_recorded():
    assert score_turns(turns_of("a", "b"), {}, attention=np.array([[1, np.nan], [np.nan, 0]]))[1] == {"text": 1.0}


@given(
    st.lists(st.tuples(st.floats(0, 500), st.floats(0, 40), st.text(max_size=30)), max_size=12),
    st.lists(st.floats(-50, 50) | st.just(np.nan), max_size=60),
)
def test_salience_is_the_weighted_sum_of_its_parts_and_within_bounds(rows, values):
    turns = [Turn(start, start + length, str(i), None, text) for i, (start, length, text) in enumerate(rows)]
    scored, weights = score_turns(turns, {"loudness": Track(np.array(values), 5.0)})
    assert [turn.id for turn in scored] == [turn.id for turn in turns]
    for turn in scored:
        assert 0 <= turn.salience <= 1
        assert turn.salience == pytest.approx(sum(weights[n] * v for n, v in turn.salience_parts.items()), abs=2e-4)
