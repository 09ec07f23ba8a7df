import errno
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from meetsum import review
from meetsum.errors import InputError, ModelError, OutputError, SettingsError
from meetsum.jobs import Queue
from meetsum.jobs.batch import running
from meetsum.render import folder as writing
from meetsum.settings import Redaction, Settings
from tests.standins.archive import MEETSUM, fill, results, vtt

WATCHED_RERUN = """
import sys
from meetsum.jobs.batch import run_batch
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
summary = run_batch(sys.argv[1], sys.argv[2], formats=["md"])
assert not summary.written and summary.unchanged
assert not [path for path in opened if path.startswith(tuple(sys.argv[1:])) and ".meetsum-batch" not in path]
assert not {"torch", "av", "onnxruntime", "meetsum.pipeline", "multiprocessing.popen_spawn_posix"} & sys.modules.keys()
"""


def reasons(batch):
    return {task.folder: task.why for task in batch.forecast().tasks}


def test_a_second_run_does_only_what_is_new_changed_failed_or_deleted(batch, calls, out):
    fill(
        calls, {"same.vtt": 1, "team/changed.vtt": 2, "deleted.vtt": 3, "gone.vtt": 4, "bad.vtt": vtt(5, more=" stumm")}
    )
    first = batch().run()
    assert first.written == ["deleted", "gone", "same", "team/changed"]
    assert first.failed == [("bad.vtt", "Nobody speaks.")]
    assert "Nobody speaks." in (out / "index.html").read_text(encoding="utf-8")
    assert not (out / "bad").exists()
    assert reasons(batch()) == {"bad": "failed"}

    fill(calls, {"team/changed.vtt": vtt(2, 5), "Same.srt": 7, "bad.vtt": 5})
    shutil.rmtree(out / "deleted")
    (calls / "gone.vtt").unlink()
    assert reasons(batch()) == {"Same-srt": "new", "bad": "failed", "deleted": "deleted", "team/changed": "changed"}
    second = batch().run()
    assert (second.written, second.unchanged, second.failed) == (["Same-srt", "bad", "deleted", "team/changed"], 1, [])
    assert "gone" in (out / "meetings.csv").read_text(encoding="utf-8")

    subprocess.run([sys.executable, "-c", WATCHED_RERUN, calls, out], check=True)
    assert set(reasons(batch(settings=Settings(length="short"))).values()) == {"changed"}
    assert reasons(batch(settings=Settings(cache=False))) == {}
    assert list(reasons(batch(again=True)).values()) == ["again"] * 5


def test_a_recording_that_arrives_later_joins_its_transcript_and_is_played(batch, calls, out, encode):
    fill(calls, {"x/GMT20260310-140207_Recording.transcript.vtt": 1, "x/other.vtt": 2})
    [folder, _] = batch().run().written
    encode(calls / "x" / "GMT20260310-140207_Recording.m4a", np.zeros((1, 16_000)), codec="aac")
    assert batch().run().written == [folder]
    page = (out / folder / "minutes.html").read_text(encoding="utf-8")
    assert 'src="../../../calls/x/GMT20260310-140207_Recording.m4a"' in page


def test_an_edit_reaches_the_index_and_outlives_a_new_summary(batch, calls, out):
    fill(calls, {"a.vtt": 1})
    batch().run()
    review.edit(out / "a", review.Change(kind="title", values={"text": "Corrected title"}))
    assert batch().run().written == []
    assert "Corrected title" in (out / "meetings.csv").read_text(encoding="utf-8")
    (out / "index.html").unlink()
    assert batch(formats=["srt"]).run().written == ["a"]
    assert "Corrected title" in (out / "index.html").read_text(encoding="utf-8")


def test_a_crash_or_a_hang_costs_one_meeting(batch, calls):
    fill(calls, {"crash.vtt": vtt(1, 9, " Absturz"), "hang.vtt": vtt(2, 6, " Stillstand"), "good.vtt": 3})
    summary = batch(stall_s=8, workers=2).run()
    assert summary.written == ["good"]
    assert [path for path, _ in summary.failed] == ["crash.vtt", "hang.vtt"]
    assert "died" in summary.failed[0].reason
    assert "no progress for 8 s" in summary.failed[1].reason


def test_two_runs_share_the_work(batch, calls, out, tmp_path):
    fill(calls, {f"m{n}.vtt": vtt(n, more=" langsam") for n in range(4)})
    with ThreadPoolExecutor() as threads:
        one, other = threads.map(lambda _: batch().run(), range(2))
    assert sorted(one.written + other.written) == ["m0", "m1", "m2", "m3"]
    assert [len(each.written) + each.shared + each.unchanged for each in (one, other)] == [4, 4]


def test_a_run_with_other_options_is_refused_while_one_is_under_way(batch, calls, monkeypatch):
    def meanwhile(run):
        with pytest.raises(OutputError, match="other options"):
            batch(formats=["srt"]).run()
        return False

    fill(calls, {"a.vtt": 1})
    with monkeypatch.context() as patch:
        patch.setattr(running.Run, "_step", meanwhile)
        batch().run()
        patch.setattr(running.Run, "_step", lambda run: False)
        batch(formats=["srt"]).run()


def test_no_name_of_an_input_reaches_a_redacted_folder(batch, calls, out):
    fill(calls, {"Zeller/Quandt.vtt": 1, "Zeller/Voss.vtt": vtt(2, more=" stumm")})
    summary = batch(settings=Settings(redact=Redaction())).run()
    assert len(summary.written) == 1
    assert summary.failed == [("Zeller/Voss.vtt", "Nobody speaks.")]
    everything = b"".join(bytes(path) + (path.read_bytes() if path.is_file() else b"") for path in out.rglob("*"))
    assert not [name for name in (b"zeller", b"quandt", b"voss") if name in everything.lower()]
    assert batch(settings=Settings(redact=Redaction())).forecast().unchanged == {
        "Zeller/Quandt.vtt": summary.written[0]
    }
    with pytest.raises(SettingsError, match="are redacted"):
        batch().run()


