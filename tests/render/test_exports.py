import base64
import csv
import datetime
import io
import shutil
import subprocess
import time
import zipfile
from dataclasses import replace

import docx
import pytest
import typst
from icalendar import Calendar
from PIL import Image

from meetsum.errors import OutputError, SettingsError
from meetsum.minutes import Action, Decision, Frame, Item, Minutes
from meetsum.render import (
    FORMATS,
    MINUTES_FILES,
    check_output,
    export,
    load_templates,
    pdf,
    save_minutes,
    save_transcript,
    to_markdown,
)

HOSTILE = '=1+1 <b>{{ 7*7 }}</b> #pagebreak() $x$ "a",b;'


@pytest.fixture
def pictured(minutes):
    jpeg = io.BytesIO()
    Image.new("RGB", (160, 90), "teal").save(jpeg, "JPEG")
    return replace(minutes, frames=(Frame(3, "The plan", base64.b64encode(jpeg.getvalue()).decode()),), cover=0)


def word(minutes):
    return docx.Document(io.BytesIO(export(minutes, "docx")))


def pdf_text(minutes):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    done = subprocess.run(["pdftotext", "-", "-"], input=export(minutes, "pdf"), capture_output=True, check=True)
    return " ".join(done.stdout.decode().split())


def rows(minutes):
    return list(csv.reader(io.StringIO(export(minutes, "csv").decode("utf-8-sig"))))


def todos(minutes):
    return Calendar.from_ical(export(minutes, "ics")).walk("VTODO")


def test_word_has_real_styles_a_table_and_described_pictures(pictured):
    document = word(replace(pictured, language="de"))
    styled = [(paragraph.style.name, paragraph.text.split("\xa0")[0]) for paragraph in document.paragraphs]
    assert styled[0] == ("Title", "Billing release")
    assert {("Heading 1", "Decisions"), ("Heading 2", "Rounding"), ("List Bullet", "Totals are wrong.")} <= set(styled)
    assert [[" ".join(cell.text.split()) for cell in row.cells] for row in document.tables[0].rows] == [
        ["Owner", "Action", "Due", "Time"],
        ["Zoë Ruiz", "Fix the rounding.", "by Thursday (12 March 2026)", "1:05"],
        ["No owner named", "Tell R&D.", "", "1:05"],
    ]
    assert document.element.xpath("//wp:docPr/@descr") == ["The plan"]
    assert document.styles.element.xpath("//w:lang/@w:val") == ["de"]
    assert document.sections[0].footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]


def test_word_holds_no_transcript_and_nothing_of_its_template(minutes):
    with zipfile.ZipFile(io.BytesIO(export(minutes, "docx"))) as parts:
        everything = " ".join(name + parts.read(name).decode() for name in parts.namelist())
    assert not any(words in everything for words in ("More talk", "python-docx", "thumbnail", "2013-", "Macintosh"))
    assert (word(minutes).core_properties.title, word(minutes).core_properties.author) == ("Billing release", "")


def test_word_marks_right_to_left_paragraphs_and_runs(minutes):
    document = word(replace(minutes, summary=(Item(text="نؤجل إطلاق Atlas غدا", evidence=()),)))
    assert document.element.xpath("//w:p[w:pPr/w:bidi]/w:r[w:rPr/w:rtl]/w:t/text()") == ["نؤجل إطلاق", "غدا"]


def test_the_pdf_has_the_minutes_and_no_transcript(pictured, caplog):
    text = pdf_text(pictured)
    assert all(words in text for words in ("Billing release", "Zoë Ruiz", "Fix the rounding.", "The plan", "Page 1 of"))
    assert "More talk" not in text and not caplog.text
    assert b"pdfuaid" in export(pictured, "pdf")


def test_without_a_font_the_pdf_names_a_symbol_and_is_refused_for_words(minutes, monkeypatch):
    monkeypatch.setattr(pdf, "_fonts", lambda: typst.Fonts(include_system_fonts=False))
    text = " ".join(pdf_text(replace(minutes, title="Go 👍🏽 👨\u200d👩 1\ufe0f\u20e3")).split())
    assert "Go [thumbs up sign] [man][woman] 1" in text
    with pytest.raises(pdf.NoFont, match="no font for '会'"):
        export(replace(minutes, title="👍 会议记录"), "pdf")


def test_markup_and_control_characters_stay_text_in_every_format(minutes):
    action = Action(text=f"{HOSTILE}\x00\x0b\uffff\r\nEND:VTODO", owner="\t@Ana", due="-1", evidence=("t1",))
    minutes = replace(
        minutes, title="+\x07" + "long " * 80, actions=(action,), summary=(Item(text=HOSTILE, evidence=()),)
    )
    assert word(minutes).tables[0].cell(1, 1).text == f"{HOSTILE} END:VTODO."
    assert HOSTILE in pdf_text(minutes)
    assert rows(minutes)[1][:4] == ["'@Ana", f"'{HOSTILE} END:VTODO", "", "'-1"]
    assert [todo["summary"] for todo in todos(minutes)] == [f"@Ana: {HOSTILE} END:VTODO."]


