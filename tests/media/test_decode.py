import socket

import numpy as np
import pytest
from scipy.signal import correlate

from meetsum.errors import InputError
from meetsum.media import audio_blocks, load_audio
from meetsum.meeting import Span

FORMATS = [
    ("wav", "pcm_s16le", 8_000),
    ("flac", "flac", 44_100),
    ("mp3", "libmp3lame", 22_050),
    ("m4a", "aac", 48_000),
    ("mp4", "aac", 32_000),
    ("mov", "aac", 44_100),
    ("mkv", "flac", 48_000),
    ("webm", "libopus", 48_000),
    ("ogg", "libopus", 48_000),
]


def whole(path, omitted=()):
    with load_audio(path, omitted) as audio:
        return audio.read(Span(0, audio.duration)), audio.notes


@pytest.fixture
def sound(sample_sound):
    return sample_sound[:, : 10 * 16_000]


@pytest.mark.parametrize(("suffix", "codec", "rate"), FORMATS)
def test_every_container_gives_the_same_sound_at_the_same_time(tmp_path, encode, sound, suffix, codec, rate):
    path = encode(tmp_path / f"ü a.{suffix}", sound, codec=codec, rate=rate, picture=suffix in "mp4 mov mkv")
    samples, notes = whole(path)
    original = sound.mean(axis=0)
    likeness = correlate(samples, original) / np.linalg.norm(samples) / np.linalg.norm(original)
    assert len(samples) / 16_000 == pytest.approx(10, abs=0.1)
    assert abs(likeness.argmax() - len(original) + 1) < 0.03 * 16_000
    assert likeness.max() > 0.9
    assert notes == ()


@pytest.mark.parametrize("channels", [1, 2, 3, 6, 8, 16])
def test_any_number_of_channels_is_kept_apart(tmp_path, channels):
    import soundfile

    levels = np.linspace(0.1, 0.8, channels)
    soundfile.write(tmp_path / "a.wav", np.ones((48_000, channels)) * levels, 48_000)
    (block,) = audio_blocks(tmp_path / "a.wav")
    assert block[:, 8000] == pytest.approx(levels, abs=0.01)


def test_the_rate_that_frames_have_outranks_the_header(tmp_path, encode, sound):
    """HE-AAC's header gives half the true rate, which other tools play at the wrong speed. Here too they disagree."""
    parts = [encode(tmp_path / f"{rate}.aac", sound, codec="aac", rate=rate) for rate in (24_000, 48_000)]
    (tmp_path / "both.aac").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(whole(tmp_path / "both.aac")[0]) / 16_000 == pytest.approx(20, abs=0.3)


def test_all_audio_streams_are_heard(tmp_path, encode):
    first, second = np.zeros((1, 32_000)), np.zeros((2, 48_000))
    first[:, :16_000], second[:, 32_000:] = 0.5, 0.25
    samples, _ = whole(encode(tmp_path / "a.mkv", first, second))
    assert samples[[8_000, 24_000, 40_000]] == pytest.approx([0.5, 0, 0.25], abs=0.01)


def test_a_dropout_keeps_later_times_right(tmp_path, encode):
    samples, _ = whole(encode(tmp_path / "a.mkv", np.full((1, 80_000), 0.5), skip=Span(1, 3)))
    assert len(samples) / 16_000 == pytest.approx(5, abs=0.01)
    assert samples[[8_000, 32_000, 72_000]] == pytest.approx([0.5, 0, 0.5], abs=0.01)


def test_channels_of_opposite_sign_do_not_cancel(tmp_path, encode, sound):
    samples, _ = whole(encode(tmp_path / "a.wav", np.stack([sound[0], -sound[0]])))
    assert samples.std() == pytest.approx(sound[0].std(), rel=0.01)


def test_omitted_spans_are_silent_across_blocks(tmp_path, encode):
    path = encode(tmp_path / "a.wav", np.full((1, 40 * 16_000), 0.5))
    samples, _ = whole(path, [Span(29, 31), Span(38, float("inf"))])
    assert (np.flatnonzero(np.diff(samples == 0)) + 1).tolist() == [29 * 16_000, 31 * 16_000, 38 * 16_000]


@pytest.mark.parametrize(
    ("suffix", "codec", "options"),
    [
        ("wav", "pcm_s16le", None),
        ("flac", "flac", None),
        ("mp3", "libmp3lame", None),
        ("mkv", "flac", None),
        ("m4a", "aac", {"movflags": "faststart"}),
    ],
)
def test_a_cut_file_gives_its_beginning_and_says_so(tmp_path, encode, sound, suffix, codec, options):
    path = encode(tmp_path / f"a.{suffix}", sound, codec=codec, options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    samples, (note,) = whole(path)
    assert 3 < len(samples) / 16_000 < 7
    assert "cut short" in note


def test_an_mp4_cut_before_its_index_is_refused(tmp_path, encode, sound):
    path = encode(tmp_path / "a.mp4", sound, codec="aac")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"a\.mp4.*whole file"):
        whole(path)


def test_a_video_without_sound_is_refused(tmp_path, encode):
    with pytest.raises(InputError, match=r"a\.mp4: this file has no sound"):
        whole(encode(tmp_path / "a.mp4", picture=True))


def test_a_playlist_opens_no_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "a.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{address}\n#EXT-X-ENDLIST\n", "utf-8"
        )
        with pytest.raises(InputError):
            whole(tmp_path / "a.m3u8")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