def test_a_full_disk_stops_the_run_and_fails_no_meeting(batch, calls, out, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    fill(calls, {"a.vtt": 1, "b.vtt": 2})
    monkeypatch.setattr(writing, "_swap_in", no_room)
    with pytest.raises(OutputError, match="No space"):
        batch().run()
    assert results(out) == {}
    assert len(Queue(out / ".meetsum-batch").jobs("waiting")) == 2


def test_a_watch_takes_arrivals_once_and_gives_up_what_keeps_bringing_it_down(batch, calls, out, monkeypatch):
    fill(calls, {"bad.vtt": vtt(1, more=" stumm"), "fatal.vtt": 2})
    state, note, ended = out / ".meetsum-batch", running.Run._note, []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(running.Run, "_step", lambda run: 1 / 0)
        batch().run()
    for _ in range(running.MAX_RESTARTS):
        queue = Queue(state)
        queue.claim(lambda job: job.payload["folder"] == "fatal")
        queue.close()

    def noted(run, task, job):
        note(run, task, job)
        ended.append((task.folder, job.state))
        if len(ended) == 2:
            fill(calls, {"late.vtt": 3})
        if job.state == "done":
            raise KeyboardInterrupt

    monkeypatch.setattr(running.Run, "_note", noted)
    with pytest.raises(KeyboardInterrupt):
        batch().run(settle_s=0.2)
    assert sorted(ended) == [("bad", "failed"), ("fatal", "failed"), ("late", "done")]


@pytest.mark.parametrize("swapped", range(4))
@pytest.mark.parametrize("is_first", [True, False])
def test_a_write_killed_halfway_is_not_taken_for_an_edit(tmp_path, swapped, is_first):
    killed = f"""
import os, pathlib, sys
from meetsum.render.folder import write_files
calls, replace = iter(range({swapped}, -1, -1)), pathlib.Path.replace
pathlib.Path.replace = lambda *given: replace(*given) if next(calls) else os._exit(9)
write_files(pathlib.Path(sys.argv[1]), dict.fromkeys("abc", "second"), ())
"""
    for version in [] if is_first else ["first"]:
        writing.write_files(tmp_path / "cut", dict.fromkeys("abc", version), ())
    assert subprocess.run([sys.executable, "-c", killed, tmp_path / "cut"]).returncode == 9
    writing.remove_leftovers(tmp_path / "cut")
    for name in ("cut", "clean"):
        writing.write_files(tmp_path / name, dict.fromkeys("abc", "third"), ())
    assert results(tmp_path / "cut") == results(tmp_path / "clean")


def test_slips_are_refused_before_any_work(batch, calls, out):
    for options, cause in [
        ({"settings": Settings(redact=Redaction(key="key.json"))}, "--apply"),
        ({"out": calls}, "folder of their own"),
        ({"out": calls.parent}, "among the meetings"),
        ({"settings": Settings(asr="tin")}, "--asr"),
        ({"settings": Settings(writer_url="nonsense")}, "--writer-url"),
        ({"workers": 0}, "--workers"),
        ({"source": "nosuch://bucket"}, "meetsum.cluster"),
    ]:
        with pytest.raises(SettingsError, match=cause):
            batch(**options).run()
    with pytest.raises(ModelError, match="--writer /nope"):
        batch(settings=Settings(writer="/nope")).run()
    with pytest.raises(InputError, match="no such folder"):
        batch(calls / "absent").forecast()
    for source, cause in [(calls, "no meeting"), (calls / "absent", "no such folder"), (__file__, "not a folder")]:
        with pytest.raises(InputError, match=cause):
            batch(source).run()


def test_a_typed_exclusion_adds_to_those_of_the_settings_file(calls, out, tmp_path):
    fill(calls, {"hr/a.vtt": 1, "drafts/b.vtt": 2, "team/c.vtt": 3})
    (tmp_path / "meetsum.toml").write_text('exclude = ["hr"]', encoding="utf-8")
    command = [*MEETSUM, "batch", calls, "-o", out, "--exclude", "drafts", "--dry-run"]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("new")] == ["team/c.vtt"]


def test_the_command_writes_real_minutes_and_says_what_failed(calls, out):
    fill(calls, {"team/weekly.vtt": vtt(1, 12), "cut.mp4": b"\0\1\2\3" * 99, "slides.pdf": b"%PDF-1.4\n\0\1"})
    fill(calls, {"old/x/demo.mp4": b"\0\1"})
    command = [*MEETSUM, "batch", calls, "-o", out, "--workers", "1", "--exclude", "old"]
    foreseen = subprocess.run([*command, "--dry-run"], capture_output=True, encoding="utf-8", check=True).stdout
    assert "new        team/weekly.vtt -> team/weekly" in foreseen
    assert "skipped    slides.pdf" in foreseen
    assert "Estimate: about" in foreseen
    assert not out.exists()
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert done.stdout.startswith("Failed: cut.mp4: ")
    assert "1 written, 0 unchanged, 1 failed, 2 skipped" in done.stdout
    minutes = json.loads((out / "team" / "weekly" / "minutes.json").read_text(encoding="utf-8"))
    assert (minutes["title"], minutes["language"]) == ("Weekly", "de")
    assert "spotting" not in minutes["models"]
