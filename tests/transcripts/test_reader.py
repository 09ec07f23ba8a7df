import datetime
import json
import re
import wave
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.meeting import MAX_TURN_S, ChatMessage, Meeting, Turn
from meetsum.minutes import Item, Minutes
from meetsum.stored import to_json
from meetsum.transcripts import date_in_name, is_transcript, read_transcript, title_from_name

SAID = [("Ana Ruiz", "The plan is this: we ship on Friday."), ("Zoë", "Note: R&D costs €5."), ("Ana Ruiz", "Fine.")]
A, B, C = (words for _, words in SAID)
TIMED = {
    "voice tags": f"WEBVTT\n\nNOTE by hand\n\nintro\n00:05.000 --> 00:09.000 align:start\n<v.loud Ana Ruiz>{A}</v>\n\n"
    f"00:10.000 --> 00:14.000\n<v Zo&#235;>Note: <i>R&amp;D</i>\ncosts €5.\n\nNOTE aside\nmore\n\n"
    f"00:15.000 --> 00:16.000\n<v Ana Ruiz>{C}",
    "names in cues": f"WEBVTT\n\n1\n00:00:05.000 --> 00:00:09.000\nAna Ruiz: {A}\n\n"
    f"3\n00:00:15.000 --> 00:00:16.000\nANA RUIZ: {C}\n\n2\n00:00:10.000 --> 00:00:14.000\nZoë: {B}\n",
    "srt without blank lines": f"1\n00:00:05,000 --> 00:00:09,000\n{{\\an8}}Ana Ruiz: {A}\n"
    f"2\n00:00:10,000 --> 00:00:14,000\n- Zoë: {B}\n3\n00:00:15,000 --> 00:00:16,000\n>> Ana Ruiz: {C}",
    "time first": f"\x1b[32m[00:00:05] Ana Ruiz\x1b[0m: {A}\n00:10 - Zoë: {B}\n(0:15) **Ana Ruiz:** {C}",
    "time after name": f"Ana Ruiz (0:05): {A}\nZoë [00:00:10]: {B}\nAna Ruiz: [0:15] {C}",
    "headers": f"Ana Ruiz   0:05\n{A}\n\n[Zoë] 00:00:10\n{B}\n\n00:15\nAna Ruiz:\n{C}\n",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def write_and_read(text, encoding="utf-8"):
        path = tmp_path_factory.mktemp("transcript") / "weekly_sync.txt"
        path.write_bytes(text.encode(encoding))
        return read_transcript(path)

    return write_and_read


def said(meeting):
    return [(turn.speaker, turn.text) for turn in meeting.turns]


def captions(*cues):
    return "WEBVTT\n\n" + "".join(
        f"{start // 60:02}:{start % 60:02}.000 --> {end // 60:02}:{end % 60:02}.000\n{text}\n\n"
        for start, end, text in cues
    )


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\r\n")]
)
@pytest.mark.parametrize("layout", TIMED)
def test_every_layout_gives_the_same_turns(read, layout, encoding, line_end):
    meeting = read(TIMED[layout].replace("\n", line_end), encoding)
    assert said(meeting) == SAID
    assert [(turn.id, turn.start) for turn in meeting.turns] == [("t1", 5), ("t2", 10), ("t3", 15)]
    assert (meeting.title, meeting.timed, meeting.language) == ("Weekly sync", True, "en")
    assert [participant.name for participant in meeting.participants] == ["Ana Ruiz", "Zoë"]


@pytest.mark.parametrize(
    "top", ["Apollo: Kick-off", "# Apollo: Kick-off", "Title: Apollo: Kick-off\nPresent: Ana, Zoë"]
)
def test_untimed_text_has_its_heading_wrapped_lines_and_estimated_times(read, top):
    meeting = read(f"{top}\n====\nAna Ruiz: The plan\nis this: we ship on Friday.\n\nZoë:\t{B}\nAna Ruiz:{C}")
    assert (meeting.title, meeting.timed, said(meeting)) == ("Apollo: Kick-off", False, SAID)
    assert meeting.turns[0].start == 0 < meeting.turns[0].end == meeting.turns[1].start


