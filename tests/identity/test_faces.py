from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from meetsum.identity import match_faces, name_from_tags
from meetsum.meeting import Meeting, Speech, Turn, merge_spans, participants_of
from meetsum.sight import STEP_S, FaceTrack, Highlight, Sight, steps_of


def face(person, talks, first=0, last=120, named=True):
    moving = steps_of([replace(span, speaker="") for span in talks], last).get("", np.zeros(last))[first:]
    mouth = moving * np.random.default_rng(0).uniform(0, 0.05, last - first)
    rows = np.zeros((last - first, 3))
    return FaceTrack(person, named, first, rows, rows, rows[:, :2], mouth, person)


def speakers(speech, **seen):
    return [span.speaker for span in match_faces(speech, Sight(**seen)).speech]


def test_a_voice_off_screen_gets_nobodys_name(in_turn):
    speech = in_turn("1212")
    assert speakers(speech, faces=(face("Ana", speech[::2]), face("Bo", []))) == ["Ana", "2", "Ana", "2"]


def test_a_pinned_tile_does_not_take_the_others_speech(in_turn):
    speech = in_turn("121212")
    pinned = (Highlight(0, 15.2, "Ana", True), Highlight(15.2, 18, "Bo", True))
    assert speakers(speech, highlights=pinned) == list("121212")


def test_one_person_heard_as_two_voices_becomes_one(in_turn):
    lit = tuple(Highlight(s.start + 0.4, s.end + 0.4, s.speaker, True) for s in in_turn(["Ana", "Bo"] * 2))
    assert speakers(in_turn("1232"), highlights=lit) == ["Ana", "Bo", "Ana", "Bo"]


def test_a_face_without_a_tag_stays_one_person_across_a_cut(in_turn):
    speech = in_turn("12121212")
    faces = face("a", speech[::2], 0, 55, False), face("b", speech[::2], 55, 110, False)
    assert len(set(speakers(speech, faces=faces))) == 2


spans = st.builds(
    lambda start, length, who: (start, start + length, who), st.floats(0, 60), st.floats(0.1, 9), st.sampled_from("AB")
)


@given(st.lists(spans, max_size=8), st.lists(spans, max_size=8))
def test_no_speech_is_lost_or_invented(heard, lit):
    speech = [Speech(start, end, who.lower()) for start, end, who in heard]
    matched = match_faces(speech, Sight(highlights=tuple(Highlight(*one, True) for one in lit)))
    assert merge_spans(matched.speech) == merge_spans(speech)


def test_a_tag_names_its_speaker_and_lists_who_only_listened_but_yields_to_the_users_name():
    turns = (Turn(0, 2, "t1", "Speaker 1", "Hello."), Turn(2, 4, "t2", "Roberta", "Hi."))
    meeting = Meeting(title="", duration=120 * STEP_S, turns=turns, participants=participants_of(turns))
    sight = Sight(faces=tuple(face(name, []) for name in ("Ana", "Bo", "Cy")))
    named = name_from_tags(sight, {"Ana": "Speaker 1", "Bo": "Speaker 2"}, meeting)
    assert [(one.name, one.talk_time) for one in named.participants] == [("Ana", 2), ("Roberta", 2), ("Cy", 0)]
    assert named.signals == ("name tags",)


def test_a_lone_thumbnail_has_no_say_over_voices_that_borders_answered(in_turn):
    lit = [Highlight(s.start + 0.4, s.end + 0.4, s.speaker, True) for s in in_turn(["Ana", "Bo", "Ana"])]
    thumbnail = Highlight(9.4, 12.4, "Ana", True, is_border=False)
    assert speakers(in_turn("1212"), highlights=(*lit, thumbnail)) == ["Ana", "Bo", "Ana", "Bo"]


def test_the_users_count_of_speakers_stands(in_turn):
    lit = tuple(Highlight(s.start + 0.4, s.end + 0.4, s.speaker, True) for s in in_turn(["Ana", "Bo", "Ana"]))
    matched = match_faces(in_turn("111"), Sight(highlights=lit), may_split=False)
    assert {span.speaker for span in matched.speech} == {"Ana"}
