import shutil
import zipfile

import pytest

import meetsum
from meetsum.errors import InputError
from meetsum.exports import files_of, is_our_output
from meetsum.render.folder import write_files

VTT = "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ana>We hold the release until Thursday.\n"
OTHER = "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Bo>Our garden needs more compost.\n"


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_zip_reads_as_its_folder_does_and_leaves_nothing_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    members = {
        "a/call.vtt": VTT,
        "__MACOSX/a/._call.vtt": b"\0\5\x16\7",
        "a/logo.png": b"\x89PNG\0\0\0",
        "a/todo.txt": "milk",
    }
    meeting = meetsum.transcribe(zipped(tmp_path / "Release 2026-03-02.zip", members))
    assert [(turn.speaker, turn.start) for turn in meeting.turns] == [("Ana", 1)]
    assert str(meeting.date) == "2026-03-02"
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("name", ["../call.vtt", "a/../../call.vtt", "/call.vtt", "C:\\call.vtt", "..\\call.vtt"])
def test_a_zip_that_escapes_its_folder_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"export\.zip: .* outside its folder"):
        meetsum.transcribe(zipped(tmp_path / "export.zip", {name: VTT}))


def test_a_zip_that_expands_too_far_is_refused(tmp_path):
    with pytest.raises(InputError, match="would expand to 201 MB"):
        meetsum.transcribe(zipped(tmp_path / "export.zip", {"call.vtt": bytes(201 * 2**20)}))


def test_a_fault_inside_a_zip_names_the_zip_and_the_file(tmp_path):
    with pytest.raises(InputError, match=r"export\.zip.call\.vtt: This is an HTML page"):
        meetsum.transcribe(zipped(tmp_path / "export.zip", {"call.vtt": "<html><body>Sign in</body></html>"}))


def test_a_cut_zip_is_refused(tmp_path):
    path = zipped(tmp_path / "export.zip", {"call.vtt": VTT})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged or cut short"):
        meetsum.transcribe(path)


def test_two_meetings_in_one_folder_are_refused_but_one_saved_twice_is_not(tmp_path):
    for name in ("call.vtt", "call (1).vtt"):
        (tmp_path / name).write_text(VTT, encoding="utf-8")
    assert len(meetsum.transcribe(tmp_path).turns) == 1
    (tmp_path / "garden.vtt").write_text(OTHER, encoding="utf-8")
    with pytest.raises(InputError, match="different meetings"):
        meetsum.transcribe(tmp_path)


def test_our_own_output_in_the_folder_is_no_input(tmp_path):
    (tmp_path / "call.vtt").write_text(OTHER, encoding="utf-8")
    meetsum.save(meetsum.transcribe(tmp_path), tmp_path / "out")
    (tmp_path / "call.vtt").write_text(VTT, encoding="utf-8")
    assert meetsum.transcribe(tmp_path).turns[0].speaker == "Ana"


def test_a_folder_without_a_meeting_says_so(tmp_path, sample):
    shutil.copy(sample / "library.agenda.txt", tmp_path)
    with pytest.raises(InputError, match="holds no transcript or recording"):
        meetsum.transcribe(tmp_path)


@pytest.mark.parametrize("chat", ["", "10:00:05 From Ana to Everyone : hello\n"])
def test_notes_and_chat_do_not_hide_why_a_folder_has_no_words(tmp_path, chat):
    (tmp_path / "double_click_to_convert_01.zoom").write_bytes(b"")
    (tmp_path / "chat.txt").write_text(chat, encoding="utf-8")
    (tmp_path / "notes.txt").write_text("Budget: too high.\nHiring: paused.\n", encoding="utf-8")
    with pytest.raises(InputError, match="not converted"):
        meetsum.transcribe(tmp_path)


def test_a_damaged_file_beside_a_good_transcript_is_left_out_with_a_note(tmp_path):
    (tmp_path / "call.vtt").write_text(VTT, encoding="utf-8")
    (tmp_path / "Agenda.docx").write_bytes(b"PK\3\4\0\0\0\0")
    meeting = meetsum.transcribe(tmp_path)
    assert len(meeting.turns) == 1 and meeting.notes[0].startswith("Agenda.docx was left out")


def test_a_typed_dialogue_beside_a_chat_is_the_transcript_and_the_folder_titles_it(tmp_path):
    (folder := tmp_path / "Open day").mkdir()
    (folder / "chat.txt").write_text("10:00:05 From Ana to Everyone : hello\n", encoding="utf-8")
    (folder / "transcript.txt").write_text("Ana: Ready?\nBo: Yes.\nAna: Good.\nBo: Go on.\n", encoding="utf-8")
    meeting = meetsum.transcribe(folder)
    assert (meeting.title, len(meeting.turns), len(meeting.chat)) == ("Open day", 4, 1)


def test_a_skim_is_the_meeting_only_where_nothing_else_is(tmp_path):
    write_files(tmp_path, {"skim.mp4": b"x", "skim.vtt": "WEBVTT", "minutes.md": "#"}, [])
    with files_of(tmp_path) as (_, files):
        assert [file.name for file in files] == ["skim.mp4", "skim.vtt"]
    (tmp_path / "m.vtt").write_text("WEBVTT", encoding="utf-8")
    with files_of(tmp_path) as (_, files):
        assert [file.name for file in files] == ["m.vtt"]


def test_a_zip_is_read_whatever_it_and_its_members_are_called(tmp_path):
    members = {"a\\b\\call\n1.vtt": VTT, "d/" * 1500 + "deep.vtt": OTHER, ".": ""}
    with files_of(zipped(tmp_path / "...zip", members)) as (folder, files):
        assert [file.relative_to(folder).as_posix() for file in files] == ["a/b/call 1.vtt"]


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", method) as archive:
        archive.writestr("call.vtt", VTT)
    with pytest.raises(InputError, match="packed in a rare way"):
        meetsum.transcribe(tmp_path / "export.zip")


def test_a_zip_with_a_damaged_name_is_refused(tmp_path):
    path = zipped(tmp_path / "export.zip", {"é.vtt": VTT})
    path.write_bytes(path.read_bytes().replace("é".encode(), b"\xff\xff"))
    with pytest.raises(InputError, match="damaged or cut short"):
        meetsum.transcribe(path)


def test_what_is_listed_edited_or_set_aside_is_our_output():
    names = ["edits.json", "minutes.edited-2.md", "skim.edited.vtt", "call.vtt"]
    assert [is_our_output(name, is_listed=False) for name in names] == [True, True, True, False]
    assert is_our_output("skim.vtt", is_listed=True)
