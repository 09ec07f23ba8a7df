from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.video.calls import Call, film_call, make_call
from benchmarks.video.recording import record
from benchmarks.video.slides import Share
from benchmarks.vision import named_rightly
from meetsum.identity import match_faces
from meetsum.meeting import Span
from meetsum.vision import watch

NAMES = ["Ana Reyes", "Bo van Dijk", "Cy O'Hara", "Dee"]


def right_share(sight, speech, heard=None):
    voices = heard or [replace(span, speaker=f"Voice {NAMES.index(span.speaker)}") for span in speech]
    right, in_all = named_rightly(match_faces(voices, sight).speech, speech)
    return right / in_all


@pytest.mark.parametrize("style", ["zoom", "teams", "meet"])
def test_real_faces_get_their_tags_and_the_highlight_parts_voices_that_sound_alike(data, tmp_path, see, in_turn, style):
    speech = in_turn(NAMES)
    options = {"suffixes": {"Dee": " (she/her)"}, "muted": NAMES[:2], "cameras_off": ["Cy O'Hara"]}
    sight = see(make_call(tmp_path / "call.mp4", speech, NAMES, 12, style, faces="real", fps=10, **options))
    assert set(sight.names) == set(NAMES)
    assert {scene.layout for scene in sight.scenes} == {"gallery"}
    assert not sight.slides
    assert right_share(sight, speech, [replace(span, speaker="One voice") for span in speech]) > 0.95


def test_without_a_highlight_lips_tell_who_speaks(tmp_path, see, in_turn):
    speech = in_turn(NAMES[:3] * 2)
    sight = see(make_call(tmp_path / "call.mp4", speech, NAMES[:3], 18, highlight=False, fps=10))
    assert not sight.highlights
    assert right_share(sight, speech) > 0.95


def test_the_active_speaker_is_named_even_with_the_camera_off(tmp_path, see, in_turn):
    speech = in_turn(NAMES[:3] * 2)
    options = {"layout": "speaker", "highlight": False, "cameras_off": NAMES[2:3]}
    assert right_share(see(make_call(tmp_path / "call.mp4", speech, NAMES[:3], 18, fps=10, **options)), speech) > 0.95


def test_names_follow_tiles_that_move_when_someone_joins(tmp_path, see, in_turn):
    speech = in_turn([*NAMES[:2] * 2, *NAMES[:3], NAMES[2]])
    sight = see(make_call(tmp_path / "call.mp4", speech, NAMES[:3], 24, present={NAMES[2]: Span(12, 24)}, fps=5))
    assert [(event.kind, round(event.time)) for event in sight.events] == [("joins", 12)]
    assert right_share(sight, speech) > 0.95


def test_a_gallery_of_dark_tiles_is_no_slide(tmp_path, see, in_turn):
    sight = see(make_call(tmp_path / "call.mp4", in_turn(NAMES), NAMES, 4, cameras_off=NAMES[1:], fps=5))
    assert not sight.slides


@pytest.mark.parametrize("strip", ["right", "top"])
def test_a_slide_counts_once_however_it_is_built_or_shown_again(tmp_path, see, in_turn, strip):
    first = Share(2, 8, "Q1 results", ("Sales rose by 4%", "Two new shops", "Rent is steady"), builds=True, strip=strip)
    second = replace(first, start=8, end=11, title="Q2 results", builds=False)
    shares = [first, second, replace(first, start=11, end=14, builds=False)]
    sight = see(make_call(tmp_path / "call.mp4", in_turn(NAMES), NAMES, 16, shares=shares, fps=5))
    assert [slide.lines for slide in sight.slides] == [(share.title, *share.bullets) for share in (first, second)]
    assert [(event.kind, round(event.time)) for event in sight.events] == [("sharing starts", 2), ("sharing stops", 14)]
    assert set(sight.names) == set(NAMES)


def test_a_dark_or_sideways_picture_says_what_was_not_used(tmp_path, see, in_turn):
    film = film_call(Call(in_turn(NAMES), NAMES, 2))
    dark = see(record(tmp_path / "dark.mp4", lambda time: film(time) // 12, 2, 5))
    sideways = see(record(tmp_path / "side.mp4", lambda time: np.rot90(film(time)).copy(), 2, 5))
    assert dark.notes == ("The video was not used: it is too dark.",)
    assert "No upright face" in sideways.notes[0]
    assert not sideways.names and not sideways.slides


def slide(*lines):
    picture = np.full((720, 1280, 3), 255, np.uint8)
    for row, line in enumerate(lines):
        cv2.putText(picture, line, (80, 110 + 110 * row), cv2.FONT_HERSHEY_SIMPLEX, 1.1 if row else 2, (0, 0, 0), 3)
    return picture


def show(*pictures):
    return watch(enumerate(picture for picture in pictures for _ in range(8)), None)


def test_slides_on_one_template_or_with_little_text_are_told_apart():
    points = ("Status: on track this quarter", "Next steps and open questions")
    chart = cv2.rectangle(slide(), (300, 200), (500, 600), (30, 90, 200), -1)
    pictures = slide("Marketing", *points), slide("Finance", *points), chart, slide("Option A"), slide("Option B")
    assert [one.title for one in show(*pictures).slides] == ["Marketing", "Finance", "", "Option A", "Option B"]


def test_a_boxed_word_on_a_slide_is_no_speaker():
    boxed = cv2.rectangle(slide("Roadmap", "Launch in June", "Payment Service"), (60, 250), (420, 450), (220, 0, 0), 4)
    assert show(boxed).names == []


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (1080, 16), (16, 1920)])
def test_a_picture_of_any_size_can_be_watched(size):
    noise = np.random.default_rng(0).integers(0, 255, (2, *size, 3), np.uint8)
    assert not show(*noise).faces
