import datetime

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum_meet import read_source

NAMES = ["Ana Ruiz", "Ruiz, Bo", "Meeting Room 2", "quentin pilet", "田中 花子", "Ana Ruiz's Presentation"]
WORDS = ["OK.", "One thing: the date.", "At 00:10:30", "See the transcript", "A - b, 2 * 3.", "はい。"]
ENDINGS = [
    ["Meeting ended after 00:59:00 👋", "This editable transcript was computer generated and might contain errors."],
    ["La transcripción finalizó después de 00:59:00", "Esta transcripción editable puede contener errores."],
    ["00:59:00 より後に文字起こしが終了しました", "この編集可能な文字起こしはコンピュータが生成したものです。"],
    [],
]
NOTES = [
    "📝 Notes",
    "Mar 10, 2026",
    "Plan",
    "Invited ana@example.com Bo Ruiz",
    "Meeting records",
    "Transcript",
    "Summary",
    "Ana Ruiz: cancelled it all (00:01:14).",
    "Ana Ruiz: will resign.",
]
HEADINGS = [
    ["Plan: Q3 (2026-03-10 10:00 GMT+1) - Transcript", "Attendees", "Ana Ruiz, Cy", "Transcript"],
    ["Plan: Q3 - 2026/03/10 10:00 CET - Transcripción", "Asistentes", "Ana Ruiz, Cy", "Transcripción"],
    [*NOTES, "📖 Transcript", "Mar 10, 2026", "Plan: Q3 - Transcript", "00:00:00"],
    ["Mar 10, 2026", "Plan: Q3 - Transcript", "00:00:00"],
]
stretches = st.lists(
    st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(WORDS)), min_size=2, max_size=4), min_size=1, max_size=4
)


@pytest.fixture(scope="module")
def part_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meet")

    def write_and_read(lines, name="renamed", form="utf-8"):
        if form == "docx":
            document = docx.Document()
            for line in lines:
                document.add_paragraph(line)
            document.save(folder / name)
        else:
            (folder / name).write_text("\n".join(lines), encoding=form, newline="\r\n")
        return read_source(folder / name)

    return write_and_read


def said(part):
    return [(turn.speaker, turn.text) for turn in part.turns]


def escaped(text):
    return text.replace("-", "\\-").replace("*", "\\*")


@given(stretches, st.sampled_from(HEADINGS), st.sampled_from(ENDINGS), st.sampled_from(["docx", "utf-16", "md"]))
def test_every_download_gives_back_what_was_said_and_nothing_else(part_of, talk, heading, ending, form):
    label = "**{}:** {}  " if form == "md" else "{}: {}"
    lines = [f"## **{escaped(line)}**" for line in heading] if form == "md" else list(heading)
    for number, stretch in enumerate(talk):
        marker = f"00:{5 * number:02}:00"
        lines += [f"### {marker} {{#{marker}}}" if form == "md" else marker] * bool(number)
        lines += [label.format(name, escaped(words) if form == "md" else words) for name, words in stretch]
    lines += [f"*{line}*" for line in ending] if form == "md" else ending
    part = part_of(lines, form="utf-8-sig" if form == "md" else form)
    assert said(part) == [turn for stretch in talk for turn in stretch]
    assert {300 * number for number in range(len(talk))} <= {turn.start for turn in part.turns}
    assert (part.title, part.date, part.timed) == ("Plan: Q3", datetime.date(2026, 3, 10), False)
    assert part.attendees == (("Ana Ruiz", "Cy") if len(heading) == 4 else ())


def test_a_paragraph_without_a_name_runs_on_past_a_time(part_of):
    part = part_of([*HEADINGS[0], "Cy: One.", "and the point is this: two.", "00:05:00", "Three.", *ENDINGS[0]])
    assert said(part) == [("Cy", "One. and the point is this: two."), ("Cy", "Three.")]


def test_someone_who_speaks_once_and_is_not_listed_keeps_their_name(part_of):
    talk = [("Ana Ruiz", "Hello."), ("Di", "I joined late."), ("maria de la cruz", "Me too."), ("kwame", "Hi.")]
    assert said(part_of([*HEADINGS[0], *map(": ".join, talk), *ENDINGS[0]])) == talk