@pytest.mark.parametrize("name", FORMATS)
def test_bare_minutes_and_damaged_frames_export(name):
    bare = Minutes(title="", duration=0, turns=(), timed=False, language="?", items_sought=False)
    damaged = replace(bare, frames=(Frame(0, "Lost", "AAAA"),), cover=0, actions=(Action(text="", evidence=()),))
    start = {"docx": b"PK", "pdf": b"%PDF", "srt": b"", "csv": b'\xef\xbb\xbf"Owner"', "ics": b"BEGIN:VCALENDAR"}[name]
    assert export(bare, name).startswith(start) and export(damaged, name).startswith(start)
    assert (export(bare, name) == export(damaged, name)) == (name == "srt")


@pytest.mark.parametrize(
    ("text", "status", "expected"),
    [
        ("We open late.", "rejected", "Rejected: We open late."),
        ("Rejected parts go back.", "deferred", "Deferred: Rejected parts go back."),
        ("Rejected parts go back.", "rejected", "Rejected: Rejected parts go back."),
        ("We take no stand.", "rejected", "We take no stand. (The proposal was rejected.)"),
        ("A stand will not be taken.", "rejected", "A stand will not be taken."),
        ("Hire one who will not ask.", "rejected", "Hire one who will not ask. (The proposal was rejected.)"),
        ("A stand was rejected.", "rejected", "A stand was rejected."),
    ],
)
def test_what_is_sent_shows_a_decisions_status_once(minutes, text, status, expected):
    minutes = replace(minutes, decisions=(Decision(text=text, evidence=(), status=status),))
    email, standup, formal = (one.fill(minutes) for one in load_templates(["email", "standup", "formal"]))
    assert all(f"- {expected}\n" in sent for sent in (to_markdown(minutes), email, standup))
    assert expected in [paragraph.text.strip() for paragraph in word(minutes).paragraphs]
    assert f"1. **{status.capitalize()}:** {text}\n" in formal


def test_a_to_do_outlasts_a_new_title(minutes):
    assert [todo["uid"] for todo in todos(replace(minutes, title="New"))] == [todo["uid"] for todo in todos(minutes)]


def test_actions_open_in_a_spreadsheet(minutes):
    assert export(minutes, "csv").startswith(b'\xef\xbb\xbf"Owner"')
    assert rows(minutes)[1:] == [
        ["Zoë Ruiz", "Fix the rounding", "2026-03-12", "by Thursday", "0:01:05", "Billing release", "2026-03-10", ""],
        ["", "Tell R&D.", "", "", "0:01:05", "Billing release", "2026-03-10", ""],
    ]


def test_a_to_do_keeps_its_uid_through_a_new_owner_and_wording(minutes):
    first, second = todos(minutes)
    assert first["due"].dt == datetime.date(2026, 3, 12) and "due" not in second and first["uid"] != second["uid"]
    edited = replace(minutes, actions=(replace(minutes.actions[0], owner="Ben", text="Mend it."),))
    assert [todo["uid"] for todo in todos(edited)] == [first["uid"]]
    assert todos(replace(minutes, date=datetime.date(2026, 3, 17)))[0]["uid"] != first["uid"]


def test_the_same_minutes_give_the_same_bytes_at_another_time(pictured):
    before = {name: export(pictured, name) for name in FORMATS}
    time.sleep(2.1)  # a zip counts in steps of two seconds
    assert {name: export(pictured, name) for name in FORMATS} == before


@pytest.mark.parametrize(
    ("formats", "files"),
    [
        (None, ["minutes.docx"]),
        (["md"], []),
        ([" .ICS", "srt"], ["minutes.srt", "actions.ics"]),
        (["all"], FORMATS.values()),
    ],
)
def test_formats_add_to_the_three_files(minutes, tmp_path, formats, files):
    paths = save_minutes(minutes, tmp_path, formats=formats, also={".record": "x"})
    assert [path.name for path in paths] == [*MINUTES_FILES, *files] and (tmp_path / ".record").exists()


def test_saving_again_leaves_no_stale_export_and_touches_nothing_else(minutes, tmp_path):
    save_transcript(minutes, tmp_path)
    save_minutes(minutes, tmp_path, formats=["all"], templates=["formal", "email"])
    for name in ("actions.csv", "minutes-as-email.txt", "minutes-as-mine.md"):
        (tmp_path / name).write_bytes(b"the user's")
    save_minutes(minutes, tmp_path, formats=["md"])
    assert {path.name for path in tmp_path.glob("[!.]*")} == {
        *MINUTES_FILES, "transcript.json", "transcript.vtt", "speakers.rttm",
        "actions.csv", "minutes-as-email.txt", "minutes-as-mine.md",
    }  # fmt: skip


def test_a_slip_in_the_output_shows_before_the_work(tmp_path):
    with pytest.raises(SettingsError, match="--format pfd: choose from docx, pdf"):
        check_output(tmp_path, formats=["pfd"])
    (tmp_path / "minutes.docx").touch()
    with pytest.raises(OutputError, match="input would be overwritten"):
        check_output(tmp_path, [tmp_path / "minutes.docx"])
    check_output(tmp_path, [tmp_path / "minutes.docx"], ["pdf"], ["formal", "standup", "email"])
