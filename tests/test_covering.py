import base64
from dataclasses import replace
from math import inf

import cv2
import numpy as np
import pytest

from benchmarks.video.calls import Call, film_call
from benchmarks.video.drawing import blank, lettering, paste
from benchmarks.video.exposed import COVERED, NAMES, KnownCall, Rules, is_masked
from benchmarks.video.recording import record
from benchmarks.video.slides import Share
from meetsum import media
from meetsum.box import WHOLE, Box
from meetsum.cut import Cut
from meetsum.engines.faces import Detector
from meetsum.engines.reading import Reader, Text
from meetsum.meeting import Slide, Span, Speech
from meetsum.minutes import Minutes, Topic
from meetsum.pipeline.covering import cover_of, find_cover
from meetsum.pipeline.job import Job
from meetsum.pipeline.picture_check import check_picture
from meetsum.pipeline.seeing import with_frames
from meetsum.plan import Patch, Plan
from meetsum.privacy.faces import Patches
from meetsum.progress import ignore
from meetsum.settings import Redaction, Settings
from meetsum.sight import Sight
from meetsum.spans import Timeline
from meetsum.vision.exposure import Lookout
from meetsum.writing.illustration import Illustration

FPS = 10
JOB = Job(Settings(), ignore)
KELLER = Rules(private=["Keller"])
SHARE = Share(0.5, 0.9, "Budget", ("Costs fell by a tenth", "Ask Maria Keller"))


def painted(pictures, rules=KELLER):
    timed = [(number / FPS, picture) for number, picture in enumerate(pictures)]
    cover, _ = cover_of([timed], Lookout(rules, None), Plan())
    for time, picture in timed:
        cover.paint(time, picture)
    return pictures


def places(known, rules, change=lambda time, picture: picture):
    film, times = film_call(known.call, known.webcams), np.arange(round(known.call.seconds * FPS)) / FPS
    pictures = painted([change(time, film(time)) for time in times], rules)
    return [place for time, picture in zip(times, pictures, strict=True) for place in known.places_in(picture, time)]


def page(*lines):
    picture = blank((640, 360), (250, 250, 250))
    for text, top in lines:
        paste(picture, lettering(text, 20, (0, 0, 0)), 60, top)
    return picture


def ink(picture):
    return int((picture.max(axis=2) < 100).sum())


@pytest.fixture
def portrait(data):
    picture = cv2.imread(str(data / "video/photos/grace_hopper.jpg"), cv2.IMREAD_COLOR_RGB)
    return cv2.resize(picture, (102, 120), interpolation=cv2.INTER_AREA)


@pytest.fixture
def talk(tmp_path, portrait):
    picture = page(("Costs fell by a tenth", 40), ("Ask Maria Keller", 100))
    picture[200:320, 400:502] = portrait
    return record(tmp_path / "talk.mp4", lambda time: picture, 3, FPS)


@pytest.mark.parametrize("style", ["zoom", "teams", "meet"])
def test_every_face_and_tag_is_covered_in_every_frame_through_changes_of_layout(data, style):
    call = Call([], NAMES[:4], 1.2, style, shares=[SHARE], cameras_off=[NAMES[1]], present={NAMES[3]: Span(0.2, inf)})
    assert [place for place in places(KnownCall(call), KELLER) if place.covered < COVERED] == []


def test_a_kept_person_shows_until_the_very_frame_in_which_another_takes_the_screen(data):
    call = Call([Speech(0, 2, NAMES[1])], NAMES[:2], 0.8, layout="speaker")
    found = places(KnownCall(call), Rules(kept=[NAMES[0]]))
    assert {(place.name, place.covered > COVERED, place.covered < 0.3) for place in found} == {
        (NAMES[0], False, True),
        (NAMES[1], True, False),
    }


def test_in_a_gallery_only_the_kept_person_shows(data):
    found = places(KnownCall(Call([], NAMES[:4], 0.5, "teams")), Rules(kept=[NAMES[2]]))
    assert all(place.covered < 0.3 if place.name == NAMES[2] else place.covered > COVERED for place in found)


def test_a_second_face_in_a_kept_tile_hides_both(data, portrait):
    def joined(time, picture):
        picture[100:220, 20:122] = portrait
        return picture

    found = places(KnownCall(Call([], NAMES[:4], 0.2, "teams")), Rules(kept=[NAMES[0]]), joined)
    assert all(place.covered > COVERED for place in found if place.kind == "face")


def test_a_tag_that_cannot_be_read_is_covered_by_its_place(data, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda self, picture, box: Text("", box, 0.0))
    found = places(KnownCall(Call([], NAMES[:4], 0.2, cameras_off=[NAMES[1]])), Rules(kept=NAMES))
    assert all(place.covered > COVERED for place in found)


def test_a_tile_whose_face_is_lost_is_covered_whole(data):
    known = KnownCall(Call([], NAMES[:4], 1, "teams"))
    pictures = [film_call(known.call, known.webcams)(0) for _ in range(4)]
    for picture in pictures[2:]:
        picture[60:240, 220:420] = picture[60:240, 20:220]
    shares = [is_masked(picture[20:340, 20:620]).mean() for picture in painted(pictures)]
    assert max(shares[:2]) < 0.3 and min(shares[2:]) == 1


def test_a_photograph_that_shows_for_one_frame_is_covered(portrait):
    pictures = [page(("Costs fell by a tenth", 40)) for _ in range(9)]
    pictures[4][200:320, 400:502] = portrait
    assert is_masked(painted(pictures)[4][228:260, 440:465]).all()


