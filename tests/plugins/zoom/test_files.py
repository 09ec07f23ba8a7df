import datetime
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.meeting import Speech
from meetsum.parts import Part
from meetsum_zoom.files import read

FOLDER = "2021-03-09 23.59.00 Billing 2021 release 81200034567"
STEM = "GMT20260310-120207_Recording"
MEDIA = b"\0\0\0\x18ftypmp42\0\0\0\0"
VTT = "WEBVTT\n\n1\n00:00:04.210 --> 00:00:08.390\nAna Silva: We ship on Friday.\n"
reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def saved(tmp_path):
    def save(name, content=MEDIA):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def spoken(part):
    return [(turn.start, turn.speaker, turn.text) for turn in part.turns]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("call.vtt", VTT),
        ("call.mp4", MEDIA),
        ("call.srt", "1\n00:00:01,000 --> 00:00:02,000\nThanks to everyone:\n"),
        ("call.txt", "Ana: From now on it goes to Everyone: fine.\nBen: Yes (privately): no.\n"),
        ("call.txt", "10:00:01 Ana: Hello.\n10:00:05 Van Morrison: Hello.\n"),
        ("call.txt", "00:00:01 Hello.\n00:00:05 Good morning.\n"),
        ("chat.txt", "00:00:20.906,00:00:23.906\nAna: Hello\n"),
        ("plan.json", '{"timeline": [{"year": 2020}]}'),
        ("empty.txt", ""),
    ],
)
def test_other_files_are_left_alone(saved, name, content):
    assert read(saved(name, content)) is None


def test_a_local_folder_gives_title_date_and_start(saved):
    path = saved(f"{FOLDER}/video1482913570.mp4")
    part = read(path)
    assert (part.title, part.date, part.started_at) == ("Billing 2021 release", datetime.date(2021, 3, 9), 86340)
    assert part.recording == path and part.rank > read(saved(f"{FOLDER}/audio1482913570.m4a")).rank
    assert read(saved(f"{FOLDER}/{STEM}.transcript.vtt", VTT)).meeting == part.meeting


def test_the_pieces_of_a_recording_are_numbered(saved):
    first, second = saved("audio1482913570.m4a"), saved("video2482913570.mp4")
    assert (read(first).piece, read(second).piece) == (0, 1)
    assert read(saved("Audio Record/audioAna12482913570.m4a")).recording is None


def test_bookkeeping_adds_nothing_and_raw_chunks_ask_for_conversion(saved):
    assert read(saved("x.txt", '{"items":[],"magic_number":"482913570"}')) == Part()
    assert "converted" in read(saved("double_click_to_convert_01.zoom")).alone


@pytest.mark.parametrize("witness", ["recording.conf", "video1482913570.mp4", "Audio Record/audioBo91482913570.m4a"])
@pytest.mark.parametrize(
    ("squeezed", "name"),
    [
        ("AnaMcNeil2", "Ana McNeil"),
        ("Room1012", "Room101"),
        ("ZoëO'Brien-Díaz10", "Zoë O'Brien-Díaz"),
        ("Ana'siPhone3", "Ana's iPhone"),
        ("Felix(Geth)4", "Felix (Geth)"),
        ("李雷5", "李雷"),
    ],
)
def test_a_track_is_named_for_its_speaker(saved, witness, squeezed, name):
    saved(witness, '{"magic_number":"482913570"}' if witness.endswith("conf") else MEDIA)
    assert read(saved(f"Audio Record/audio{squeezed}1482913570.m4a")).speaker == name


def test_a_track_takes_the_spelling_in_the_chat(saved):
    saved(f"{FOLDER}/chat.txt", "23:59:30 From Jan de Vries to Everyone : hello")
    part = read(saved(f"{FOLDER}/Audio Record/audioJandeVries11482913570.m4a"))
    assert (part.speaker, part.title) == ("Jan de Vries", "Billing 2021 release")
    assert read(saved("Audio Record/audio_only_16778240_Ana Silva.m4a")).speaker == "Ana Silva"


def test_cloud_files_share_a_meeting_and_are_ranked(saved):
    ends = ["_gallery_1920x1080.mp4", "_1920x1080.mp4", "_gvo_1280x720.mp4", "_avo_640x360.mp4", "_as_8x6.mp4", ".m4a"]
    parts = [read(saved(STEM + end)) for end in ends]
    assert [part.rank for part in parts] == sorted({part.rank for part in parts}, reverse=True)
    transcript, captions = (read(saved(STEM + end, VTT)) for end in (".transcript.vtt", ".cc (1).vtt"))
    assert spoken(transcript) == [(4.21, "Ana Silva", "We ship on Friday.")] and transcript.rank > captions.rank
    assert {(part.meeting, part.title, part.started_at) for part in (*parts, transcript)} == {(STEM[:18], None, None)}
    assert transcript.date == datetime.datetime(2026, 3, 10, 12, 2, 7, tzinfo=datetime.UTC).astimezone().date()
    assert read(saved("GMT20200401-140207_Team-Sync_gallery_1920x1080.mp4")).title == "Team Sync"


