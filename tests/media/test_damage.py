"""One case of each kind of damage. tests/acceptance/test_damaged_media.py tries hundreds."""

import io
import struct
from fractions import Fraction
from types import SimpleNamespace

import av
import numpy as np
import pytest
from pytest import approx

from meetsum import media
from meetsum.errors import InputError
from meetsum.meeting import Span

LEVELS = np.repeat(np.arange(1, 7) / 10, 16_000)[None]  # each second is louder than the last


@pytest.fixture
def tone():
    return LEVELS * np.sin(np.arange(LEVELS.size) / 3)


def heard(path):
    with media.load_audio(path) as audio:
        return audio.duration, " ".join(audio.notes)


def patched(path, place, patch):
    whole = path.read_bytes()
    path.write_bytes(whole[:place] + patch + whole[place + len(patch) :])
    return path


def with_clock(path, clock, options=None):
    """Write six seconds of sound and picture. `clock` turns a true time into the one that is written."""
    with av.open(str(path), "w", container_options=options) as file:
        sound = file.add_stream("pcm_s16le", 16_000, layout="mono")
        picture = file.add_stream("ffv1", 10, width=16, height=16)
        for number in range(60):
            samples = av.AudioFrame.from_ndarray(LEVELS[:, 1600 * number :][:, :1600].astype(np.float32), "flt", "mono")
            samples.sample_rate = 16_000
            frame = av.VideoFrame.from_ndarray(np.full((16, 16, 3), 4 * number, np.uint8))
            for packet in (*sound.encode(samples), *picture.encode(frame)):
                packet.time_base = Fraction(1, 1000)
                packet.pts = packet.dts = round(1000 * clock(number / 10))
                packet.duration = 100
                file.mux(packet)
    return path


def test_a_jump_of_hours_in_a_tiny_file_is_closed_and_told_of(tmp_path):
    path = with_clock(tmp_path / "a.mkv", lambda time: time + 36_000 * (time >= 3))
    length_s, notes = heard(path)
    assert length_s == approx(6, abs=0.1) and "clock jumps at 0:03" in notes
    video = media.Video(path, 1.0)
    assert [round(picture.mean() / 40) for _, picture in video.pictures()][:6] == [0, 1, 2, 3, 4, 5]
    assert "clock jumps at 0:03" in video.notes[0]
    assert media.length_of_picture(path) == approx(6, abs=0.1)


def test_one_wrong_time_stamp_moves_nothing_after_it(tmp_path):
    path = with_clock(tmp_path / "a.mkv", lambda time: time + 60 * (time >= 5.5), {"cluster_time_limit": "500"})
    whole = path.read_bytes()
    cluster = [place for place in range(len(whole)) if whole.startswith(b"\x1f\x43\xb6\x75", place)][3]
    patched(path, whole.index(b"\xe7\x82", cluster) + 2, (30_000).to_bytes(2))
    with media.load_audio(path) as audio:
        assert audio.read(Span(0, 5))[8_000::16_000] == approx([0.1, 0.2, 0.3, 0.4, 0.5], abs=0.01)
        assert "clock jumps" in audio.notes[-1]


def test_a_pause_keeps_its_length_and_is_told_of(tmp_path):
    length_s, notes = heard(with_clock(tmp_path / "a.mkv", lambda time: time + 20 * (time >= 3)))
    assert length_s == approx(26, abs=0.1) and "lacks 0:20 of sound, first at 0:03" in notes


def test_a_lost_beginning_is_told_of(tmp_path):
    assert "first at 0:00" in heard(with_clock(tmp_path / "a.mkv", lambda time: time + 2))[1]


def test_a_sound_card_that_runs_slow_loses_nothing(tmp_path):
    with av.open(str(path := tmp_path / "a.mkv"), "w") as file:
        stream = file.add_stream("pcm_u8", 8_000, layout="mono")
        for second in range(600):
            packet = av.Packet(bytes(4000))
            packet.stream, packet.time_base, packet.pts, packet.dts = stream, Fraction(1, 2000), *[second * 1002] * 2
            file.mux(packet)
    assert heard(path) == (approx(300.6, abs=0.3), "")


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("a.ogg", "libopus", None),
        ("a.webm", "libopus", None),
        ("a.ts", "aac", None),
        ("a.mp4", "aac", {"movflags": "empty_moov", "frag_duration": "500000"}),
    ],
)
def test_a_file_that_lacks_only_its_last_bytes_says_so(tmp_path, encode, tone, name, codec, options):
    path = encode(tmp_path / name, tone, codec=codec, options=options)
    assert heard(path) == (approx(6, abs=0.2), "")
    path.write_bytes(path.read_bytes()[:-601])
    assert "cut short" in heard(path)[1]


def test_sound_after_a_stale_length_is_told_of(tmp_path, encode, tone):
    path = encode(tmp_path / "a.wav", tone)
    assert "damaged" in heard(patched(path, path.read_bytes().index(b"data") + 4, struct.pack("<I", 64_000)))[1]


@pytest.mark.parametrize(("place", "patch"), [(24, struct.pack("<I", 7)), (22, struct.pack("<H", 500))])
def test_an_absurd_rate_or_number_of_channels_is_refused(tmp_path, encode, tone, place, patch):
    with pytest.raises(InputError, match=r"a\.wav: its sound claims"):
        heard(patched(encode(tmp_path / "a.wav", tone), place, patch))


