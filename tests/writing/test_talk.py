import numpy as np

from meetsum.engines.spotter import TAGS
from meetsum.writing.talk import Talk


def decision_likelihoods(speakers):
    count = len(speakers)
    talk = Talk(speakers, ["we will go with that one"] * count, np.ones((count, len(TAGS))), np.zeros(count))
    return dict(zip(speakers, talk.likelihood("decision"), strict=True))


def test_in_a_large_call_a_passing_speaker_settles_less_than_the_chair():
    found = decision_likelihoods([speaker for guest in range(40) for speaker in ("chair", guest)])
    assert found["chair"] == 1 > 0.5 > found[7]


def test_equals_and_unknown_speakers_all_settle_things():
    assert set(decision_likelihoods([*"ABCAB" * 2]).values()) == set(decision_likelihoods([None] * 9).values()) == {1}