@pytest.mark.parametrize(
    ("times", "starts"),
    [(["14:02:07", "14:03:07"], [0, 60]), (["23:59:30", "00:00:30"], [0, 60]), (["12:59 PM", "1:01 PM"], [0, 120]),
     (["10:02", "10:03"], [0, 60])],
)  # fmt: skip
def test_times_of_day_count_from_the_first(read, times, starts):
    meeting = read(f"[{times[0]}] Ana: {'So it goes on. ' * 22}\n[{times[1]}] Ben: Yes.")
    assert [meeting.turns[0].start, meeting.turns[-1].start] == starts


def test_colons_in_nameless_captions_name_nobody(read):
    lines = ["The plan is this: we wait.", "We meet at 10:30.", "Berlin: that is the place.", "Question: why?", "Yes."]
    meeting = read(captions(*[(5 * i, 5 * i + 4, line) for i, line in enumerate(lines)]))
    assert said(meeting) == [(None, line) for line in lines]


def test_screen_names_are_speakers(read):
    names = ["Ruiz, Ana (she/her)", "nixo", "Luis Pinto | Besu", "Dr. Jo van der Berg", "田中", "nixo", "mark.eth"]
    meeting = read(captions(*[(i, i + 1, f"{name}: Yes.") for i, name in enumerate([*names, names[0]])]))
    assert [turn.speaker for turn in meeting.turns][:-1] == names


def test_a_name_given_only_at_a_change_of_speaker_carries_on(read):
    meeting = read(captions((0, 1, "ANA: One."), (1, 2, "Two."), (2, 3, "BEN: Three.\nANA: Four."), (3, 4, "Five.")))
    assert [turn.speaker for turn in meeting.turns] == ["ANA", "ANA", "BEN", "ANA", "ANA"]


def test_cues_join_only_where_a_sentence_runs_on(read):
    cues = [(0, 4, "<v Ana>I will ask for"), (2, 3, "<v Ben>Mhm."), (4, 6, "<v Ana>quotes."), (6, 8, "<v Ana>Next")]
    meeting = read(captions(*cues, (20, 21, "<v Ana>item.")))
    assert said(meeting) == [("Ana", "I will ask for quotes."), ("Ben", "Mhm."), ("Ana", "Next"), ("Ana", "item.")]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("is_numbered", [False, True])
def test_a_cue_that_is_only_a_number_is_speech(read, gap, is_numbered):
    lines = ["How many?", "42", "Sure?", "7"]
    cues = (f"{n + 1}{gap}" * is_numbered + f"0{n}:00.000 --> 0{n}:02.000{gap}{line}" for n, line in enumerate(lines))
    assert said(read("\n\n".join(cues))) == [(None, line) for line in lines]


def test_rolling_captions_say_each_line_once(read):
    meeting = read(captions((0, 2, "we<00:00:01.000><c> start</c>"), (2, 3, "we start"), (3, 5, "we start\nnow")))
    assert said(meeting) == [(None, "we start now")]


def test_a_long_cue_is_split_at_sentences(read):
    meeting = read(captions((0, 100, "Ana: " + "This sentence takes five seconds to say, more or less. " * 20)))
    assert len(meeting.turns) == 4
    assert all(turn.text.endswith("less.") and turn.duration <= MAX_TURN_S for turn in meeting.turns)
    assert meeting.duration == 100


@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 200), st.sampled_from("AB"), st.integers(1, 300)), min_size=1
    )
)
def test_every_word_is_kept_in_short_ordered_turns(read, cues):
    turns = read(captions(*[(at, at + length, f"<v {who}>" + f"w{who} " * n) for at, length, who, n in cues])).turns
    assert sum(turn.text.count(f"w{turn.speaker}") for turn in turns) == sum(count for *_, count in cues)
    assert all(0 <= turn.duration <= MAX_TURN_S + 0.01 for turn in turns)
    assert [turn.start for turn in turns] == sorted(turn.start for turn in turns)


@given(st.lists(st.sampled_from([*re.split(r"(\s)", "\n".join(TIMED.values())), "\n", "\n"]) | st.text(max_size=3)))
def test_any_text_is_read_or_refused(read, pieces):
    with suppress(InputError):
        assert all(turn.text and 0 <= turn.start <= turn.end for turn in read("".join(pieces)).turns)


