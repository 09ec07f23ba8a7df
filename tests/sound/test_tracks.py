import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose

from meetsum.meeting import Track, Turn
from meetsum.sound import Sound, direction_changes, relative_to_speaker, sound_tracks

TURNS = [Turn(0, 3, "t1", "Ana", ""), Turn(4, 7, "t2", "Ben", "")]


def track(*values, step_s=1.0):
    return Track(np.array(values, float), step_s)


def most_changes(*degrees):
    return np.nanmax(direction_changes(track(*degrees, step_s=0.2)).values)


def test_each_speaker_is_measured_against_their_own_norm():
    relative = relative_to_speaker(track(-20, -20, -14, -60, -40, -34, -40), TURNS)
    assert_allclose(relative.values, [0, 0, 6, nan, 0, 6, 0])


def test_an_interjection_keeps_its_own_steps():
    turns = [Turn(1, 2, "t2", "Ben", ""), Turn(0, 4, "t1", "Ana", "")]
    assert_allclose(relative_to_speaker(track(50, 70, 50, 52), turns).values, [0, 0, 0, 2])


@given(st.lists(st.floats(-60, 0), min_size=7, max_size=7), st.floats(-20, 20))
def test_moving_a_speaker_nearer_changes_nothing(levels, gain):
    nearer = levels[:4] + [level + gain for level in levels[4:]]
    before, after = (relative_to_speaker(track(*values), TURNS).values for values in (levels, nearer))
    assert_allclose(before, after, atol=1e-4)


def test_moves_are_counted_only_in_the_window_around_them():
    changes = direction_changes(track(*[30] * 5, *[150] * 5, *[30] * 10, *[nan] * 10), window_s=6)
    assert changes.values[[0, 3, 7, 12, 16]].tolist() == [0, 1, 2, 1, 0]
    assert np.isnan(changes.values[-1])


def test_a_cough_a_pause_or_a_sway_is_no_move():
    assert most_changes(30, 30, 30, 150, 30, 30, nan, nan, 40, 42, 38) == 0
    assert most_changes(357, 357, 357, 3, 3, 3) == 0
    assert most_changes(30, 30, 30, nan, 90, nan, 90, 90) == 1


def test_loudness_leaves_out_pauses_and_direction_needs_a_bearing():
    energy, pitch = track(-20, -70, -22), track(50, nan, 50)
    tracks = sound_tracks(Sound(energy, pitch, None), TURNS)
    assert list(tracks) == ["loudness", "pitch"]
    assert_allclose(tracks["loudness"].values, [1, nan, -1])
    assert "direction" in sound_tracks(Sound(energy, pitch, track(30, 30, 90)), TURNS)
