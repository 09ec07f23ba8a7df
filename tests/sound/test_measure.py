import io
import json

import av
import numpy as np
import pytest
import soundfile
from scipy import signal

from meetsum.errors import SettingsError
from meetsum.meeting import SAMPLE_RATE, Span
from meetsum.sound import direction_changes, measure_sound

FIRST, SECOND = Span(0, 4), Span(4, 8)


def tone(hz, seconds, amplitude=0.1):
    return amplitude * np.sin(2 * np.pi * hz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE)


def babble(seed=0, seconds=4):
    """Noise that comes and goes like syllables."""
    times = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    noise = signal.lfilter([1], [1, -0.8], np.random.default_rng(seed).standard_normal(len(times)))
    return 0.05 * noise * np.where(times % 1 < 0.8, 1, 0.01)


def delayed(samples, seconds):
    hz = np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)
    return np.fft.irfft(np.fft.rfft(samples) * np.exp(-2j * np.pi * hz * seconds))


def measured(*channels, microphones_m=None):
    return measure_sound([np.array(channels, np.float32)], microphones_m)


def bearing_during(sound, span):
    return np.nanmedian(sound.bearing.during(span))


def through_aac(*channels):
    file = io.BytesIO()
    with av.open(file, "w", format="adts") as container:
        stream = container.add_stream("aac", rate=SAMPLE_RATE, layout="stereo")
        stream.bit_rate = 32_000
        frame = av.AudioFrame.from_ndarray(np.array(channels, np.float32), format="fltp", layout="stereo")
        frame.sample_rate = SAMPLE_RATE
        container.mux(stream.encode(frame) + stream.encode(None))
    with av.open(io.BytesIO(file.getvalue())) as container:
        return np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])


def test_energy_is_in_decibels_and_pitch_in_semitones():
    sound = measured(np.concatenate([tone(110, 4), tone(220, 4, amplitude=0.2)]))
    assert sound.energy.during(FIRST) == pytest.approx(-23.0, abs=0.1)
    assert sound.energy.during(SECOND) == pytest.approx(-17.0, abs=0.1)
    assert sound.pitch.during(FIRST) == pytest.approx(45, abs=0.2)
    assert sound.pitch.during(SECOND) == pytest.approx(57, abs=0.2)


def test_noise_has_no_pitch():
    assert np.isnan(measured(babble()).pitch.values).all()


def test_channels_in_opposite_phase_do_not_cancel():
    sound = measured(tone(110, 1), -tone(110, 1))
    assert sound.energy.values == pytest.approx(-23.0, abs=0.1)
    assert sound.pitch.values == pytest.approx(45, abs=0.2)


def test_an_omitted_span_is_unknown_in_every_track():
    voice, gap = babble() + tone(110, 4, 0.01), np.zeros(4 * SAMPLE_RATE)
    sound = measured(np.concatenate([voice, gap, voice / 3]), np.concatenate([voice / 3, gap, voice]))
    for track in (sound.energy, sound.pitch, sound.bearing):
        assert np.isnan(track.during(SECOND)).all()
        assert np.isfinite(track.during(FIRST)).any()


def test_blocks_join_up_without_drift():
    whole = tone(150, 2.05)[None].astype(np.float32)
    split = measure_sound(iter([whole[:, :SAMPLE_RATE], whole[:, SAMPLE_RATE:]]))
    assert len(split.energy.values) == 21
    assert split.energy.values == pytest.approx(measure_sound([whole]).energy.values)


@pytest.mark.parametrize("blocks", [[], [np.zeros((2, 0), np.float32)], [np.zeros((2, 7), np.float32)]])
def test_next_to_no_sound_measures_as_unknown(blocks):
    sound = measure_sound(blocks)
    assert sound.bearing is None
    assert np.isnan(sound.energy.values).all()


@pytest.mark.parametrize(("gain", "delay_s"), [(0.6, 0), (1, 0.0001), (1, 0.004), (0.7, 0.0004), (0, 0)])
def test_a_talker_on_the_left_is_told_from_one_on_the_right(gain, delay_s):
    one, other = babble(1), babble(2)
    left = np.concatenate([one, gain * delayed(other, delay_s)])
    right = np.concatenate([gain * delayed(one, delay_s), other])
    sound = measured(left, right)
    assert bearing_during(sound, FIRST) > 115
    assert bearing_during(sound, SECOND) < 65
    assert np.nanmax(direction_changes(sound.bearing).values) == 1


@pytest.mark.parametrize(
    "channels",
    [
        pytest.param(lambda voice, hiss: [voice], id="mono"),
        pytest.param(lambda voice, hiss: [voice, voice], id="identical"),
        pytest.param(lambda voice, hiss: [voice, voice / 2 + hiss], id="gain"),
        pytest.param(lambda voice, hiss: through_aac(voice, 0.7 * voice), id="lossy"),
        pytest.param(lambda voice, hiss: [voice, 0 * voice], id="dead"),
        pytest.param(lambda voice, hiss: [10 * hiss, voice], id="only-hiss"),
    ],
)
def test_one_signal_gives_no_direction(data, channels):
    voice, _ = soundfile.read(data / "audio" / "meetings" / "ES2004a_0948_94s.flac", frames=20 * SAMPLE_RATE)
    hiss = np.random.default_rng(0).standard_normal(len(voice)) * voice.std() / 100
    assert measured(*channels(voice, hiss)).bearing is None


def test_two_real_headsets_put_their_wearers_on_opposite_sides(data):
    clip = data / "audio" / "two_headsets" / "ES2002a_0674_9s.flac"
    sound = measured(*soundfile.read(clip)[0].T)
    heard = {}
    for row in map(str.split, clip.with_suffix(".words.rttm").read_text(encoding="utf-8").splitlines()):
        heard.setdefault(row[7], []).extend(sound.bearing.during(Span(float(row[3]), float(row[3]) + float(row[4]))))
    assert sorted(map(np.nanmedian, heard.values())) == pytest.approx([0, 180], abs=15)


def test_a_real_linear_array_finds_its_talker(data):
    truth = json.loads((data / "audio" / "array" / "kinect_4ch.json").read_bytes())
    microphones_m = np.array([[x / 1000, 0, 0] for x in truth["mic_x_mm"]])
    sound = measured(*soundfile.read(data / "audio" / "array" / "kinect_4ch.flac")[0].T, microphones_m=microphones_m)
    assert np.nanmedian(sound.bearing.values) == pytest.approx(truth["degrees_from_plus_x_axis"], abs=3)


RING = 0.05 * np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]])


@pytest.mark.parametrize("degrees", [30, 150, 261])
def test_a_ring_hears_all_the_way_round(degrees):
    heading = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0])
    sound = measured(*(delayed(babble(), -position @ heading / 343) for position in RING), microphones_m=RING)
    assert bearing_during(sound, FIRST) == pytest.approx(degrees, abs=3)


@pytest.mark.parametrize("microphones_m", [RING, np.array([[x, 0, 0] for x in (0, 0.04, 0.1, 0.2)])])
def test_copies_of_one_channel_give_an_array_no_direction(microphones_m):
    assert measured(*[babble()] * 4, microphones_m=microphones_m).bearing is None


def test_a_geometry_for_other_channels_is_refused():
    with pytest.raises(SettingsError, match="4 microphones, but the recording has 2"):
        measured(babble(), babble(), microphones_m=RING)
