"""The command as a user runs it."""

import json
import os
import signal
import socket
import subprocess
import sys

import jsonschema
import pytest
from click.testing import CliRunner

from tests.standins.sealing import before_sealing

COMMAND = [sys.executable, "-m", "meetsum_cli"]
TALK = "Ana: Good morning, everybody.\nBo: Morning. The van is booked.\n"


def run(*arguments, cwd=None, **environment):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, encoding="utf-8")


def refusal(done, code=1):
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr and "MEETSUM_DEBUG" not in done.stderr
    return done.stderr.splitlines()[-1]


def test_the_sample_becomes_minutes_and_a_new_name_redoes_nothing(sample, tmp_path):
    from meetsum.evaluation import evaluate

    arguments = ["summarize", sample / "library.m4a", "-o", tmp_path, "--date", "2026-03-02"]
    first = run(*arguments)
    assert first.returncode == 0, first.stderr
    assert first.stdout.split() == [str(tmp_path / f"minutes.{suffix}") for suffix in ("md", "json", "html", "docx")]
    minutes = json.loads((tmp_path / "minutes.json").read_bytes())
    jsonschema.validate(minutes, json.loads((sample.parent / "docs/minutes.schema.json").read_bytes()))
    (scores,) = evaluate(tmp_path / "minutes.json", [sample / "library.truth.json"]).values()
    assert scores["actions"]["f1"] >= 0.7 and scores["decisions"]["f1"] >= 0.6
    assert 3 <= len(minutes["summary"]) <= 7
    assert set(minutes["salience_weights"]) == {"text", "loudness", "pitch", "direction"}
    assert any(action["due_date"] for action in minutes["actions"])

    second = run(*arguments, *(f"--name=Speaker {number}=Ana {number}" for number in (1, 2, 3)))
    assert (second.returncode, second.stderr) == (0, "")
    assert "Ana 2" in (tmp_path / "minutes.md").read_text(encoding="utf-8")


def test_omitted_speech_reaches_no_output_and_no_cache(sample, tmp_path, monkeypatch):
    from meetsum.evaluation import read_stm
    from meetsum_cli import cli

    stored = before_sealing(monkeypatch)
    secret = next(turn for turn in read_stm(sample / "library.stm") if "leaking" in turn.text)
    spans = ["--from", "5", "--to", f"{secret.end:.0f}", "--omit", f"{secret.start:.1f}-{secret.end + 1:.0f}"]
    arguments = ["transcribe", str(sample / "library.m4a"), "-o", str(tmp_path), "--asr", "tiny", *spans]
    done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert "Left out on request: 0:00–0:05" in done.stderr
    turns = json.loads((tmp_path / "transcript.json").read_bytes())["turns"]
    assert turns[0]["start"] >= 5 and turns[-1]["end"] <= secret.start + 0.1
    assert any(b'"words"' in content for content in stored)
    assert not any(b"leaking" in content for content in [*(path.read_bytes() for path in tmp_path.iterdir()), *stored])


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "empty"), (bytes(range(256)) * 40, "not a recording"), (b"<html><body>Sign in", "")],
    ids=["missing", "empty", "binary", "web page"],
)
def test_a_bad_file_gets_one_line_and_no_output(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "call.mp4").write_bytes(content)
    message = refusal(run("transcribe", tmp_path / "call.mp4", "-o", tmp_path / "out"))
    assert "call.mp4" in message and cause in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "options",
    [
        "--omit 5",
        "--omit 9-3",
        "--from soon",
        "--speakers 0",
        "--name Ana",
        "--name Cy=Di",
        "--language German",
        "--to 1",
    ],
)
def test_a_bad_option_is_a_usage_error(tmp_path, options):
    (tmp_path / "a.txt").write_text(TALK, encoding="utf-8")
    assert refusal(run("transcribe", "a.txt", *options.split(), cwd=tmp_path), code=2).startswith("Error: ")