def test_an_absurd_length_in_the_header_does_not_stop_the_rest(tmp_path):
    path = with_clock(tmp_path / "a.mkv", lambda time: time)
    patched(path, path.read_bytes().index(b"\x44\x89\x88") + 3, struct.pack(">d", 1e12))
    assert heard(path) == (approx(6, abs=0.1), "")


def test_pieces_are_joined_with_a_note_only_on_one_that_is_cut(tmp_path, encode, tone):
    pieces = [encode(tmp_path / f"{name}.m4a", tone, codec="aac", options={"movflags": "faststart"}) for name in "ab"]
    with media.joined(pieces) as (whole, notes):
        assert heard(whole) == (approx(13, abs=0.3), "") and not notes
    pieces[1].write_bytes(pieces[1].read_bytes()[: pieces[1].stat().st_size // 2])
    with media.joined(pieces) as (_, (note,)):
        assert note.startswith("b.m4a: The recording is cut short")


def test_a_piece_that_only_its_framing_shows_to_be_torn_is_told_of(tmp_path):
    pieces = [recorded(tmp_path / f"{name}.ogg", "libopus") for name in "ab"]
    pieces[1].write_bytes(pieces[1].read_bytes()[:-100])
    with media.joined(pieces) as (_, (note,)):
        assert note.startswith("b.ogg: Part of the recording is damaged")


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "libmp3lame"), ("a.aac", "aac")])
def test_a_bare_stream_is_judged_by_its_frames_and_not_by_a_guess_at_its_length(tmp_path, encode, tone, name, codec):
    sound = np.concatenate([np.zeros_like(tone), tone, tone], axis=1)  # the guess goes by the first frames' size
    path = encode(tmp_path / name, sound, codec=codec, options={"write_xing": "0"} if codec != "aac" else None)
    assert heard(path) == (approx(18, abs=0.3), "")
    assert "damaged" in heard(patched(path, path.stat().st_size // 2, bytes(9000)))[1]


def test_time_stamps_that_fall_behind_the_sound_are_told_of(tmp_path, encode, tone):
    assert "clock jumps" in heard(with_clock(tmp_path / "a.mkv", lambda time: time / 4))[1]
    path = encode(tmp_path / "a.m4a", tone, codec="aac")
    assert "damaged" in heard(patched(path, path.read_bytes().index(b"stts") + 16, struct.pack(">I", 1)))[1]


def recorded(path, codec, clock=lambda time: time, is_piped=False, picture_s=0):
    """Write six seconds of sound, as a healthy recorder would."""
    content, kind = io.BytesIO(), {".mkv": "matroska", ".wma": "asf"}.get(path.suffix, path.suffix[1:])
    with av.open(SimpleNamespace(write=content.write) if is_piped else content, "w", kind) as file:
        sound = file.add_stream(codec, 16_000, layout="mono", bit_rate=32_000)
        if picture_s:
            picture = file.add_stream("flv" if kind == "flv" else "mpeg4", 10, width=16, height=16)
            for _ in range(10 * picture_s):
                file.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
        for number in range(60):
            frame = av.AudioFrame.from_ndarray(np.sin(np.arange(1600, dtype=np.float32))[None] / 4, "flt", "mono")
            frame.sample_rate, frame.time_base = 16_000, Fraction(1, 16_000)
            frame.pts = round(16_000 * clock(number / 10))
            file.mux(sound.encode(frame))
        file.mux(sound.encode())
    path.write_bytes(content.getvalue())
    return path


@pytest.mark.parametrize(
    ("name", "codec", "picture_s"), [("a.avi", "libmp3lame", 6), ("a.wma", "wmav2", 0), ("a.wav", "pcm_s16le", 0)]
)
def test_a_file_that_was_written_to_a_pipe_is_whole(tmp_path, name, codec, picture_s):
    assert heard(recorded(tmp_path / name, codec, is_piped=True, picture_s=picture_s)) == (approx(6, abs=0.2), "")


@pytest.mark.parametrize(("name", "codec", "muted_s"), [("a.webm", "libopus", 1200), ("a.mkv", "pcm_s16le", 20)])
def test_a_muted_stretch_keeps_its_length_in_a_small_or_live_file(tmp_path, name, codec, muted_s):
    length_s, notes = heard(recorded(tmp_path / name, codec, lambda time: time + muted_s * (time >= 3), is_piped=True))
    assert length_s == approx(6 + muted_s, abs=0.2) and "paused or muted" in notes and "jumps" not in notes


def test_the_gaps_that_opus_leaves_in_silence_lose_nothing(tmp_path):
    assert heard(recorded(tmp_path / "a.webm", "libopus", lambda time: time + 0.38 * int(time))) == (
        approx(7.9, 0.1),
        "",
    )


def test_sound_that_ends_before_the_picture_is_not_cut_short(tmp_path):
    assert heard(recorded(tmp_path / "a.mkv", "aac", picture_s=12)) == (approx(6, abs=0.2), "")


def test_one_length_for_sound_and_picture_tells_an_early_end_from_a_cut(tmp_path):
    whole = (path := recorded(tmp_path / "a.flv", "aac", picture_s=9)).read_bytes()
    assert heard(path) == (approx(6, abs=0.2), "The sound ends at 0:06, though the picture goes on.")
    path.write_bytes(whole[: len(whole) // 2])
    assert "is cut short" in heard(path)[1]


def test_ogg_whose_last_page_is_whole_but_unmarked_is_not_damaged(tmp_path):
    whole = (path := recorded(tmp_path / "a.ogg", "libopus")).read_bytes()
    path.write_bytes(whole[: whole.rindex(b"OggS")])
    assert heard(path)[1] == ""
