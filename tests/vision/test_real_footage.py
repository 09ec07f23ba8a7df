import cv2
import numpy as np
import pytest

from meetsum.box import WHOLE
from meetsum.vision import key_frame, watch
from meetsum.vision.frames import COVER


@pytest.fixture
def portrait(data):
    return cv2.imread(str(data / "video/photos/grace_hopper.jpg"), cv2.IMREAD_COLOR_RGB)


def test_yaw_follows_a_real_head_from_left_to_right_and_back(data, see):
    (face,) = see(data / "video/head-pose-face-detection-female.mp4").faces
    yaw = face.pose[:, 2]
    assert yaw[:3].max() < -25 and yaw[4:7].min() > 10 and yaw[-1] < 0


def test_two_people_before_one_camera_are_a_room(data, see):
    sight = see(data / "video/head-pose-face-detection-female-and-male.mp4")
    woman, man = sorted(sight.faces, key=lambda face: face.place[0, 0])
    assert {scene.layout for scene in sight.scenes} == {"room"}
    assert woman.pose[0, 2] < -20 < 5 < man.pose[0, 2]
    assert man.pose[-1, 0] < -30  # his head leans to the picture's left


def test_eyes_are_read_only_in_a_large_face(portrait):
    (large,), (small,) = (
        watch(enumerate([picture] * 4), None).faces for picture in (portrait, portrait[::3, ::3].copy())
    )
    assert np.abs(large.eyes[1:]).max() < 15  # she looks into the camera
    assert np.isnan(small.eyes).all()


def test_each_slide_of_the_real_talk_is_found_once(data, see):
    slides = see(data / "video/talk_de_120s.mp4").slides
    assert [slide.title for slide in slides] == ["Nutzung öffentlicher Klimadaten", *["Atmosphäre und Schwerkraft"] * 2]
    assert {"Level 1", "Korrektur!"} <= set(slides[1].lines) and "Level 2" in slides[2].lines


@pytest.mark.parametrize("place", [(40, 60), (500, 940), (980, 1800)])
def test_a_face_of_32_pixels_is_found_in_full_hd(portrait, place):
    picture = np.full((1080, 1920, 3), 150, np.uint8)
    picture[place[0] :, place[1] :][:96, :82] = cv2.resize(portrait, (82, 96), interpolation=cv2.INTER_AREA)
    (face,) = watch(enumerate([picture] * 4), None).faces
    assert 26 < face.place[0, 2] * 1920 < 38


@pytest.mark.parametrize("width", [70, 160, 400])
def test_a_photograph_on_a_slide_is_covered_unless_faces_are_asked_for(portrait, width):
    picture = np.full((540, 960, 3), 250, np.uint8)
    cv2.putText(picture, "Meet our founder", (20, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.3, (0, 0, 0), 2)
    height = width * 600 // 512
    picture[60:, 500:][:height, :width] = cv2.resize(portrait, (width, height), interpolation=cv2.INTER_AREA)

    def covered(shows_faces):
        jpeg = np.frombuffer(key_frame(picture, WHOLE, None, shows_faces), np.uint8)
        return np.abs(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB).astype(int) - COVER).max(axis=2) < 6

    face = np.s_[60 + height // 4 : 60 + height // 2, 500 + width * 3 // 8 : 500 + width * 5 // 8]
    assert covered(False)[face].all() and covered(False)[:80, :400].mean() < 0.02
    assert covered(True)[face].mean() < 0.1


@pytest.mark.parametrize("place", [(8, 30), (8, 225), (170, 225)])
def test_a_tag_belongs_to_its_own_tile_wherever_it_stands(data, place):
    names = ["Alice Moreno", "Bob Tanaka", "Eve Adams", "Farid Khan"]
    tiles = [
        cv2.imread(str(data / f"video/photos/still_{who}.png"), cv2.IMREAD_COLOR_RGB) for who in ("male", "female") * 2
    ]
    for tile, name in zip(tiles, names, strict=True):
        x, y = place[0], place[1] + 30 * (place[1] > 100)
        cv2.rectangle(tile, (x - 4, y - 20), (x + 140, y + 8), (0, 0, 0), -1)
        cv2.putText(tile, name, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.65, (255, 255, 255), 1, cv2.LINE_AA)
    gallery = np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])
    cv2.rectangle(gallery, (480, 0), (959, 269), (0, 255, 0), 3)
    sight = watch(enumerate([gallery] * 4), None)
    assert set(sight.names) == set(names)
    assert [one.speaker for one in sight.highlights] == ["Bob Tanaka"]
