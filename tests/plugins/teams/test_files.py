import datetime

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.text import clock
from meetsum_teams.files import read

GUID = "0a1b2c3d-0000-4000-8000-0123456789ab"
NAMES = ["Ana Ruiz", "Müller, Jörg", "@1", "Room 4 East", "Speaker 2", "田中 花子", "lee (Guest)"]
WORDS = ["OK.", "Give me 5 minutes.", "Say at 10:30", "Note: a < b & c.", "Who started transcription?", "はい。"]
talks = st.lists(
    st.tuples(st.integers(0, 2200).map(lambda step: 5 * step), st.sampled_from(NAMES), st.sampled_from(WORDS)),
    min_size=1,
    max_size=8,
    unique_by=lambda entry: entry[0],
).map(sorted)
REPORT = """1. Summary
Meeting title\tPlan, again
Attended participants\t4
Start time\t{start}

2. Participants
Name\tFirst Join\tLast Leave\tIn-Meeting Duration\tEmail\tRole
"Ruiz, Ana"\t{start}\t{start}\t2m\tana@example.com\tOrganizer
Zoë (zoe@example.com)\t{start}\t{start}\t2m\t\tAttendee
guest@example.com\t{start}\t{start}\t2m\t\tAttendee
+44 20 7946 0000\t{start}\t{start}\t2m\t\tAttendee

3. In-Meeting Activities
Name\tJoin Time\tLeave Time\tDuration\tEmail\tRole
"Ruiz, Ana"\t{start}\t{start}\t1m\tana@example.com\tOrganizer
"""


@pytest.fixture(scope="module")
def part_of(tmp_path_factory):
    """Read text, or a Word file made of a list of paragraphs."""
    folder = tmp_path_factory.mktemp("teams")

    def write_and_read(content, name="renamed", encoding="utf-8", newline="\n"):
        if isinstance(content, str):
            (folder / name).write_text(content, encoding=encoding, newline=newline)
        else:
            document = docx.Document()
            for paragraph in content:
                document.add_paragraph(paragraph)
            document.save(folder / name)
        return read(folder / name)

    return write_and_read


def said(part):
    return [(turn.start, turn.speaker, turn.text) for turn in part.turns]


