import logging
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.client import calls
from meetsum.errors import InputError, NotNow, ServiceError, SettingsError
from meetsum.plugin import parse_captions
from meetsum_zoom.service import Zoom, api
from meetsum_zoom.service.access import Access
from tests.standins.zoom import CLIENT_SECRET, TRANSCRIPT, ZoomServer

START = datetime(2026, 3, 10, 14, 2, 7, tzinfo=UTC)
STEM = "GMT20260310-140207_Recording"
VIDEO = bytes(range(256)) * 40


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(calls, "FIRST_WAIT_S", 0)
    with ZoomServer(page_size=2) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def ana(server):
    return server.add_user("ana@example.com")


@pytest.fixture
def zoom(server):
    return Zoom()


@pytest.fixture
def listed(zoom):
    def find(meeting):
        day = meeting.start.date()
        return next(each for each in zoom.list_meetings(meeting.host, day, day) if each.id == meeting.uuid)

    return find


@pytest.fixture
def fetch(zoom, listed, tmp_path):
    def download(meeting):
        zoom.download(listed(meeting), tmp_path)
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    return download


def ago(**span):
    return datetime.now(UTC) - timedelta(**span)


def sign_ins(server):
    return sum(request.path == "/oauth/token" for request in server.requests)


def failures(zoom, users=("ana@example.com",), groups=()):
    return [finding.text for finding in zoom.check(users, groups) if not finding.is_fine]


def test_making_the_platform_loads_no_http_library():
    code = "import sys, meetsum_zoom; meetsum_zoom.platform(); sys.exit('httpx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_addresses_ids_and_groups_become_ids_once_each(server, zoom, ana):
    others = [server.add_user(f"p+{n}@example.com") for n in range(4)]
    group = server.add_group("Design", [*others, ana])
    assert zoom.users(["Ana@example.com", others[1]], ["design"]) == [ana, others[1], others[0], *others[2:]]
    assert zoom.users(["p+0@example.com"], [group]) == [*others, ana]
    assert sign_ins(server) == 1


@pytest.mark.parametrize(("users", "groups"), [(["no/body?"], []), ([".."], []), ([], ["Nobody"])])
def test_an_unknown_user_or_group_is_named(zoom, users, groups):
    with pytest.raises(InputError) as raised:
        zoom.users(users, groups)
    assert repr((users + groups)[0]) in str(raised.value)


@given(st.dates(), st.integers(0, 800))
def test_windows_cover_every_day_once_and_none_passes_a_month(first, days):
    last = date.fromordinal(min(first.toordinal() + days, date.max.toordinal()))
    windows = list(api.months(first, last))
    assert all((start.year, start.month) == (end.year, end.month) for start, end in windows)
    covered = [day for start, end in windows for day in range(start.toordinal(), end.toordinal() + 1)]
    assert covered == list(range(first.toordinal(), last.toordinal() + 1))


@pytest.mark.parametrize("fault", ["none", "stale_page", "empty_page", "expiry", "throttle", "5xx", "hangup"])
def test_months_of_meetings_are_each_listed_once_in_order(server, zoom, ana, fault):
    meetings = [server.add_meeting(ana, start=START + timedelta(days=7 * week)) for week in range(16)]
    server.add_meeting(server.add_user("ben@example.com"), start=START + timedelta(days=9))
    zoom.users([ana], [])
    server.faults.force(fault, 1 if fault == "expiry" else 2)
    found = zoom.list_meetings(ana, meetings[1].start.date(), meetings[-2].start.date())
    assert [meeting.id for meeting in found] == [meeting.uuid for meeting in meetings[1:-1]]
    assert fault == "none" or server.faults.struck[fault]


def test_page_tokens_that_never_work_end_the_listing_for_now(server, listed, ana):
    meetings = [server.add_meeting(ana, start=START) for _ in range(3)]
    server.faults.force("stale_page", 99)
    with pytest.raises(NotNow, match="losing its place"):
        listed(meetings[0])