def test_bad_downloads_say_what_is_wrong(saved):
    assert "HTML" in read(saved(f"{STEM}_1920x1080.mp4", "<!DOCTYPE html><p>Notice: passcode")).alone
    assert "empty" in read(saved(f"{STEM}.transcript.vtt", "WEBVTT\n")).alone
    assert "damaged" in read(saved(f"{STEM}.json", '{"timeline": [{"ts": "00:0')).notes[0]
    with pytest.raises(InputError, match=r"cc\.vtt: Line 4"):
        read(saved(f"{STEM}.cc.vtt", VTT.replace("04.210", "xx")))


def test_saved_captions_run_past_midnight(saved):
    part = read(saved("renamed.txt", "[Ana [PM]] 23:59:58\nAt 10:00:00\nwe ship.\n\n[Ben] 00:00:03\nGood.\n"))
    assert spoken(part) == [(86398, "Ana [PM]", "At 10:00:00 we ship."), (86403, "Ben", "Good.")]
    assert part.is_time_of_day
    assert spoken(read(saved(f"{FOLDER}/x.txt", "[Ben] 00:00:03\nGood.\n"))) == [(86403, "Ben", "Good.")]


def test_old_captions_keep_their_order_when_the_clock_steps_back(saved):
    part = read(saved("renamed.txt", "09:31:04 One thing: cost.\n09:31:10 From here to there.\n09:31:08 Yes.\n"))
    assert spoken(part) == [
        (34264, None, "One thing: cost."),
        (34270, None, "From here to there."),
        (34270, None, "Yes."),
    ]


def test_a_cue_has_the_name_it_opens_with_however_odd_and_no_other(saved):
    names = ["Ana Ruiz", "kwame", "iPhone (2)", "jo van der berg", "Conference room 4 - top floor", "a.b@example.com"]
    said = [(name, "Yes.") for name in [*names, "Ben"]] + [(None, "I will pay."), (None, "Here is the thing: no.")]
    cues = (
        f"00:0{n}:00.000 --> 00:0{n}:02.000\n{f'{name}: ' if name else ''}{text}" for n, (name, text) in enumerate(said)
    )
    part = read(saved(f"{STEM}.transcript.vtt", "\n\n".join(["WEBVTT", *cues])))
    assert [(turn.speaker, turn.text) for turn in part.turns] == said


def test_colons_in_old_captions_name_nobody(saved):
    lines = ["The plan is this: we wait.", "Okay.", "Second point: the budget.", "And then: we go."]
    part = read(saved("closed_caption.txt", "".join(f"10:0{n}:00 {line}\n" for n, line in enumerate(lines))))
    assert [(turn.speaker, turn.text) for turn in part.turns] == [(None, line) for line in lines]


def test_renamed_captions_just_after_midnight_share_their_chats_clock(saved):
    captions = saved("captions.txt", "[Ana] 00:10:50\nWe start.\n")
    assert read(captions) is None
    saved("other.txt", "00:11:00 From Ana to Everyone : hi\n")
    assert read(captions).is_time_of_day and spoken(read(captions)) == [(650, "Ana", "We start.")]


def test_a_timeline_gives_who_spoke_when(saved):
    changes = [("00:00:01.500", "A"), ("00:00:03.000", "AB"), ("00:00:04.000", "B"), ("00:00:06.000", "")]
    timeline = [{"ts": ts, "users": [{"username": name} for name in names]} for ts, names in changes]
    part = read(saved("renamed.json", json.dumps({"timeline": timeline})))
    assert part.speech == (Speech(1.5, 4, "A"), Speech(3, 6, "B")) and "transcript" in part.alone


def test_half_a_letter_in_a_timeline_is_dropped(saved):
    part = read(saved("a.json", '{"timeline": [{"ts": "00:00:01", "users": [{"username": "Ana \\ud83d"}]}]}'))
    assert part.speech == (Speech(1, 6, "Ana"),)


@reuses_folder
@given(st.integers(0, 86399), st.lists(st.tuples(st.integers(0, 3000), st.sampled_from(["Ana", "b c"])), min_size=1))
def test_saved_captions_keep_every_speaker_and_gap(saved, time, steps):
    text, expected = "", []
    for gap, name in [(0, "Zoë"), *steps]:
        time += gap
        text += f"[{name}] {time // 3600 % 24:02}:{time // 60 % 60:02}:{time % 60:02}\r\nYes.\r\n\r\n"
        expected.append((time, name, "Yes."))
    assert spoken(read(saved("meeting_saved_closed_caption.txt", text))) == expected


@reuses_folder
@given(
    st.sampled_from(["x.txt", "chat.txt", "closed_caption.txt", f"{STEM}.json", f"{STEM}.transcript.vtt"]),
    st.lists(st.sampled_from(["10:00:00", " From ", " to ", "[A]", ":", "\t", "\n", " ", '"', '{"timeline":[', "A"])),
)
def test_any_text_is_read_or_passed_over_without_a_crash(saved, name, pieces):
    part = read(saved(name, "".join(pieces)))
    assert part is None or all(turn.text and turn.end >= turn.start for turn in part.turns)
