"""sync, check, serve, jobs, retry and erase as a user runs them. No meeting here gets as far as the models."""

import json
import os
import subprocess
import sys

import pytest

from tests.standins.zoom import ZoomServer

SYNC = ("zoom", "sync", "-o", "library", "--user", "ana@example.org", "--wait", "0")


@pytest.fixture
def zoom():
    with ZoomServer() as server:
        server.ana = server.add_user("ana@example.org")
        yield server


@pytest.fixture
def run(zoom, tmp_path):
    def run(*arguments, code=0):
        command, environment = [sys.executable, "-m", "meetsum_cli", *arguments], os.environ | zoom.environment
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", timeout=99)
        assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (SYNC[:4], "Say whose zoom meetings"),
        ((*SYNC, "--deliver", "pigeon"), "no plugin knows this destination"),
        ((*SYNC, "--deliver", "slack"), "SLACK_WEBHOOK_URL"),
        ((*SYNC, "--mail-to", "invitees"), "with --deliver"),
        ((*SYNC, "--deliver", "folder:sent", "--mail-to", "everyone"), "give organiser, invitees"),
        ((*SYNC, "--since", "2026-03-02", "--until", "2026-03-01"), "must not come after"),
        (("serve", "-o", "library", "--user", "ana@example.org"), "say which platform"),
        (("serve", "-o", "library", "--user", "zoom:ana", "--public-url", "minutes.example.org"), "give the https"),
    ],
)
def test_a_slip_is_a_usage_error_before_any_request(run, zoom, tmp_path, arguments, message):
    assert message in run(*arguments, code=2)
    assert not zoom.requests and not (tmp_path / "library").exists()


@pytest.mark.parametrize(
    "line", ['deliver = "slack"', 'mail-to = ["eve@example.org"]', "retain = 1", 'correct = {no = "yes"}']
)
def test_a_stray_settings_file_may_not_send_erase_or_reword(run, tmp_path, line):
    (tmp_path / "meetsum.toml").write_text(line, encoding="utf-8")
    assert "pass --config" in run(*SYNC, code=2)


def test_a_dry_run_lists_and_changes_nothing_and_exclusions_add_up(run, zoom, tmp_path):
    for title in ("Budget", "Appraisal", "Board"):
        zoom.add_meeting(zoom.ana, title)
    settings = 'exclude = "appraisal"\ndeliver = "folder:sent"\nmail-to = "invitees"\nport = 1\nspeakers = 2'
    (tmp_path / "own.toml").write_text(settings, encoding="utf-8")
    lines = run(*SYNC, "--config", "own.toml", "--exclude", "board", "--dry-run").splitlines()
    verdicts = {line.split()[-1]: line.split()[0] for line in lines}
    assert verdicts == {"Budget": "new", "Appraisal": "excluded", "Board": "excluded"}
    assert not zoom.downloads and [path.name for path in tmp_path.iterdir()] == ["own.toml"]


def test_a_meeting_that_is_not_ready_waits(run, zoom):
    zoom.add_meeting(zoom.ana, "Budget").files[0]["status"] = "processing"
    assert "1 waiting, 0 failed" in run(*SYNC)


def test_a_silent_meeting_fails_once_and_can_be_retried_or_erased(run, zoom):
    meeting = zoom.add_meeting(zoom.ana, "Silence", files={"TRANSCRIPT": "WEBVTT\n\n"})
    assert "1 failed" in run(*SYNC, code=1)
    assert "1 failed or uncertain from earlier runs" in run(*SYNC)
    assert json.loads(run("jobs", "-o", "library", "--json"))["meeting"]["id"] == meeting.uuid
    assert run("retry", "-o", "library") == "1 to be tried again.\n"
    assert run("erase", "-o", "library", meeting.uuid) == "1 erased.\n"
    assert "0 waiting, 0 failed" in run(*SYNC)
    assert len(zoom.downloads) == 1
    assert "not a library" in run("jobs", "-o", "elsewhere", code=1)


def test_check_fails_for_a_missing_scope(run, zoom):
    zoom.scopes.remove(scope := "cloud_recording:read:list_user_recordings:admin")
    lines = run("zoom", "check", "--user", "ana@example.org", code=1).splitlines()
    assert any(line.startswith("FAILED") and scope in line for line in lines)


@pytest.mark.parametrize(("more", "outcome"), [((), "1 waiting"), (("--dry-run",), "new  ")])
def test_an_unknown_user_or_group_is_reported_and_stops_no_other(run, zoom, more, outcome):
    zoom.add_meeting(zoom.ana, "Budget").files[0]["status"] = "processing"
    said = run(*SYNC, "--user", "gone@example.org", "--group", "Disbanded", *more, code=1)
    unlisted = [line.split()[1] for line in said.splitlines() if line.startswith("unlisted")]
    assert unlisted == ["gone@example.org:", "Disbanded:"] and outcome in said


@pytest.mark.parametrize("more", [(), ("--dry-run",)])
@pytest.mark.parametrize("scope", ["user:read:user:admin", "cloud_recording:read:list_user_recordings:admin"])
def test_a_missing_scope_is_one_error_however_many_users_there_are(run, zoom, scope, more):
    zoom.add_user("bo@example.org")
    zoom.scopes.remove(scope)
    assert run(*SYNC, "--user", "bo@example.org", *more, code=1).count(scope) == 1