def test_a_model_that_cannot_be_fetched_is_named(sample, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = run("transcribe", sample / "library.m4a", "--to", 9, "--asr", "no/model", cwd=tmp_path, HF_ENDPOINT=hub)
    assert "cannot fetch it from no/model" in refusal(done)


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_a_full_disk_is_named(sample, tmp_path):
    limited = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", *COMMAND, "transcribe", sample / "library.m4a"]
    assert "no room" in refusal(subprocess.run(limited, cwd=tmp_path, capture_output=True, encoding="utf-8"))
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_leaves_nothing(sample, tmp_path):
    command = [*COMMAND, "transcribe", sample / "library.m4a"]

    def listen():  # a test run in the background inherits deafness to it
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, encoding="utf-8", preexec_fn=listen
    ) as process:
        next(line for line in process.stderr if line.startswith("Recognising"))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip().startswith("Interrupted")
    assert process.returncode == 130
    assert not list(tmp_path.iterdir())


def test_options_outrank_the_settings_file(tmp_path):
    (tmp_path / "a.txt").write_text(TALK, encoding="utf-8")
    settings = 'title = "From the file"\ndate = 2026-03-02\nlength = "short"\ncache = false\n[name]\nBo = "Bodil"\n'
    (tmp_path / "meetsum.toml").write_text(settings, encoding="utf-8")
    assert run("transcribe", "a.txt", "--title", "Given", cwd=tmp_path).returncode == 0
    meeting = json.loads((tmp_path / "a-minutes" / "transcript.json").read_bytes())
    assert (meeting["title"], meeting["date"], meeting["turns"][1]["speaker"]) == ("Given", "2026-03-02", "Bodil")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("speekers = 3", "'speekers' is not an option. Did you mean 'speakers'?"),
        ("= 3", "not valid TOML"),
        ('writer-url = "http://127.0.0.1:1"', "--config"),
    ],
)
def test_a_doubtful_settings_file_is_refused(tmp_path, settings, cause):
    (tmp_path / "meetsum.toml").write_text(settings, encoding="utf-8")
    assert cause in refusal(run("summarize", "a.txt", cwd=tmp_path), code=2)


def test_models_and_cache_tell_their_state():
    assert "whisper-small" in run("models").stdout
    assert "0 results" in run("cache").stdout
    assert run("cache", "clear").stdout.startswith("Deleted 0")


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("sumarize a.txt", 2, "No such command 'sumarize'."),
        ("a.txt", 2, "Did you mean 'meetsum summarize a.txt'?"),
        ("sync", 2, "Did you mean 'meetsum teams sync' or 'meetsum zoom sync'?"),
        ("summarize", 2, "Missing argument 'SOURCE'. See 'meetsum summarize --help'."),
        ("summarize a.txt --speekers 2", 2, "--speakers"),
        ("summarize a.txt --preset quick", 2, "--preset: 'quick' is not one of 'fast', 'balanced', 'best'."),
        ("summarize a.txt --date 2/3/26", 2, "--date: '2/3/26' is not a day. Write it like 2026-03-02."),
        ("summarize a.txt --to soon", 2, "--to: 'soon' is not a time."),
        ("summarize a.txt --out=", 2, "--out: the path is empty."),
        ("summarize a.txt --agenda empty", 1, "empty: this is a folder. Give a file."),
        ("summarize empty", 1, "empty: it holds no transcript or recording."),
        ("evaluate gone.json", 1, "gone.json: No such file"),
        ("completion", 2, "bash, zsh, fish."),
    ],
)
def test_a_slip_gets_one_line(tmp_path, words, code, message):
    (tmp_path / "empty").mkdir()
    done = run(*words.split(), cwd=tmp_path)
    assert message in refusal(done, code)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


def test_a_closed_pipe_ends_the_command_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert subprocess.run([*COMMAND, "models"], stdout=pipe, stderr=subprocess.PIPE).stderr == b""


def test_results_go_to_stdout_in_any_encoding_and_notes_to_stderr(tmp_path):
    (tmp_path / "a.txt").write_text(TALK, encoding="utf-8")
    done = run("transcribe", "a.txt", "-o", "会議", "--models", "modls", cwd=tmp_path, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 3
    assert "Note: --models modls: there is no such folder" in done.stderr


def test_stages_get_bars_on_a_terminal_and_lines_elsewhere(capsys, monkeypatch):
    from meetsum_cli.display import progress_bars

    def shown():
        with progress_bars() as progress:
            for done in range(3):
                progress("Reading", done, 2)
        return capsys.readouterr()

    monkeypatch.setenv("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    assert shown() == ("", "Reading...\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "100%" in shown().err
