from fractions import Fraction

import av
import numpy as np

from meetsum.media import Video, has_video
from meetsum.meeting import Span


def film(path, frames, format=None, rotation=0):
    """Write (seconds, picture) frames."""
    with av.open(str(path), "w", format) as file:
        stream = file.add_stream("libx264", 10, {"g": "5"})
        stream.height, stream.width = frames[0][1].shape[:2]
        stream.time_base = stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        for time, picture in frames:
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = round(1000 * time), Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def grey(level, height=48, width=64):
    return np.full((height, width, 3), level, np.uint8)


def levels(video):
    return {step: round(picture.mean() / 50) for step, picture in video.pictures()}


def test_a_variable_frame_rate_holds_each_picture_until_the_next(tmp_path):
    video = Video(film(tmp_path / "a.mkv", [(0, grey(0)), (0.1, grey(50)), (3.5, grey(100)), (5.5, grey(150))]), 1.0)
    assert levels(video) == {0: 0, 1: 1, 2: 1, 3: 1, 4: 2, 5: 2}
    assert [round(video.picture_at(time).mean() / 50) for time in (2, 4)] == [1, 2]


def test_a_stream_without_an_index_gives_the_picture_of_any_time(tmp_path):
    path = film(tmp_path / "a.ts", [(step / 2, grey(50 * (step % 5))) for step in range(80)])
    video = Video(path, 0.5)
    assert [round(video.picture_at(step / 2 + 0.2).mean() / 50) for step in (0, 3, 14, 67, 78)] == [0, 3, 4, 2, 3]


def test_nothing_is_seen_in_or_just_beside_an_omitted_span(tmp_path):
    path = film(tmp_path / "a.mp4", [(time / 2, grey(50)) for time in range(20)])
    assert list(levels(Video(path, 1.0, [Span(2.5, 5.5)]))) == [0, 1, 7, 8, 9]


def test_a_phone_held_upright_is_shown_upright(tmp_path):
    picture = grey(0)
    picture[:, :32] = 250
    ((_, shown),) = Video(film(tmp_path / "a.mp4", [(0, picture)], rotation=-90), 1.0).pictures()
    assert shown.shape == (64, 48, 3) and shown[:30].mean() > 200 > 50 > shown[34:].mean()


def test_the_resolution_may_change_on_the_way(tmp_path, see):
    parts = [
        [(start + time / 5, grey(100, *size)) for time in range(10)] for start, size in ((0, (48, 64)), (2, (90, 160)))
    ]
    path = tmp_path / "a.ts"
    path.write_bytes(b"".join(film(tmp_path / "part.ts", part).read_bytes() for part in parts))
    assert {picture.shape[:2] for _, picture in Video(path, 0.5).pictures()} == {(48, 64), (90, 160)}
    assert see(path).scenes[-1].end > 3.4


def test_a_broken_picture_is_told_of(sample, tmp_path):
    with av.open(sample / "library.mp4") as source, av.open(tmp_path / "a.mkv", "w") as copy:
        streams = [copy.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            if packet.size:
                if packet.stream.type == "video":
                    packet.update(bytes(packet.size))
                packet.stream = streams[packet.stream.index]
                copy.mux(packet)
    video = Video(tmp_path / "a.mkv", 1.0)
    assert not levels(video)
    assert video.notes == ["The video was not used: it cannot be decoded."]


def test_sound_alone_has_no_video(sample):
    assert has_video(sample / "library.mp4") and not has_video(sample / "library.m4a")
