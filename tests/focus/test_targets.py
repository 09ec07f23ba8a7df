from collections import Counter

import numpy as np
import pytest

from benchmarks.video.recording import record
from benchmarks.video.rooms import Room, film_room, make_close_up, seating
from benchmarks.vision import right_targets
from meetsum.focus import looks_of
from meetsum.focus.turns import looked_at
from meetsum.meeting import Span
from meetsum.sight import AWAY, SCREEN, STEP_S, TABLE, FaceTrack, Look, Sight
from meetsum.vision import with_cameras

NAMES = ["Ana", "Ben", "Cy"]


def in_order(*targets, seconds=3):
    return [Look(n * seconds, (n + 1) * seconds, target) for n, target in enumerate(targets)]


def test_a_room_camera_tells_people_from_the_screen_and_the_table(tmp_path, see):
    looks = {
        "Ana": in_order("Ben", SCREEN, TABLE, "Ben"),
        "Ben": in_order("Ana", "Cy", SCREEN, TABLE),
        "Cy": in_order(TABLE, "Ben", "Ben", SCREEN),
    }
    room = Room(seating("arc", NAMES), looks, [], 12, labels=True, stands={"Ben": 10})
    sight = see(record(tmp_path / "room.mp4", film_room(room), 12, 10))
    assert set(sight.names) == set(NAMES)
    assert [(event.kind, round(event.time)) for event in sight.events] == [("stands up", 11)]
    assert right_targets(sight, room).mean() > 0.8


def test_a_close_up_learns_the_seats_from_whom_its_person_turns_to(tmp_path, see, in_turn):
    looks = in_order("Ana", "Cy", "Ana", "Cy", TABLE, seconds=4)
    room = Room(seating("arc", NAMES), {"Ben": looks}, in_turn(["Ana", "Cy"] * 2, 4), 20)
    sight = with_cameras(Sight(), {"Ben": see(make_close_up(tmp_path / "bo.mp4", room, "Ben"), is_close_up=True)})
    found = looks_of(sight.faces, {}, room.speech)["Ben"]
    assert [looked_at(found, look).most_common(1)[0][0] for look in looks] == [look.target for look in looks]


def test_in_a_call_only_screen_down_and_away_are_told():
    pose = np.repeat([(0, 5, 8), (0, -20, 8), (0, 5, 50), (0, 5, 2)], (40, 10, 10, 40), axis=0).astype(float)
    face = FaceTrack("Ana", True, 0, np.ones((100, 3)), pose, pose[:, :2], np.zeros(100), "own")
    seconds = looked_at(looks_of([face], {}, [])["Ana"], Span(0, 100))
    assert seconds == pytest.approx(Counter({SCREEN: 80 * STEP_S, TABLE: 10 * STEP_S, AWAY: 10 * STEP_S}), abs=0.6)
