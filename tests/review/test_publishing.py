import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import typst

import meetsum
from meetsum import review, transcripts
from meetsum.errors import InputError, OutputError
from meetsum.identity.renaming import relabel
from meetsum.review import Change
from meetsum.stored import to_json
from tests.standins.archive import vtt
from tests.standins.desk import SAID, pottery

RENAME = Change(kind="rename", target="Speaker 2", values={"text": "Bo Lind"})


@pytest.fixture
def folder(tmp_path):
    meetsum.save(pottery(), tmp_path / "out", formats=["csv"])
    return tmp_path / "out"


def read(path):
    return path.read_text(encoding="utf-8")


def by_hand(folder):
    (folder / "minutes.json").write_text(read(folder / "minutes.json").replace("Pottery", "Clay"), encoding="utf-8")


def test_an_edit_redoes_exactly_the_folders_exports_even_after_a_move(tmp_path):
    home = tmp_path / "before"
    home.mkdir()
    (home / "talk.mp4").write_bytes(b"sound")
    (home / "own.txt").write_text("{{ actions[0].owner }}", encoding="utf-8")
    paths = meetsum.save(pottery(), home / "out", home / "talk.mp4", ["csv", "srt"], ["email", str(home / "own.txt")])
    folder = home.rename(tmp_path / "after") / "out"
    review.edit(folder, RENAME)
    assert {path.name for path in folder.glob("[!.]*")} == {"edits.json", *(path.name for path in paths)}
    assert all("Bo Lind" in read(folder / path.name) for path in paths)
    assert "../talk.mp4" in read(folder / "minutes.html")
    (folder.parent / "own.txt").unlink()
    assert not review.edit(folder, Change(kind="rename", target="Bo Lind", values={"text": "Cy"})).notes
    assert read(folder / "minutes-as-own.txt") == "Cy"


def test_an_edit_says_which_file_it_moved_aside(folder):
    (folder / "actions.csv").write_bytes(b"mine")
    [note] = review.edit(folder, RENAME).notes
    assert "kept as actions.edited.csv" in note


def test_edits_that_still_fit_forget_the_words_that_are_left_out(folder):
    review.edit(folder, Change(kind="title", values={"text": "Clay"}))
    review.edit(folder, Change(kind="rename", target="Speaker 3", values={"text": "Cy"}))
    review.edit(folder, Change(kind="strike", target="problems-0"))
    assert "Voss" in read(folder / "edits.json")
    for _ in range(2):
        meetsum.save(transcripts.without(pottery(), [meetsum.Span(43.1, 43.4)]), folder, formats=[])
        assert not [path.name for path in folder.iterdir() if "Voss" in read(path)]
        reviewed = review.opened(folder).reviewed
        assert (reviewed.misfits, reviewed.minutes.title, reviewed.minutes.problems) == ({}, "Clay", ())


def test_a_new_title_or_name_that_loses_to_an_edit_is_reported(folder, caplog):
    review.edit(folder, RENAME)
    review.edit(folder, Change(kind="title", values={"text": "Clay"}))
    meetsum.save(pottery(), folder, formats=[])
    assert not caplog.messages
    meetsum.save(replace(relabel(pottery(), {"Speaker 2": "Benjamin"}), title="Neu"), folder, formats=[])
    assert [message.partition(" is replaced")[0] for message in caplog.messages] == ["Note: 'Benjamin'", "Note: 'Neu'"]


def test_edits_survive_a_new_run_and_undoing_them_restores_it(folder):
    before = read(folder / "minutes.json")
    [edit] = review.edit(folder, RENAME).edits
    meetsum.save(pottery(), folder)
    assert "Bo Lind" in read(folder / "minutes.md")
    review.undo(folder, edit.id)
    assert read(folder / "minutes.json") == before
    assert not list(folder.glob("*edit*"))