def test_our_own_minutes_give_back_the_meeting_with_its_ids_and_chat(read):
    turns = (Turn(0, 70, "a", "Ana", "We go on and on about it. " * 30), Turn(70, 71, "a.2", None, "Yes."))
    chat = (ChatMessage("c1", "Ben", 3, "hi"),)
    summary = (Item(text="Talk.", evidence=("a",)),)
    meeting = read(to_json(Minutes(title="Old", duration=80, turns=turns, chat=chat, summary=summary)))
    assert (type(meeting), meeting.title, meeting.duration, meeting.chat) == (Meeting, "Old", 80, chat)
    assert [turn.id for turn in meeting.turns] == ["a", "a.2b", "a.3", "a.2"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Guten Morgen, wir müssen heute über das Budget sprechen.", "de"),
        ("はい、始めましょう。", "ja"),
        ("Sí. OK, go.", "en"),
    ],
)
def test_language_leans_to_english(read, text, language):
    assert read(f"Ana: {text}").language == language


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("WEBVTT\n\n", "empty"),
        (" \n", "empty"),
        ("<!DOCTYPE html><p>Notice: sign in</p>", "HTML"),
        ("{\\rtf1 Ana: hi}", "RTF"),
        ("Some prose.\nIt has no speakers.", "not a transcript"),
        ("name: ci\non: push\njobs: none", "not a transcript"),
        ('```json\n{\n"format": 1,\n"Name": "Ana",\n"Name": "Ben"', "not a transcript"),
        ('{"timeline": []}', "not a meetsum transcript"),
        ("WEBVTT\n\n00:0x.000 --> 00:02.000\nHi", "Line 3"),
    ],
)
def test_other_text_is_refused_by_name_and_cause(read, text, cause):
    with pytest.raises(InputError, match=f"weekly_sync.txt: .*{cause}"):
        read(text)


def test_transcripts_are_told_from_recordings_by_content(tmp_path):
    with wave.open(str(tmp_path / "sound.txt"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000)
    (tmp_path / "words.mp4").write_bytes("Ana: Hello.".encode("utf-16"))
    assert [is_transcript(tmp_path / name) for name in ("words.mp4", "sound.txt", "missing", ".")] == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "date"),
    [("GMT20260325-140207_Recording", "2026-03-25"), ("sync 2026_03_04", "2026-03-04"), ("25.03.2026", "2026-03-25"),
     ("3-25-2026", "2026-03-25"), ("board 4th March 2026", "2026-03-04"), ("Mar 4, 2026", "2026-03-04"),
     ("04-03-2026", None), ("2026-03-04 to 2026-03-05", None), ("81220260304", None), ("2026-02-30", None)],
)  # fmt: skip
def test_only_an_unambiguous_date_is_taken_from_a_name(name, date):
    assert date_in_name(Path(f"{name}.vtt")) == (date and datetime.date.fromisoformat(date))


def test_titles_come_from_file_names():
    names = ["budget-review.srt", "Q3 plan (1).vtt", "AGM_2026.transcript.vtt"]
    assert [title_from_name(Path(name)) for name in names] == ["Budget review", "Q3 plan", "AGM 2026"]


def test_platforms_vtt_files_are_read_as_expected(data):
    for path in data.glob("exports/*/*.vtt"):
        expected = json.loads(path.with_name("expected.json").read_bytes())
        if "error" in expected:
            with pytest.raises(InputError, match=expected["error"]):
                read_transcript(path)
            continue
        turns = read_transcript(path).turns
        for want in expected["turns"]:
            [turn] = [turn for turn in turns if want["contains"] in turn.text]
            assert (turn.speaker, turn.start) == (want["speaker"], want["start"])
        assert not [text for text in expected["must_not_contain"] for turn in turns if text in turn.text]


def test_a_meeting_room_is_a_speaker_and_word_is_text(tmp_path):
    import docx

    document = docx.Document()
    for line in ("Ana: Can you hear us?", "Meeting Room 2: Yes, we can.", "Ana: Good.", "Meeting Room 2: Go on."):
        document.add_paragraph(line)
    document.save(path := tmp_path / "Notes_6da79a87-1111-2222-3333-444455556666.docx")
    meeting = read_transcript(path)
    assert (meeting.title, [one.name for one in meeting.participants]) == ("Notes", ["Ana", "Meeting Room 2"])


def test_times_that_could_not_be_stored_are_refused(tmp_path):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n999:90:00.000 --> 999:90:01.000\nHello.\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.vtt: Its times run to 1000:30:01"):
        read_transcript(tmp_path / "a.vtt")