def test_a_long_retry_after_is_handed_to_the_queue(server, zoom, ana):
    server.retry_after = "3600"
    server.faults.force("throttle")
    with pytest.raises(NotNow) as raised:
        zoom.users([ana], [])
    assert (raised.value.wait_s, len(server.requests)) == (3600, 1)


def test_a_token_near_its_end_is_replaced_before_it_is_refused(server, zoom, ana):
    server.token_life_s = 30
    zoom.users([ana, ana], [])
    assert sign_ins(server) == 2


def test_a_meeting_is_described_without_a_download_or_a_secret(server, zoom, listed, ana):
    meeting = listed(server.add_meeting(ana, "Budget", START, number=123))
    described = zoom.describe(replace(meeting, title="", start=None))
    assert described == zoom.describe(meeting) == replace(meeting, organiser="ana@example.com")
    assert (described.title, described.start, described.details) == ("Budget", START, {"number": "123"})
    assert not server.downloads


@pytest.mark.parametrize("uuid", ["ab+c==", "a/bc==", "/abc==", "ab//c=="])
def test_the_occurrence_is_found_by_its_uuid_and_not_its_number(server, fetch, ana, uuid):
    meeting = server.add_meeting(ana, start=START, files={"TRANSCRIPT": "first"}, uuid=uuid, number=7)
    server.add_meeting(ana, start=START + timedelta(hours=1), number=7)
    assert fetch(meeting) == {f"{STEM}.transcript.vtt": b"first"}


def test_only_what_the_minutes_use_is_fetched_and_storage_never_sees_the_token(server, fetch, ana):
    files = {kind: kind for kind in ("MP4", "M4A", "CC", "TRANSCRIPT", "CHAT", "TIMELINE", "SUMMARY", "CSV")}
    meeting = server.add_meeting(ana, start=START, files=files)
    for view in ("sign_interpretation", "shared_screen_with_gallery_view", "active_speaker"):
        server.add_file(meeting, "MP4", view, recording_type=view)
    assert fetch(meeting) == {
        f"{STEM}_gallery.mp4": b"shared_screen_with_gallery_view",
        f"{STEM}.transcript.vtt": b"TRANSCRIPT",
        f"{STEM}newChat.txt": b"CHAT",
        f"{STEM}.json": b"TIMELINE",
    }
    assert [request.bearer for request in server.storage.requests] == [""] * 4


def test_sound_and_captions_stand_in_for_video_and_transcript(server, fetch, ana):
    meeting = server.add_meeting(ana, start=START, files={"M4A": "sound", "CC": "captions", "MP4": ""})
    assert fetch(meeting) == {f"{STEM}.m4a": b"sound", f"{STEM}.cc.vtt": b"captions"}


def test_no_text_from_zoom_chooses_a_path(server, fetch, ana):
    meeting = server.add_meeting(ana, "../../topic", START, files={"../type": "x"})
    server.add_file(meeting, "MP4", "video", recording_type="../a", file_extension="/../b", id="..", file_name="../c")
    assert fetch(meeting) == {f"{STEM}.mp4": b"video"}


def test_a_restarted_recording_becomes_one_transcript_on_one_clock(server, fetch, ana, tmp_path):
    meeting = server.add_meeting(ana, start=START, files={"MP4": VIDEO, "TRANSCRIPT": TRANSCRIPT, "CHAT": "one\r\n"})
    later = "\ufeffWEBVTT\n\n1\n00:00:55.500 --> 00:01:02.000\nAna Ruiz: The lap took 01:30.5 today.\n"
    for kind, content in {"MP4": VIDEO, "TRANSCRIPT": later, "CHAT": "two"}.items():
        server.add_file(meeting, kind, content, recording_start="2026-03-10T15:01:17Z")
    files = fetch(meeting)
    assert fetch(meeting) == files and len(files) == 2 and len(server.downloads) == 4
    assert files[f"{STEM}newChat.txt"].split() == [b"one", b"two"]
    cues = parse_captions((tmp_path / f"{STEM}.transcript.vtt").read_text(encoding="utf-8").splitlines()).cues
    assert [(cue.start, cue.end) for cue in cues] == [(1, 5), (6, 9), (3605.5, 3612)]
    assert cues[2].text.endswith("The lap took 01:30.5 today.")