def test_an_edit_that_is_left_out_is_counted_and_kept_for_the_next_run(tmp_path, caplog):
    cues = (f"00:{n}0.000 --> 00:{n}8.000\n<v {who}>{text}" for n, (who, text) in enumerate(SAID))
    (source := tmp_path / "talk.vtt").write_text("WEBVTT\n\n" + "\n\n".join(cues), encoding="utf-8")

    def run(*omit):
        meeting = meetsum.transcribe(source, meetsum.Settings(omit=omit))
        meetsum.save(meetsum.Minutes(**vars(meeting)), tmp_path / "out", formats=[])
        return review.opened(tmp_path / "out").reviewed

    turn = run().minutes.turns[4]
    review.edit(tmp_path / "out", Change(kind="add", target="problems", values={"text": "Voss."}, evidence=[turn.id]))
    assert list(run(meetsum.Span(40, 48)).misfits.values()) == ["Its moment is now left out."]
    assert "1 of the 1 edits" in caplog.text
    assert [path.name for path in (tmp_path / "out").iterdir() if "Voss" in read(path)] == ["edits.json"]
    assert run().minutes.problems[0].text == "Voss."


def test_a_change_aimed_at_an_earlier_result_is_refused(folder):
    seen = review.opened(folder).result
    meetsum.save(replace(pottery(), actions=pottery().actions[1:]), folder, formats=[])
    with pytest.raises(review.Stale):
        review.edit(folder, Change(kind="strike", target="actions-0", result=seen))


def test_edits_made_at_once_are_all_kept(folder):
    changes = [Change(kind="add", target="summary", values={"text": f"Line {n}."}, evidence=["t1"]) for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda change: review.edit(folder, change), changes))
    assert len(json.loads(read(folder / "minutes.json"))["summary"]) == 5


def test_a_folder_from_before_there_were_edits_can_be_edited_and_keeps_its_player(tmp_path):
    (tmp_path / "minutes.json").write_text(to_json(pottery()), encoding="utf-8")
    (tmp_path / "minutes.html").write_text('<video id="player" controls src="../a%20b.mp4">', encoding="utf-8")
    [edit] = review.edit(tmp_path, RENAME).edits
    assert "Bo Lind" in read(tmp_path / "minutes.md") and "../a%20b.mp4" in read(tmp_path / "minutes.html")
    assert review.undo(tmp_path, edit.id).reviewed.minutes == pottery()


def test_a_change_by_hand_is_built_upon_and_kept(folder):
    review.edit(folder, Change(kind="add", target="summary", values={"text": "Once."}, evidence=["t1"]))
    by_hand(folder)
    minutes = review.edit(folder, RENAME).reviewed.minutes
    assert (minutes.title, len(minutes.summary), minutes.actions[0].owner) == ("Clay", 2, "Bo Lind")
    meetsum.save(pottery(), folder, formats=[])
    assert "Clay" in read(folder / "minutes.edited.json") and "Once." in read(folder / "minutes.md")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format": 1, "edits": [', "damaged"), ("", "damaged"), ('{"format": 2, "edits": []}', "Upgrade")],
)
def test_a_damaged_file_of_edits_stops_everything_and_is_left_alone(folder, text, cause):
    (folder / "edits.json").write_text(text, encoding="utf-8")
    for attempt in (lambda: meetsum.save(pottery(), folder), lambda: review.edit(folder, RENAME)):
        with pytest.raises(InputError, match=rf"edits\.json: .*{cause}"):
            attempt()
    assert read(folder / "edits.json") == text


@pytest.mark.parametrize(
    "work",
    [lambda f: review.edit(f, RENAME), by_hand, lambda f: (f / "minutes.edited.md").write_bytes(b"Bo")],
    ids=["edits", "changed", "kept"],
)
def test_redacted_minutes_are_refused_beside_unredacted_work(folder, work):
    work(folder)
    with pytest.raises(OutputError, match="may hold the names"):
        meetsum.save(replace(pottery(), redacted=True), folder)