def test_words_never_run_past_the_next_time(part_of):
    part = part_of(["00:00:10", "Ana: " + "word " * 50, "Bo: Yes.", "00:00:15", "Ana: Next.", *ENDINGS[0]])
    assert [part.turns[0].start, part.turns[1].end, part.turns[2].start] == [10, 15, 15]


def test_notes_below_the_transcript_are_not_speech(part_of):
    assert said(part_of(["00:00:01", "Bo: Hello.", *ENDINGS[0], *NOTES])) == [("Bo", "Hello.")]


@pytest.mark.parametrize("notes", [NOTES, NOTES[1:], ["📝 Notizen", "10. März 2026", "Plan", "Termin: verschoben"]])
def test_notes_without_a_transcript_are_refused_alone(part_of, notes):
    part = part_of(notes)
    assert not part.turns and "no transcript" in part.alone


def test_attendees_are_people_and_never_addresses(part_of):
    names = "Ruiz, Bo, cy@example.com, Di, Di's Presentation, +44 20 7946 0000"
    assert part_of(["Attendees", names, "Transcript", "Ruiz, Bo: Hi.", *ENDINGS[0]]).attendees == ("Ruiz, Bo", "Di")


def test_a_transcript_in_which_nobody_speaks_is_empty(part_of):
    assert "empty" in part_of([*HEADINGS[0], *ENDINGS[0]]).alone


def test_chat_is_told_by_its_content_and_is_not_speech(part_of):
    part = part_of(["00:00:20.906,00:00:23.906", "Ana: See: https://example.com/a", "", "and <b>this</b>", ""])
    assert [(one.start, one.speaker, one.text) for one in part.chat] == [
        (20.906, "Ana", "See: https://example.com/a and <b>this</b>")
    ]
    assert not part.turns and "chat" in part.alone


@pytest.mark.parametrize(("label", "speaker"), [("", None), ("Ana Ruiz: ", "Ana Ruiz"), ("(Ana Ruiz)\n", "Ana Ruiz")])
def test_captions_are_speech_with_or_without_names(part_of, label, speaker):
    part = part_of(
        ["0:00:04.210,0:00:08.390", f"{label}Let us", "begin.", "", "1:00:09.000,1:00:12.000", f"{label}Bye."]
    )
    assert said(part) == [(speaker, "Let us begin."), (speaker, "Bye.")]
    assert [turn.start for turn in part.turns] == [4.21, 3609]


@pytest.mark.parametrize("name", ["Plan - 2026_03_10 14_02 CET - Recording", "Plan (2026-03-10 14_02 GMT+1).mp4"])
def test_a_recording_shares_its_meeting_with_the_chat(tmp_path, part_of, name):
    (tmp_path / name).write_bytes(b"\0\0\0\x18ftypmp42\0\0\0\0")
    part = read_source(tmp_path / name)
    chat = part_of(["00:00:01.000,00:00:09.000", "Ana: hi"], "Plan - 2026_03_10 14_03 CET - Chat")
    assert (part.recording, part.title, part.date) == (tmp_path / name, "Plan", datetime.date(2026, 3, 10))
    assert chat.chat and chat.meeting == part.meeting


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Transcript\nAna: Hello.\nBo: Hi.",
        "00:00:05\nAna: Hello.\n00:00:09\nBo: Hi.",
        "[Ana] 14:02:07\nNote: hello.\n[Bo] 14:02:09\nHi.",
        "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nAna: You should review Gemini.",
    ],
)
def test_other_files_are_left_alone(part_of, text):
    assert part_of([text]) is None


LINES = [*NOTES, *HEADINGS[0], *ENDINGS[0], "📖", "00:01:00", "Ana:", "0:00:01.000,0:00:04.000", "(Ana)", "# x"]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=9)))
def test_any_mixture_of_lines_is_read_or_left(part_of, lines):
    part = part_of(lines)
    assert part is None or part.alone or all(turn.text and 0 <= turn.start <= turn.end for turn in part.turns)
