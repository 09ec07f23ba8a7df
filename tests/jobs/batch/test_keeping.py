"""What becomes of minutes when their input is replaced, moved, merged or gone, or the state is lost."""

import csv
import datetime
import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

from meetsum import Span, review, save, summarize_into
from meetsum.errors import ModelError, SettingsError
from meetsum.jobs.apart import Apart
from meetsum.jobs.batch import running, writing
from meetsum.jobs.batch.workers import Worker
from meetsum.minutes import Minutes
from meetsum.progress import ignore
from meetsum.review.recipe import RECIPE
from meetsum.settings import Redaction, Settings
from tests.standins import archive
from tests.standins.archive import fill, results, vtt


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """These tests make many runs, and none is about the workers."""
    monkeypatch.setattr(Worker, "call", lambda self, function, *_: function(ignore))
    monkeypatch.setattr(Apart, "close", lambda self: None)


def retitle(folder, text):
    review.edit(folder, review.Change(kind="title", values={"text": text}))


def indexed(out):
    with (out / "meetings.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["Link"].removesuffix("/minutes.html"): row["Meeting"] for row in csv.DictReader(file)}


def planned(batch):
    return {task.found.path: (task.folder, task.why) for task in batch.forecast().tasks}


@pytest.mark.parametrize("how", ["overwritten", "seen missing", "another input"])
def test_another_meeting_under_an_old_name_gets_a_folder_of_its_own(batch, calls, out, tmp_path, how):
    fill(calls, {"weekly.vtt": vtt(1, 12)})
    batch().run()
    retitle(out / "weekly", "January")
    before = results(out / "weekly")
    if how == "seen missing":
        (calls / "weekly.vtt").unlink()
        assert batch().run().gone == ["weekly"]
    source = tmp_path / "other" if how == "another input" else calls
    fill(source, {"weekly.vtt": vtt(2, 12) if how == "overwritten" else vtt(1, 13)})
    assert batch(source).run().written == ["weekly-vtt"]
    assert results(out / "weekly") == before
    assert indexed(out) == {"weekly": "January", "weekly-vtt": "Weekly"}
    fill(source, {"weekly.vtt": vtt(1, 12)})
    assert planned(batch(source)) == {"weekly.vtt": ("weekly", "changed")}


@pytest.mark.parametrize("later", [vtt(1, 12).replace("brauchen", "kaufen", 2), vtt(1, 30), vtt(1, 6)], ids=len)
def test_a_corrected_continued_or_cut_transcript_is_the_same_meeting(batch, calls, later):
    fill(calls, {"a.vtt": vtt(1, 12)})
    batch().run()
    fill(calls, {"a.vtt": later})
    assert planned(batch()) == {"a.vtt": ("a", "changed")}


def test_a_recording_is_the_same_meeting_only_if_it_has_grown(batch, calls, out):
    def record(seed, seconds):
        soundfile.write(calls / "a.wav", np.random.default_rng(seed).uniform(-1, 1, 16_000 * seconds), 16_000)

    record(1, 2)
    batch(summarize=lambda *_: Minutes(title="A", duration=2.0, turns=())).run()
    record(1, 3)
    assert planned(batch()) == {"a.wav": ("a", "changed")}
    record(2, 3)
    assert planned(batch()) == {"a.wav": ("a-wav", "new")}
    record(1, 2)
    shutil.rmtree(out / ".meetsum-batch")
    assert planned(batch()) == {"a.wav": ("a", "changed")}


def test_a_moved_input_keeps_its_folder_and_edits(batch, calls, out):
    fill(calls, {"old/a.vtt": 1, "old/b.vtt": 2})
    batch().run()
    retitle(out / "old" / "a", "Mine")
    (calls / "old").rename(calls / "new")
    (calls / "new" / "b.vtt").rename(calls / "new" / "c.vtt")
    assert planned(batch()) == {"new/a.vtt": ("old/a", "moved"), "new/c.vtt": ("old/b", "moved")}
    assert batch().run().gone == []
    assert indexed(out) == {"old/a": "Mine", "old/b": "C"}


def test_a_zip_that_is_unpacked_later_counts_once(batch, calls, tmp_path):
    shutil.make_archive(calls / "call", "zip", fill(tmp_path / "packed", {"call.vtt": 1}))
    batch().run()
    shutil.unpack_archive(calls / "call.zip", calls / "unpacked")
    assert batch().run().skipped == [("unpacked/call.vtt", "a copy of call.zip")]


@pytest.mark.parametrize("is_edited", [False, True])
def test_of_two_meetings_that_become_one_a_folder_stays_only_for_its_edits(batch, calls, out, is_edited):
    fill(calls, {"call.srt": vtt(1, 13), "call.vtt": vtt(1, 12)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("meetsum.jobs.batch.discovery.Discovery._agree", lambda *_: False)
        assert batch().run().written == ["call", "call-vtt"]
    if is_edited:
        retitle(out / "call-vtt", "Mine")
    assert batch().run().written == ["call"]
    assert indexed(out) == {"call": "Call"} | ({"call-vtt": "Mine"} if is_edited else {})
    assert (out / "call-vtt").exists() == is_edited


def test_without_the_state_each_meeting_finds_its_folder_again(batch, calls, out):
    fill(calls, {"call.vtt": 1, "gone.vtt": 3, "reused.vtt": 4})
    batch().run()
    fill(calls, {"call.srt": 2})
    batch().run()
    retitle(out / "call", "Mine")
    (calls / "gone.vtt").unlink()
    fill(calls, {"reused.vtt": 5})
    shutil.rmtree(out / ".meetsum-batch")
    with pytest.raises(SettingsError, match="are not redacted"):
        batch(settings=Settings(redact=Redaction())).run()
    folders = {path: folder for path, (folder, _) in planned(batch()).items()}
    assert folders == {"call.vtt": "call", "call.srt": "call-srt", "reused.vtt": "reused-vtt"}
    assert batch().run().gone == ["gone", "reused"]
    assert indexed(out) == {
        "call": "Mine",
        "call-srt": "Call",
        "gone": "Gone",
        "reused": "Reused",
        "reused-vtt": "Reused",
    }


def test_minutes_of_another_redaction_are_put_aside_and_can_come_back(batch, calls, out):
    loose, tight = (Settings(redact=Redaction(terms=terms)) for terms in ((), ("Zebra",)))
    fill(calls, {"gone.vtt": 1, "spoilt.vtt": 2, "fine.vtt": 3})
    folders = {path: folder for path, (folder, _) in planned(batch(settings=loose)).items()}
    batch(settings=loose).run()
    before = results(out / folders["gone.vtt"])
    (calls / "gone.vtt").unlink()
    fill(calls, {"spoilt.vtt": ""})
    summary = batch(settings=tight).run()
    assert summary.withheld == sorted(f".meetsum-withheld/{folders[name]}" for name in ("gone.vtt", "spoilt.vtt"))
    assert [path.name for path in out.glob("meeting-*")] == list(indexed(out)) == [folders["fine.vtt"]]
    assert batch(settings=loose).run().withheld == []
    assert results(out / folders["gone.vtt"]) == before
    assert len(indexed(out)) == 3

    shutil.rmtree(out / ".meetsum-batch")
    with pytest.raises(SettingsError, match="are redacted"):
        batch().run()
    assert planned(batch(settings=loose))["fine.vtt"] == (folders["fine.vtt"], "changed")


def said_at(folder):
    return [turn["start"] for turn in json.loads((folder / "minutes.json").read_bytes())["turns"]]


@pytest.mark.parametrize("was_batched", [False, True])
def test_what_summarize_left_out_stays_out_until_summarize_takes_it_back(batch, calls, out, was_batched):
    def summarize(**options):
        save(archive.summarize(calls / "a.vtt", Settings(**options), ignore), out / "a", calls / "a.vtt", ["md"])

    fill(calls, {"a.vtt": vtt(1, 12)})
    if was_batched:
        batch().run()
    summarize(omit=(Span(10, 19),), end=99)
    kept = said_at(out / "a")
    assert batch(again=True).run().written == ["a"]
    assert said_at(out / "a") == kept == [0, *range(20, 100, 10)]
    fill(calls, {"a.vtt": vtt(1, 14)})
    (out / "a" / "minutes.json").unlink()
    assert batch().run().written == ["a"]
    assert said_at(out / "a") == kept
    summarize()
    batch(again=True).run()
    assert len(said_at(out / "a")) == 14


@pytest.mark.parametrize(
    "names",
    [{"Ana Ruiz": "Cy"}, {"Ana Ruiz": "Ben Okoro", "Ben Okoro": "Ana Ruiz"}, {"Ana Ruiz": "Cy", "Ben Okoro": "Cy"}],
)
def test_the_title_date_and_names_given_to_summarize_outlast_a_batch(batch, calls, out, names):
    def told():
        minutes = json.loads((out / "a" / "minutes.json").read_bytes())
        return minutes["title"], minutes["date"], [turn["speaker"] for turn in minutes["turns"]]

    fill(calls, {"a.vtt": vtt(1, 12)})
    settings = Settings(title="Board", date=datetime.date(2026, 3, 2), names=names)
    summarize_into(calls / "a.vtt", out / "a", settings, formats=["md"])
    for _ in range(2):
        assert batch(again=True, summarize=writing.summarize).run().written == ["a"]
        assert told() == ("Board", "2026-03-02", [names["Ana Ruiz"], names.get("Ben Okoro", "Ben Okoro")] * 6)
    summarize_into(calls / "a.vtt", out / "a", formats=["md"])
    batch(again=True, summarize=writing.summarize).run()
    assert told() == ("A", None, ["Ana Ruiz", "Ben Okoro"] * 6)


def titled_by_its_settings(source, settings, progress):
    return replace(
        writing.summarize(source, settings, progress),
        title=str([settings.language, settings.speakers, settings.video, settings.people]),
    )


def test_the_language_speakers_and_refusals_given_to_summarize_outlast_a_batch(batch, calls, out):
    fill(calls, {"a.vtt": vtt(1, 12)})
    own = Settings(language="de", speakers=2, video=False, people=False)
    for settings, expected in [(own, "['de', 2, False, False]"), (Settings(), "[None, None, True, True]")]:
        summarize_into(calls / "a.vtt", out / "a", settings, formats=["md"])
        for _ in range(2):
            batch(again=True, summarize=titled_by_its_settings).run()
            assert json.loads((out / "a" / "minutes.json").read_bytes())["title"] == expected


def titled_by_its_vocabulary(source, settings, progress):
    return replace(writing.summarize(source, settings, progress), title=" ".join(settings.vocabulary))


def test_the_terms_given_to_summarize_that_were_said_join_those_of_a_batch(batch, calls, out):
    fill(calls, {"a.vtt": f"{vtt(1, 12)}\n\n05:01.000 --> 05:05.000\n<v Ana Ruiz>Kubernetes, Jura und Fossil."})
    own = Settings(vocabulary=("Kubernetes", "Zeppelin"), corrections={"Jura": "Jira", "Led": "Zeppelin"})
    summarize_into(calls / "a.vtt", out / "a", own)
    assert not [path for path in (out / "a").iterdir() if b"Zeppelin" in path.read_bytes()]
    theirs = Settings(vocabulary=("Helm",), corrections={"Fossil": "FOCIL"})
    for _ in range(2):
        assert batch(again=True, summarize=titled_by_its_vocabulary, settings=theirs).run().written == ["a"]
        minutes = json.loads((out / "a" / "minutes.json").read_bytes())
        assert (minutes["title"], minutes["turns"][-1]["text"]) == ("Kubernetes Helm", "Kubernetes, Jira und FOCIL.")


def test_what_a_batch_left_out_itself_goes_by_its_options(batch, calls, out):
    fill(calls, {"a.vtt": 1})
    batch(settings=Settings(omit=(Span(10, 19),))).run()
    batch().run()
    assert said_at(out / "a") == [0, 10, 20, 30]


def test_minutes_that_summarize_redacted_are_not_made_again_by_other_rules(batch, calls, out):
    fill(calls, {"a.vtt": 1})
    save(archive.summarize(calls / "a.vtt", Settings(redact=Redaction(terms=("Dach",))), ignore), out / "a")
    before = results(out)
    with pytest.raises(SettingsError, match="may hide more"):
        batch(settings=Settings(redact=Redaction())).run()
    assert results(out) == before


def test_minutes_that_summarize_redacted_after_a_batch_stay_redacted(batch, calls, out):
    fill(calls, {"a.vtt": 1})
    batch().run()
    save(archive.summarize(calls / "a.vtt", Settings(redact=Redaction()), ignore), out / "a", formats=["md"])
    ((_, reason),) = batch(again=True).run().failed
    assert "has redacted" in reason and json.loads((out / "a" / "minutes.json").read_bytes())["redacted"]


@pytest.mark.parametrize("mishap", [Path.touch, Path.unlink, lambda recipe: recipe.write_text("{")])
def test_a_redacted_batch_replaces_its_own_minutes_but_not_those_that_summarize_redacted(batch, calls, out, mishap):
    fill(calls, {"a.vtt": 1})
    hiding = Settings(redact=Redaction())
    (folder,) = batch(settings=hiding).run().written
    assert batch(settings=hiding, again=True).run().written == [folder]
    summarize_into(calls / "a.vtt", out / folder, Settings(redact=Redaction(terms=("Dach",))))
    mishap(out / folder / RECIPE)
    before = results(out / folder)
    ((_, reason),) = batch(settings=hiding, again=True).run().failed
    assert "has redacted" in reason and results(out / folder) == before


def test_plain_minutes_in_a_redacted_batch_do_not_reach_its_index(batch, calls, out, caplog):
    fill(calls, {"a.vtt": 1})
    hiding = Settings(redact=Redaction())
    (folder,) = batch(settings=hiding).run().written
    save(archive.summarize(calls / "a.vtt", Settings(title="Zed's appraisal"), ignore), out / folder, formats=["md"])
    for _ in range(2):
        caplog.clear()
        batch(settings=hiding).run()
        assert "appraisal" not in (out / "index.html").read_text(encoding="utf-8")
        assert "no longer redacted" in caplog.text


def test_a_run_with_a_bad_setting_costs_no_finished_meeting(batch, calls, out, monkeypatch):
    def unreachable(*_):
        raise ModelError("No such model.")

    fill(calls, {"x/a.vtt": 1, "x/b.vtt": 2})
    batch().run()
    clean, slip = results(out), batch(settings=Settings(language="zz"), summarize=unreachable)
    assert len(slip.run().failed) == 2
    assert "x/a.vtt" in (out / "index.html").read_text(encoding="utf-8")
    assert batch().run().unchanged == 2
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(running.Run, "_step", lambda run: 1 / 0)
        slip.run()
    assert batch().run().unchanged == 2
    assert batch(again=True).run().written == ["x/a", "x/b"]
    assert results(out) == clean


def test_a_meeting_alone_in_its_folder_takes_its_title_and_date(batch, calls, out):
    fill(calls, {"Board March/transcript.vtt": 1, "2026-03-02 Board/Budget.vtt": 2})
    fill(calls, {"2026-04-01 export/a.vtt": 3, "2026-04-01 export/b.vtt": 4})
    found = [json.loads((out / folder / "minutes.json").read_bytes()) for folder in batch().run().written]
    assert [(minutes["title"], minutes["date"]) for minutes in found] == [
        ("Budget", "2026-03-02"), ("A", None), ("B", None), ("Board March", None),
    ]  # fmt: skip


def test_the_users_own_files_are_kept_and_named(batch, calls, out, caplog):
    fill(calls, {"a.vtt": 1})
    fill(out, {"actions.csv": "mine", "a/minutes.json": "another program's"})
    assert batch().run().written == ["a-vtt"]
    assert (out / "actions.edited.csv").read_text(encoding="utf-8") == "mine"
    assert "kept as actions.edited.csv" in caplog.text


def test_a_name_that_is_not_utf8_is_summarised(batch, calls):
    try:
        fill(calls, {os.fsdecode(b"caf\xe9.vtt"): 1})
    except (OSError, UnicodeError):
        pytest.skip("this disk refuses such a name")
    assert batch().run().written == ["caf_"]


def test_text_beside_a_recording_is_said_to_be_unused(batch, calls):
    soundfile.write(calls / "call.wav", np.zeros(16_000), 16_000)
    fill(calls, {"call.txt": "Ana: Shall we start?\nBen: Yes.\nAna: I will send the plan.\nBen: Thanks.\n"})
    [note] = archive.summarize(calls, Settings(), ignore).notes
    assert note.startswith("call.txt was not used")