def test_redacted_minutes_leave_no_trace_of_the_earlier_ones_or_the_source_and_can_be_edited(tmp_path):
    folder, source = tmp_path / "out", tmp_path / "Voss.mp4"
    hidden = replace(pottery(), turns=pottery().turns[:4], problems=(), redacted=True)
    meetsum.save(pottery(), folder, source, ["srt"])
    meetsum.save(hidden, folder, source, [])
    assert not [path for path in folder.iterdir() if "Voss" in read(path)]
    review.edit(folder, RENAME)
    meetsum.save(hidden, folder, source, [])
    assert "Bo Lind" in read(folder / "minutes.md")


def test_an_edit_is_kept_when_the_exports_cannot_be_written(folder):
    (folder / "actions.csv").unlink()
    (folder / "actions.csv").mkdir()
    with pytest.raises(OutputError, match="The edit is saved"):
        review.edit(folder, RENAME)
    assert review.opened(folder).reviewed.minutes.actions[0].owner == "Bo Lind"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in names")
def test_a_recording_whose_name_is_not_unicode_is_remembered(tmp_path):
    (source := tmp_path / os.fsdecode(b"r\xe9union 100%.mp4")).write_bytes(b"sound")
    meetsum.save(pottery(), tmp_path / "out", source)
    assert review.edit(tmp_path / "out", RENAME).recipe.source_in(tmp_path / "out") == source


def test_a_note_names_the_users_own_work_that_may_hold_words_now_left_out(folder, caplog):
    turn = pottery().turns[1]
    review.edit(folder, Change(kind="text", target=turn.id, values={"text": "As it was meant."}))
    by_hand(folder)
    meetsum.save(transcripts.without(pottery(), [turn]), folder, formats=["csv"])
    assert "may still be in the edits of edits.json that no longer fit, minutes.edited.json." in caplog.text
    assert "As it was meant." in read(folder / "edits.json")


def test_a_pdf_that_cannot_be_set_costs_no_other_file_nor_the_key_nor_an_edit(tmp_path, monkeypatch):
    monkeypatch.setattr("meetsum.render.pdf._fonts", lambda: typst.Fonts(include_system_fonts=False))
    (tmp_path / "call.vtt").write_text(vtt(1), encoding="utf-8")
    settings, out = meetsum.Settings(title="会议", redact=meetsum.Redaction(key=tmp_path / "key.csv")), tmp_path / "out"
    with pytest.raises(OutputError, match=r"no font for .* The other files are written"):
        meetsum.summarize_into(tmp_path / "call.vtt", out, settings, formats=["pdf", "csv"])
    written = {"minutes.md", "minutes.json", "minutes.html", "actions.csv"}
    assert {path.name for path in out.glob("[!.]*")} == written and "Ana Ruiz" in read(tmp_path / "key.csv")
    assert "no font" in review.edit(out, Change(kind="title", values={"text": "记录"})).notes[0]
    assert not review.edit(out, Change(kind="title", values={"text": "Board"})).notes
    assert (out / "minutes.pdf").exists()


def test_words_taken_out_of_a_turn_by_hand_do_not_show_as_its_original(tmp_path):
    first, second, *rest = pottery().turns
    corrected = (
        replace(first, text="Raku is Zed's fault.", original="Rack who is Zed's fault.", words=()),
        replace(second, original="As it was heard."),
    )
    meetsum.save(replace(pottery(), turns=(*corrected, *rest)), tmp_path, formats=["md"])
    stored = tmp_path / "minutes.json"
    stored.write_text(read(stored).replace("Raku is Zed's fault.", "Raku."), encoding="utf-8")
    for write in (review.render_again, review.render_again, lambda folder: review.edit(folder, RENAME)):
        write(tmp_path)
        assert "Zed" not in read(tmp_path / "minutes.html") and "As it was heard." in read(tmp_path / "minutes.html")
