import av
import numpy as np
import pytest

from benchmarks.video.calls import STYLES, Call, make_call
from benchmarks.video.rooms import Room, seating
from meetsum.meeting import Span, Speech
from meetsum.sight import TABLE, Look

NAMES = ["Ana", "Bo", "Cy"]


def test_a_call_highlights_the_speaker_in_the_tile_that_its_truth_gives(tmp_path):
    speech, options = [Speech(0, 2, "Bo")], {"fps": 2, "present": {"Cy": Span(1.5, 2)}}
    with av.open(str(make_call(tmp_path / "call.mp4", speech, NAMES, 2, **options))) as file:
        pictures = [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]
    call = Call(speech, NAMES, 2, **options)
    for index, here in ((2, NAMES[:2]), (3, NAMES)):
        tiles, picture = call.tiles(index / 2), pictures[index]
        edges = {name: picture[box.pixels(picture)][1].mean(axis=0) for name, box in tiles.items()}
        assert list(tiles) == here
        assert [name for name in here if np.allclose(edges[name], STYLES["zoom"].border, atol=25)] == ["Bo"]


@pytest.mark.parametrize("shape", ["arc", "u", "v", "row"])
def test_people_in_a_room_turn_to_what_they_look_at(shape):
    looks = {"Bo": [Look(0, 2, "Ana"), Look(2, 4, "Cy"), Look(4, 6, TABLE)]}
    room = Room(seating(shape, NAMES), looks, [], 6)
    left, right, down = (room.pose("Bo", time) for time in (1, 3, 5))
    assert room.face("Ana", 0).right < room.face("Bo", 0).left
    assert left.yaw < -15 and right.yaw > 15
    assert down.pitch + down.elevation < -25


def test_the_sample_video_holds_the_sample_sound_unchanged(sample):
    def packets(name):
        with av.open(str(sample / name)) as file:
            return [(packet.pts, bytes(packet)) for packet in file.demux(audio=0) if packet.size]

    assert packets("library.mp4") == packets("library.m4a")