def spelled(time, units=("hours", "minutes", "seconds")):
    amounts = zip((time // 3600, time // 60 % 60, time % 60), units, strict=True)
    return " ".join(f"{count} {unit}" for count, unit in amounts if count or (unit == units[1] and time < 60))


def unpadded(time):
    return f"{time // 3600}:{time // 60 % 60}:{time % 60}.0"


@given(talks, st.sampled_from(["Ana Ruiz stopped transcription", "Die Transkription wurde beendet.", "หยุดแล้ว"]))
def test_the_new_word_file_gives_back_what_was_said(part_of, talk, notice):
    heading = ["Plan: Q3-20260310_140207UTC-Meeting Recording", "March 10, 2026, 2:02PM", "1h 1m 18s", f"\n{notice}"]
    turns = [paragraph for time, name, words in talk for paragraph in (f"\n{name}   {clock(time)}\n{words}", notice)]
    part = part_of(heading + turns)
    assert (said(part), part.title, part.date) == (talk, "Plan: Q3", datetime.date(2026, 3, 10))


@given(talks)
def test_the_old_word_file_gives_back_what_was_said(part_of, talk):
    paragraphs = [f"{unpadded(time)} --> {unpadded(time + 1)}\n{name}\n{words}" for time, name, words in talk]
    assert said(part_of(paragraphs)) == talk


@given(talks, st.sampled_from([("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]), st.sampled_from(["", "\n"]))
def test_pasted_text_gives_back_what_was_said(part_of, talk, saved_as, gap):
    text, before = "Search\nAna Ruiz started transcription\n", None
    for time, name, words in talk:
        if name != before:
            text += f"AR\n{gap}{name}\n{spelled(time)}{clock(time)}\n"
        text, before = f"{text}{name} {spelled(time)}\n{words}\n", name
    assert said(part_of(f"{text}{gap}Ana Ruiz stopped transcription", "pasted", *saved_as)) == talk


def test_pasted_times_are_read_in_the_pane_s_language(part_of):
    text = "Иван\n0 минут 3 секунды0:03\nИван 0 минут 3 секунды\nДа.\nИван 2 минуты\nНет.\nИван 1 час 1 секунда\nВсё."
    assert said(part_of(text)) == [(3, "Иван", "Да."), (120, "Иван", "Нет."), (3601, "Иван", "Всё.")]


@pytest.mark.parametrize("spaces", ["   ", " "])
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_text_copied_from_the_word_file_loses_its_notices(part_of, spaces, line_end):
    lines = ["Transcript", "10 June 2025, 06:37am", "Ana started transcription", f"Ana{spaces}0:04", "One.", "Two."]
    part = part_of(line_end.join([*lines, f"Bo{spaces}0:09", "Three.", "Ana stopped transcription"]))
    assert said(part) == [(4, "Ana", "One. Two."), (9, "Bo", "Three.")]
    assert (part.title, part.date) == (None, datetime.date(2025, 6, 10))


def test_turns_without_a_name_are_nobody_s(part_of):
    part = part_of(["started transcription", "\nAna   0:01\nOne.", "\n0:05\nTwo.", "\n   0:09\nThree."])
    assert said(part) == [(1, "Ana", "One."), (5, None, "Two."), (9, None, "Three.")]
    part = part_of(["0:0:1.0 --> 0:0:2.0\nAna\nOne.", "0:0:5.90 --> 0:0:6.0\n\nTwo."])
    assert said(part) == [(1, "Ana", "One."), (5.09, None, "Two.")]


def test_a_word_file_of_notices_alone_is_empty(part_of):
    part = part_of(["Plan", "March 10, 2026, 2:02PM", "12s", "Ana started transcription", "Ana stopped transcription"])
    assert not part.turns and "empty" in part.alone


def test_pieces_of_an_utterance_are_joined_past_other_voices(part_of):
    cues = [
        ("9-0", "00:00:03.000 --> 00:00:04.000", "<v >Mhm.</v>"),
        ("12-0", "-00:00:01.000 --> 00:00:03.000", "<v Se&#225;n O&#39;Neil>I will ask R&amp;D</v>"),
        ("12-1", "00:00:05.000 --> 00:00:07.000", "<v Se&#225;n O&#39;Neil>by\nFriday.</v>"),
        ("3-0", "00:00:08.000 --> 00:00:09.000", "<v @1>Good.</v>"),
        ("4-0", "00:00:10.000 --> 00:00:11.000", "<v >Bye.</v>"),
    ]
    part = part_of("WEBVTT\n\n" + "".join(f"{GUID}/{piece}\n{times}\n{words}\n\n" for piece, times, words in cues))
    assert said(part) == [
        (0, "Seán O'Neil", "I will ask R&D by Friday."),
        (3, None, "Mhm."),
        (8, "@1", "Good."),
        (10, None, "Bye."),
    ]


def test_exact_times_and_names_rank_highest(part_of):
    vtt = part_of("WEBVTT\n\n0:0:5.90 --> 0:0:7.0\n<v Ana>Hello.</v>")
    nameless = part_of("00:00:05.090 --> 00:00:07.000\n\nHello.\n\n")
    assert (said(vtt), said(nameless)) == ([(5.09, "Ana", "Hello.")], [(5.09, None, "Hello.")])
    assert vtt.rank > part_of(["Ana   0:05\nHello."]).rank > nameless.rank


def test_an_unreadable_time_names_the_file_and_line(part_of):
    with pytest.raises(InputError, match=r"bad\.vtt: Line 5"):
        part_of("WEBVTT\n\n0:0:1.0 --> 0:0:2.0\n<v Ana>One.\n0:0:x --> 0:0:4.0\n<v Ana>Two.", "bad.vtt")


@pytest.mark.parametrize(
    "ending", ["UTC-Meeting Recording.mp4", "-Besprechungsaufzeichnung (1).MP4", "-会議の録音.mp4"]
)
def test_a_recording_s_name_gives_title_and_date(tmp_path, ending):
    path = tmp_path / f"Q3 - plan-20260310_140207{ending}"
    path.write_bytes(b"\0\0\0\x18ftypmp42\0\0\0\0")
    part = read(path)
    assert (part.recording, part.title, part.date) == (path, "Q3 - plan", datetime.date(2026, 3, 10))
    assert part.meeting == "20260310_140207"


@pytest.mark.parametrize(
    ("start", "day"),
    [("6/13/24, 4:04:10 PM", 13), ("13.06.24, 16:04:10", 13), ("2024-06-07 16:04", 7), ("6/7/24, 4:04:10 PM", None)],
)
def test_attendance_gives_names_alone_and_a_date_if_it_is_certain(part_of, start, day):
    part = part_of(REPORT.format(start=start), encoding="utf-16", newline="\r\n")
    assert (part.attendees, part.title) == (("Ruiz, Ana", "Zoë"), "Plan, again")
    assert part.date == (day and datetime.date(2024, 6, day))
    assert "attendance" in part.alone and not part.turns


@pytest.mark.parametrize(
    "report",
    [
        "Full Name\tUser Action\tTimestamp\nAna\tJoined\t{0}\nAna\tLeft\t{0}\nBo\tJoined\t{0}",
        "Timestamp\tUser Action\tFull Name\n{0}\tJoined\tAna\n{0}\tJoined\tBo",
        "Nombre completo\tAcción\tMarca de tiempo\nAna\tUnido\t{0}\nAna\tAbandonó\t{0}\nBo\tUnido\t{0}",
        "1. Zusammenfassung;;\nTitel;Plan;\n;;\n2. Teilnehmer;;\nName;Beitritt;Ende\nAna;{0};{0}\nBo;{0};{0}",
        'Meeting Summary\nMeeting Title,Plan\n\nFull Name,Join Time,Leave Time\nAna,"{0}","{0}"\nBo,"{0}","{0}"',
    ],
)
def test_older_translated_and_resaved_reports_are_read(part_of, report):
    assert part_of(report.format("13/06/2024, 16:04:10")).attendees == ("Ana", "Bo")


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Ana: Bo started transcription\nBo: I did.",
        "WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\n<v Ana>Hello.",
        "1\n00:00:01,000 --> 00:00:02,000\nHello\nthere.",
        "[Ana] 14:02:07\nHello.\n\n[Bo] 14:02:09\nHi.",
        "Ana 0:05\nHello.\n\nAna 0:09\nHi.",
        "1. Budget\n2. Hiring",
        ["Agenda", "Budget   10:30", "Led by Ana", "Hiring   11:00", "Led by Bo"],
    ],
)
def test_other_files_are_left_alone(part_of, content):
    assert part_of(content) is None


FRAGMENTS = ["", "Ana", "Ana   0:05", "0:05", "0 minutes0:00", "Ana 0 minutes", "0:0:1.0 --> 0:0:2.0", "WEBVTT", '"\t']


@given(st.lists(st.sampled_from([*FRAGMENTS, "started transcription", *REPORT.splitlines()[:7]]) | st.text(max_size=9)))
def test_any_mixture_of_lines_is_read_or_left(part_of, lines):
    part = part_of("\n".join(lines))
    assert part is None or part.alone or all(turn.text and 0 <= turn.start <= turn.end for turn in part.turns)


def test_the_old_word_file_keeps_names_that_are_many_or_lower_case(part_of):
    talk = [(10 * n, name, "Yes.") for n, name in enumerate(["Ruiz, Ana", "ben okoro", "Cy Li (external)", "Di"])]
    assert said(part_of([f"0:0:{at}.0 --> 0:0:{at + 4}.0\n{name}\n{words}" for at, name, words in talk])) == talk


@pytest.mark.parametrize("title", ["", "Weekly\n"])
def test_an_agenda_that_counts_from_zero_is_no_transcript(part_of, title):
    assert part_of(f"{title}Welcome   0:00\nSay hello to all.\nBudget   0:10\nReview numbers.\n") is None