def test_a_face_that_slides_in_is_covered_before_it_is_found(portrait):
    pictures = [page() for _ in range(10)]
    for number, picture in enumerate(pictures):
        picture[200:320, 20 + 25 * number :][:, :102] = portrait
    assert all(
        is_masked(one[228:260, 60 + 25 * number :][:, :25]).all() for number, one in enumerate(painted(pictures))
    )


def test_half_a_face_at_the_side_of_the_picture_is_covered(data):
    _, picture = next(media.every_picture(data / "video/webcam_signing/bird.mkv", [Span(0.8, inf)]))
    assert is_masked(painted([picture])[0][150:240, 610:]).all()


def test_a_private_line_is_covered_from_its_first_frame_and_its_neighbour_is_not():
    plain = ("Costs fell by a tenth", 40)
    pictures = painted([page(plain, *[("Ask Maria Keller", 100)] * (number >= 3)) for number in range(6)])
    assert {ink(picture) for picture in pictures} == {ink(page(plain))}


def test_a_private_line_is_covered_while_it_scrolls_past():
    assert not any(map(ink, painted([page(("Ask Maria Keller", top)) for top in range(365, -30, -15)])))


def test_a_dark_slide_with_a_title_and_a_footer_is_no_tile():
    slide = 255 - page(("Where the money went", 20), ("Mostly on the roof", 170), ("Annual report", 330))
    assert (painted([slide.copy()])[0] == slide).all()


def test_a_slide_that_stands_still_is_searched_once(monkeypatch):
    calls = []
    for kind, name in (Detector, "__call__"), (Reader, "find"):
        real = getattr(kind, name)
        monkeypatch.setattr(kind, name, lambda *given, real=real, **named: calls.append(1) or real(*given, **named))
    painted([page(("Costs fell by a tenth", 40))])
    once = len(calls)
    painted([page(("Costs fell by a tenth", 40)) for _ in range(30)])
    assert len(calls) == 2 * once


@pytest.mark.parametrize("size", [(16, 16), (16, 900), (900, 16), (333, 77)])
def test_pictures_of_odd_and_changing_sizes_are_no_trouble(size):
    noise = np.random.default_rng(0).integers(256, size=(2, *size, 3), dtype=np.uint8)
    assert len(painted([*noise, page()])) == 3


def test_the_plan_covers_its_boxes_and_blanks_its_spans(talk):
    corner = Box(0.9, 0, 1, 0.1)
    plan = Plan(boxes=(Patch(0, 1, corner),), spans=(Span(2, 2.5),))
    masks = find_cover(talk, Cut((Span(0, 3),)), KELLER, plan, JOB).masks
    assert [(corner in masks.at(time), WHOLE in masks.at(time)) for time in (0.5, 1.5, 2.2)] == [
        (True, False),
        (False, False),
        (False, True),
    ]


def test_a_note_says_when_a_face_could_not_be_told_to_be_the_kept_one(talk):
    job = Job(Settings(redact=Redaction(keep=("Grace",))), ignore)
    (note,) = find_cover(talk, Cut((Span(0, 3),)), Rules(kept=["Grace"]), Plan(), job).notes
    assert note.startswith("At 0:00-0:02 a face had no readable name tag")


def test_the_check_finds_what_a_cover_missed_and_the_repair_hides_it(tmp_path, talk):
    cut, written = Cut((Span(0.5, 1), Span(1.5, 3))), tmp_path / "out.mp4"

    def checked(cover, within=None):
        media.write_recording(written, media.Programme(cut=cut, picture=talk, paint=cover.paint))
        return check_picture(written, cut, cover, KELLER, JOB, within)

    cover = find_cover(talk, cut, KELLER, Plan(), JOB)
    clean = checked(cover)
    assert (clean.frames_checked, clean.faces, clean.names) == (3, (), ())
    assert clean.sheet_jpeg.startswith(b"\xff\xd8")
    bare = replace(cover, masks=Patches())
    found = checked(bare)
    assert found.faces and found.names
    again = checked(bare.with_patches(found.faces + found.names), Timeline([Span(1.9, 3)]))
    assert (again.frames_checked, again.faces) == (1, ())
    for _, picture in media.every_picture(written, [Span(0, inf)]):
        assert is_masked(picture[228:260, 440:465]).all() and not ink(picture[95:130, :300])


def test_a_frame_of_redacted_minutes_is_covered_and_the_plain_one_is_not_mistaken_for_it(talk):
    slide = Slide("Costs", (), (Span(0, 3),), 1.0)
    topic = Topic(title="Costs", start=0, end=3)
    chosen = Illustration(Minutes(title="Talk", duration=3, turns=(), slides=(slide,), topics=(topic,)), [0], None)

    def name_shows(privacy):
        (frame,) = with_frames(chosen, talk, Sight(slides=(slide,), slide_boxes=(WHOLE,)), JOB, privacy).frames
        picture = cv2.imdecode(np.frombuffer(base64.b64decode(frame.jpeg), np.uint8), cv2.IMREAD_COLOR_RGB)
        assert is_masked(picture[228:260, 440:465]).all() and ink(picture[35:70])
        return ink(picture[95:130, :300]) > 0

    assert [name_shows(privacy) for privacy in (KELLER, None, KELLER)] == [False, True, False]
