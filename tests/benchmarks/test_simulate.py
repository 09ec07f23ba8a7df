import numpy as np
import soundfile

from benchmarks.simulate import FIRST_TEST_SEED, choose_voices, simulate


def test_dev_and_test_share_no_voice(data):
    rng = np.random.default_rng(0)
    dev, test = (choose_voices(seed, 15, rng) for seed in (0, FIRST_TEST_SEED))
    assert not set(dev) & set(test)
    assert [voice.name.startswith("libri") for voice in dev[:6]] == [True] * 5 + [False]


def test_the_truth_marks_where_the_sound_is(data, tmp_path):
    path = simulate(7, 3, 1, tmp_path)
    samples, rate = soundfile.read(path)
    rows = [line.split() for line in path.with_suffix(".rttm").read_text(encoding="utf-8").splitlines()]
    spoken = np.zeros(len(samples), bool)
    for row in rows:
        spoken[round(float(row[3]) * rate) :][: round(float(row[4]) * rate)] = True
    assert len(samples) == 60 * rate
    assert len({row[7] for row in rows}) == 3
    assert samples[spoken].std() > 4 * samples[~spoken].std()


def test_a_seed_always_gives_the_same_meeting(data, tmp_path):
    first, second = (simulate(7, 2, 0.5, tmp_path / name, whole_utterances=True) for name in "ab")
    for suffix in (".flac", ".rttm", ".stm"):
        assert first.with_suffix(suffix).read_bytes() == second.with_suffix(suffix).read_bytes()