def test_stretches_that_cannot_be_joined_are_all_fetched(server, fetch, ana):
    meeting = server.add_meeting(ana, start=START, files={"M4A": "one"})
    server.add_file(meeting, "M4A", "two", recording_start="2026-03-10T15:00:00Z")
    server.add_file(meeting, "TRANSCRIPT", "words", recording_start="2026-03-10T15:00:02Z")
    second = "GMT20260310-150000_Recording"
    assert fetch(meeting) == {f"{STEM}.m4a": b"one", f"{second}.m4a": b"two", f"{second}.transcript.vtt": b"words"}


def test_a_transcript_that_comes_after_the_recording_is_waited_for(server, fetch, ana):
    meeting = server.add_meeting(ana, start=ago(minutes=40), files={"MP4": VIDEO}, minutes=30)
    with pytest.raises(NotNow, match="In 110 min") as raised:
        fetch(meeting)
    assert raised.value.wait_s == 300 and not server.downloads
    server.add_file(meeting, "TRANSCRIPT", "words")
    assert set(fetch(meeting).values()) == {VIDEO, b"words"}


@pytest.mark.parametrize(("wait", "age_min"), [("", 151), ("0", 31)])
def test_after_the_wait_the_minutes_go_ahead_without_a_transcript(server, fetch, ana, monkeypatch, wait, age_min):
    monkeypatch.setenv("MEETSUM_ZOOM_TRANSCRIPT_WAIT", wait)
    meeting = server.add_meeting(ana, start=ago(minutes=age_min), files={"MP4": VIDEO}, minutes=30)
    server.add_file(meeting, "TRANSCRIPT", "words", status="processing")
    assert list(fetch(meeting).values()) == [VIDEO]


def test_files_still_being_processed_are_waited_for(server, fetch, ana):
    meeting = server.add_meeting(ana, start=ago(hours=5), files={"TRANSCRIPT": "words"})
    file = server.add_file(meeting, "", VIDEO, status="processing", recording_end="", file_size=0)
    with pytest.raises(NotNow, match="still processing"):
        fetch(meeting)
    file.update(file_type="MP4", status="completed", file_size=len(VIDEO))
    assert set(fetch(meeting).values()) == {VIDEO, b"words"}


@pytest.mark.parametrize("fault", ["processing", "unready", "missing", "page", "refusal"])
def test_a_server_that_fails_first_leaves_nothing_and_then_succeeds(server, fetch, ana, tmp_path, fault):
    meeting = server.add_meeting(ana, start=START, files={"MP4": VIDEO})
    server.faults.force(fault, 2 if fault == "unready" else 1)
    with pytest.raises(NotNow):
        fetch(meeting)
    assert not list(tmp_path.iterdir())
    assert fetch(meeting) == {f"{STEM}.mp4": VIDEO}


def test_a_cut_download_is_resumed_and_a_whole_one_is_not_repeated(server, fetch, ana):
    meeting = server.add_meeting(ana, start=START, files={"MP4": VIDEO})
    server.faults.force("cut")
    assert fetch(meeting) == fetch(meeting) == {f"{STEM}.mp4": VIDEO}
    assert [request.headers.get("range") for request in server.storage.requests] == [None, "bytes=5120-"]


def test_an_old_recording_that_is_deleted_or_has_no_speech_is_not_waited_for(server, zoom, listed, ana, tmp_path):
    meeting = listed(server.add_meeting(ana, start=START, files={"CHAT": "hello"}))
    for cause in ("no video, sound or transcript", "is gone"):
        with pytest.raises(ServiceError, match=cause) as raised:
            zoom.download(meeting, tmp_path)
        assert raised.type is ServiceError
        server.meetings.clear()


def test_a_file_listed_outside_zoom_is_not_asked_for(server, fetch, ana):
    meeting = server.add_meeting(ana, start=START)
    meeting.files[0]["download_url"] = f"{server.storage.url}/file"
    with pytest.raises(ServiceError, match="outside Zoom"):
        fetch(meeting)
    assert not server.storage.requests


@pytest.mark.parametrize(
    ("url", "is_trusted"),
    [
        ("https://us06web.zoom.us/rec/download/a", True),
        ("https://agency.zoomgov.com/rec/download/a", True),
        ("https://ssrweb.zoom.us/a.mp4?Policy=p&Signature=s", False),
        ("http://zoom.us/a", False),
        ("https://notzoom.us/a", False),
        ("https://zoom.us.example.com/a", False),
        ("https://zoom.us@example.com/a", False),
    ],
)
def test_the_token_is_for_zooms_own_unsigned_addresses(server, url, is_trusted):
    assert Access().trusts(httpx.URL(url)) == is_trusted


@pytest.mark.parametrize(
    "scope", [api.READ_USER, api.LIST_RECORDINGS, api.LIST_FILES, api.LIST_GROUPS, api.LIST_MEMBERS]
)
def test_a_missing_scope_is_named_and_works_once_added(server, zoom, fetch, ana, scope):
    meeting = server.add_meeting(ana)
    server.add_group("Design", [ana])
    server.scopes.remove(scope)
    assert set(failures(zoom, groups=["Design"])) == {api.missing_scope(scope)}
    with pytest.raises(ServiceError, match=f"lacks the scope {scope}"):
        zoom.users([ana], ["Design"])
        fetch(meeting)
    server.scopes.add(scope)
    assert zoom.users([ana], ["Design"]) and fetch(meeting)


def test_check_tries_a_download_and_needs_no_group_scope_without_groups(server, zoom, ana):
    server.add_meeting(ana, files={"MP4": VIDEO, "TRANSCRIPT": TRANSCRIPT})
    server.scopes -= {api.LIST_GROUPS, api.LIST_MEMBERS}
    assert not failures(zoom)
    assert [kind for _, kind in server.downloads] == ["TRANSCRIPT"]
    server.faults.force("page")
    assert "allow downloads" in failures(zoom)[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ZOOM_CLIENT_ID", ""),
        ("ZOOM_CLIENT_SECRET", "wrong-secret"),
        ("ZOOM_ACCOUNT_ID", "other"),
        ("MEETSUM_ZOOM_API_URL", "https://a:b"),
        ("MEETSUM_ZOOM_TRANSCRIPT_WAIT", "soon"),
    ],
)
def test_a_wrong_setting_is_named(server, zoom, fetch, ana, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    (failure,) = failures(zoom)
    assert name in failure and "wrong-secret" not in failure
    with pytest.raises((ServiceError, SettingsError), match=name):
        fetch(server.add_meeting(ana))


def test_every_file_comes_whole_through_faults_and_no_secret_is_logged(server, zoom, ana, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    left = {server.add_meeting(ana, start=START, files={"M4A": VIDEO[n:]}).uuid: n for n in range(20)}
    server.faults.rate, server.page_size = 0.2, 10
    for _ in range(40):
        with suppress(NotNow):
            for meeting in zoom.list_meetings(ana, START.date(), START.date()) if left else ():
                if (n := left.get(meeting.id)) is not None:
                    zoom.download(meeting, tmp_path / str(n))
                    assert [path.read_bytes() for path in (tmp_path / str(n)).iterdir()] == [VIDEO[n:]]
                    del left[meeting.id]
    assert not left and len(server.faults.struck) >= 8
    assert not any(word in caplog.text for word in (CLIENT_SECRET, "zoom-token", "Signature", "/rec/download"))
