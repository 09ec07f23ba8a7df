import datetime
import json
import logging
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from meetsum.client import calls
from meetsum.errors import InputError, NotNow, ServiceError, SettingsError, Uncertain
from meetsum.hooks import hooks
from meetsum.minutes import Frame, Item, Minutes
from meetsum.plugin import Letter, RemoteMeeting, Turn, Webhook, parse_captions, text_lines
from meetsum_teams.service import Teams
from tests.standins import graph as standin
from tests.standins.server import Reply, Server

START = datetime.datetime(2026, 3, 10, 9, 30, tzinfo=datetime.UTC)
DAY, HOUR = datetime.timedelta(days=1), datetime.timedelta(hours=1)
HOOK = "https://minutes.example.org/webhooks/teams"
SAID = (1.0, 4.0, "Ana Ruiz", "I will send the budget by Friday.")


@pytest.fixture(autouse=True)
def graph(monkeypatch):
    monkeypatch.setattr(calls, "FIRST_WAIT_S", 0)
    monkeypatch.delenv("TEAMS_RECORDINGS", raising=False)
    with standin.Graph(page_size=3) as graph:
        for name, value in graph.environment.items():
            monkeypatch.setenv(name, value)
        yield graph


@pytest.fixture
def ana(graph):
    return graph.add_user("ana@example.org")


@pytest.fixture
def teams():
    return Teams()


def listed(teams, user, first=START, last=START):
    return list(teams.list_meetings(user, first.date(), last.date()))


def fetched(teams, user, folder):
    [meeting] = listed(teams, user)
    teams.download(teams.describe(meeting), folder)
    [file] = folder.glob("*.vtt")
    cues = parse_captions(text_lines(file.read_text(encoding="utf-8"))).cues
    return [(cue.start, cue.end, cue.speaker, cue.text) for cue in cues]


def test_making_the_platform_loads_no_http_library():
    code = "import sys, meetsum_teams; meetsum_teams.platform(); assert not {'msal', 'httpx'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_users_and_nested_groups_become_ids_once_each(graph, teams, ana):
    others = [graph.add_user(f"o'neil{n}@example.org") for n in range(5)]
    graph.add_group("R&D's", [ana, graph.add_group("Inner", others)])
    assert teams.users(["O'Neil4@example.org"], ["R&D's"]) == [others[4], ana, *others[:4]]


def test_an_id_needs_no_request(graph, teams, ana):
    assert teams.users([ana.upper()], []) == [ana]
    assert not graph.requests


def test_an_unknown_user_and_an_ambiguous_group_are_refused(graph, teams):
    graph.add_group("Sales", [])
    graph.add_group("Sales", [])
    with pytest.raises(InputError, match="no user is called bo@"):
        teams.users(["bo@example.org"], [])
    with pytest.raises(InputError, match="2 groups are called Sales"):
        teams.users([], ["Sales"])
    with pytest.raises(InputError, match="No group has this id"):
        teams.users([], [standin.APP])
    assert len(failures(teams, ["bo@example.org", standin.APP], ["Sales"])) >= 3


def test_listing_goes_through_full_and_empty_pages_to_the_final_404(graph, teams, ana):
    ids = {graph.add_meeting(ana, "Plan", START - back * DAY).id for back in [*range(7), 200, 400]}
    graph.add_meeting(graph.add_user("bo@example.org"), "Not hers", START)
    assert sorted(meeting.id for meeting in listed(teams, ana, START - 900 * DAY)) == sorted(ids)


def test_both_days_are_included_and_no_other(graph, teams, ana):
    midnight, second = START.replace(hour=0, minute=0), datetime.timedelta(seconds=1)
    times = [midnight - second, midnight, midnight + 2 * DAY - second, midnight + 2 * DAY]
    for time in times:
        graph.add_meeting(ana, "Plan", time)
    assert [meeting.start for meeting in listed(teams, ana, START, START + DAY)] == times[1:3]


def test_a_404_on_the_first_page_is_an_unknown_user(teams):
    with pytest.raises(InputError, match="no such user"):
        listed(teams, standin.APP)


def test_a_next_page_elsewhere_is_not_asked_for(graph, teams, ana):
    graph.next_link_root = graph.storage.url
    with pytest.raises(ServiceError, match="next page"):
        listed(teams, ana, START - 90 * DAY)
    assert not graph.storage.requests


def test_describing_gives_subject_and_people_and_fetches_no_words(graph, teams, ana):
    invitees = ["bo@example.org", "ana@example.org", None, "cy_other.org#EXT#@example.org", "bo@example.org"]
    graph.add_meeting(ana, "Budget\n2026", START, invitees=invitees)
    meeting = teams.describe(listed(teams, ana)[0])
    assert (meeting.title, meeting.start, meeting.organiser) == ("Budget 2026", START, "ana@example.org")
    assert meeting.invitees == ("bo@example.org",)
    assert not any("content" in request.path for request in graph.requests)


def test_occurrences_of_a_series_stay_apart(graph, teams, ana, tmp_path):
    earlier = graph.add_meeting(ana, "Daily", START - DAY, standin.VTT.replace("budget", "agenda"))
    graph.add_meeting(ana, "Daily", START, series=earlier)
    assert [teams.describe(m).start for m in listed(teams, ana, START - DAY)] == [START - DAY, START]
    assert fetched(teams, ana, tmp_path) == [SAID]


def test_a_transcript_started_again_after_midnight_is_one_meeting_on_one_clock(graph, teams, ana, tmp_path):
    late = START.replace(hour=23)
    meeting = graph.add_meeting(ana, "Plan", late)
    graph.add_transcript(meeting, late + HOUR, "WEBVTT\n\n-0:0:1.0 --> 0:0:2.90\n<v Bo &amp; Co>1 &lt; 2.</v>\n")
    assert fetched(teams, ana, tmp_path) == [SAID, (3600.0, 3602.09, "Bo & Co", "1 < 2.")]
    assert listed(teams, ana, START + DAY, START + DAY) == []
    announced = teams.verify_webhook(graph.webhook(graph.notification(meeting, 0), meeting)).meetings
    assert len(announced) == 2
    ids = tuple(piece.id for piece in meeting.pieces)
    assert [each.ids for each in (*map(teams.describe, announced), *listed(teams, ana))] == [ids] * 3


def test_withheld_names_leave_the_words(graph, teams, ana, tmp_path):
    graph.add_meeting(ana, "Plan", START)
    graph.allows_names = False
    assert fetched(teams, ana, tmp_path) == [(1.0, 4.0, None, SAID[3])]


@pytest.mark.parametrize("text", [standin.VTT, "", "<html>Sign in</html>"])
def test_a_transcript_that_is_not_ready_is_put_off(graph, teams, ana, tmp_path, text):
    meeting = graph.add_meeting(ana, "Plan", START, text)
    graph.faults.force("not_ready", text == standin.VTT)
    with pytest.raises(NotNow):
        fetched(teams, ana, tmp_path)
    assert not list(tmp_path.iterdir())
    meeting.pieces[0].text = standin.VTT
    assert fetched(teams, ana, tmp_path) == [SAID]


@pytest.mark.parametrize("fault", ["throttle", "outage", "hang_up", "expiry", "cut"])
def test_a_passing_fault_changes_nothing(graph, teams, ana, tmp_path, fault):
    graph.add_meeting(ana, "Plan", START)
    listed(teams, ana)
    graph.faults.force(fault)
    assert fetched(teams, ana, tmp_path) == [SAID]
    assert graph.faults.struck[fault] == 1
    assert sum(request.method == "POST" for request in graph.login.requests) == 1 + (fault == "expiry")


def test_a_busy_sign_in_service_is_tried_again(graph, teams, ana):
    graph.faults.force("outage", calls.ATTEMPTS + 1)
    with pytest.raises(NotNow, match="busy"):
        listed(teams, ana)
    assert listed(teams, ana) == []


def test_the_recording_comes_only_if_asked_for_and_resumes(graph, teams, ana, tmp_path, monkeypatch):
    video = bytes(range(256)) * 1000
    graph.add_meeting(ana, "Plan", START, recording=video)
    fetched(teams, ana, tmp_path)
    assert not any("recordings" in request.path for request in graph.requests)
    monkeypatch.setenv("TEAMS_RECORDINGS", "1")
    graph.faults.force("cut")
    fetched(teams, ana, tmp_path)
    assert [file.read_bytes() for file in tmp_path.glob("*.mp4")] == [video]
    assert "range" in graph.storage.requests[-1].headers


def test_a_missing_recording_is_awaited_only_just_after_the_meeting(graph, teams, ana, tmp_path, monkeypatch):
    monkeypatch.setenv("TEAMS_RECORDINGS", "1")
    graph.add_meeting(ana, "Plan", START)
    assert fetched(teams, ana, tmp_path) == [SAID]
    [fresh] = teams.verify_webhook(graph.webhook(graph.add_meeting(ana, "Now", START.now(datetime.UTC)))).meetings
    with pytest.raises(NotNow, match="recording is not ready"):
        teams.download(fresh, tmp_path)


def failures(teams, users=("ana@example.org",), groups=()):
    return [finding.text for finding in teams.check(users, groups) if not finding.is_fine]


@pytest.mark.parametrize("name", ["TRANSCRIPTS", "MEETINGS", "RECORDINGS", "USERS", "GROUPS"])
def test_check_and_sync_name_a_missing_permission(graph, teams, ana, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TEAMS_RECORDINGS", "1")
    graph.add_group("Sales", [ana])
    graph.add_meeting(ana, "Plan", START)
    assert failures(teams, groups=["Sales"]) == []
    graph.permissions.remove(permission := getattr(standin, name))
    [failure] = failures(teams, groups=["Sales"])
    assert permission in failure
    assert not any("content" in request.path for request in graph.requests)
    with pytest.raises(ServiceError, match=permission):
        fetched(teams, teams.users(["ana@example.org"], ["Sales"])[0], tmp_path)


def test_the_access_policy_and_the_tenant_switch_are_told_apart(graph, teams, ana):
    graph.allows_transcripts = False
    assert "Transcript API access" in failures(teams)[0]
    graph.without_policy.add(ana)
    assert "Grant-CsApplicationAccessPolicy" in failures(teams)[0]


@pytest.mark.parametrize("name", ["TEAMS_TENANT_ID", "TEAMS_CLIENT_ID", "TEAMS_CLIENT_SECRET"])
@pytest.mark.parametrize("value", ["", "mistyped", "a/../b"])
def test_a_wrong_secret_is_named_and_not_shown(teams, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    [failure] = failures(teams)
    assert name in failure
    assert not value or value not in failure


@pytest.mark.parametrize("name", ["MEETSUM_GRAPH_URL", "MEETSUM_TEAMS_LOGIN_URL"])
def test_an_address_without_https_is_refused(teams, ana, monkeypatch, name):
    with Server(lambda _: Reply()) as plain, pytest.raises(SettingsError, match=name):
        monkeypatch.setenv(name, plain.url)
        listed(teams, ana)
    assert not plain.requests


def test_only_the_set_hosts_are_asked_and_no_secret_is_logged(graph, teams, ana, tmp_path, monkeypatch, caplog):
    asked, request = set(), calls.Client.request

    def watched(self, method, url, **options):
        asked.add(root := "/".join(url.split("/")[:3]))
        assert root in (graph.url, graph.login.url)
        return request(self, method, url, **options)

    monkeypatch.setattr(calls.Client, "request", watched)
    caplog.set_level(logging.DEBUG)
    graph.add_meeting(ana, "Plan", START)
    teams.renew(HOOK, [ana])
    graph.faults.force("expiry")
    fetched(teams, ana, tmp_path)
    assert asked == {graph.url, graph.login.url}
    assert not any(word in caplog.text for word in (standin.CLIENT_SECRET, standin.WEBHOOK_SECRET, "graph-token-"))


def test_a_validation_token_is_echoed_as_plain_text(teams):
    verdict = teams.verify_webhook(Webhook({}, {"validationToken": "Validation: <b>a+b</b>"}, b""))
    assert (verdict.status, verdict.body, verdict.content_type) == (200, "Validation: <b>a+b</b>", "text/plain")


@pytest.mark.parametrize("owner", ["users/{}", "users('{}')", "communications"])
def test_a_notification_names_the_listed_meeting_without_a_request(graph, teams, ana, owner):
    note = graph.notification(graph.add_meeting(ana, "Plan", START))
    note["resource"] = note["resource"].replace(f"users/{ana}", owner.format(ana))
    verdict = teams.verify_webhook(graph.webhook(note))
    assert (verdict.status, graph.requests, graph.login.requests) == (202, [], [])
    assert verdict.meetings == (replace(listed(teams, ana)[0], start=None),)


@pytest.mark.parametrize("state", [None, "", "guess", "é\ud800", 7, [standin.WEBHOOK_SECRET]])
def test_each_notification_of_a_batch_must_have_the_secret(graph, teams, ana, state):
    one, other = (graph.add_meeting(ana, "Plan", START) for _ in range(2))
    forged = [note | {"clientState": state} for note in (graph.notification(one), graph.lifecycle("missed"))]
    assert teams.verify_webhook(graph.webhook(*forged)).status == 401
    verdict = teams.verify_webhook(graph.webhook(*forged, other, other))
    assert ([meeting.id for meeting in verdict.meetings], verdict.needs_renewal) == ([other.id], False)


@pytest.mark.parametrize("event", ["reauthorizationRequired", "subscriptionRemoved", "missed"])
def test_a_lifecycle_event_asks_for_renewal(graph, teams, event):
    verdict = teams.verify_webhook(graph.webhook(graph.lifecycle(event)))
    assert (verdict.status, verdict.meetings, verdict.needs_renewal) == (202, (), True)


@pytest.mark.parametrize("key", ["..", "../../users", "a?x=1", "a#b", "%2e%2e", "a\\b", "a\n", "", "//groups"])
def test_an_id_in_a_notification_cannot_choose_a_path(graph, teams, ana, key):
    meeting = graph.add_meeting(ana, "Plan", START)
    note = graph.notification(meeting)
    note["resource"] = note["resource"].replace(meeting.series, key)
    for announced in teams.verify_webhook(graph.webhook(note)).meetings:
        with pytest.raises(NotNow):
            teams.describe(announced)
    steps = [request.path.split("/") for request in graph.requests]
    assert steps == ([["", "v1.0", "users", ana, "onlineMeetings", "%2F%2Fgroups"]] if key == "//groups" else [])


ANY_JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["value", "clientState", "resource"]), inner),
    max_leaves=8,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.binary() | st.just(b"[" * 100_000) | ANY_JSON.map(lambda body: json.dumps({"value": body}).encode()))
def test_a_body_without_the_secret_is_refused_whatever_it_holds(body):
    verdict = Teams().verify_webhook(Webhook({}, {}, body))
    assert (verdict.status in (400, 401), verdict.meetings) == (True, ())


def subscribed(graph):
    return sorted(held["resource"].split("/")[1] for held in graph.subscriptions.values())


def test_renewing_after_a_restart_extends_the_same_subscriptions(graph):
    users = sorted(graph.add_user(f"{n}@example.org") for n in range(5))
    Teams().renew(HOOK, users)
    keys = set(graph.subscriptions)
    for key in keys:
        graph.subscriptions[key]["expirationDateTime"] = "2000"
    graph.subscriptions["twin"] = graph.subscriptions[min(keys)] | {"id": "twin"}
    Teams().renew(HOOK, users)
    assert (set(graph.subscriptions), subscribed(graph)) == (keys, users)
    assert all(held["expirationDateTime"] > "2001" for held in graph.subscriptions.values())


def test_a_new_secret_or_address_replaces_the_subscription(graph, teams, ana, monkeypatch):
    teams.renew("https://old.example.org/webhooks/teams", [ana])
    teams.renew(HOOK, [ana])
    monkeypatch.setenv("TEAMS_WEBHOOK_SECRET", "the next secret")
    teams.renew(HOOK, [ana])
    [held] = graph.subscriptions.values()
    assert (held["clientState"], held["notificationUrl"].partition("?")[0]) == ("the next secret", HOOK)


def test_a_user_no_longer_listed_is_unsubscribed_but_not_from_another_server(graph, teams, ana):
    bo = graph.add_user("bo@example.org")
    teams.renew("https://other.example.org/webhooks/teams", [bo])
    teams.renew(HOOK, [ana])
    teams.renew(HOOK, [])
    assert subscribed(graph) == [bo]


def test_one_refused_user_does_not_cost_the_others_their_subscription(graph, teams, ana):
    bo = graph.add_user("bo@example.org")
    graph.without_policy.add(ana)
    with pytest.raises(ServiceError, match=r"access policy.*1 of 2 users"):
        teams.renew(HOOK, [ana, bo])
    assert subscribed(graph) == [bo]


def letter(**more):
    minutes = Minutes(
        title="Plan",
        duration=60.0,
        turns=(Turn(1.0, 4.0, "t1", "Ana", SAID[3]),),
        summary=(Item(text="The budget is due.", evidence=("t1",)),),
        **more,
    )
    meeting = RemoteMeeting(platform="teams", id="1", user="1")
    return Letter(minutes=minutes, meeting=meeting, files=(), recipients=("ana@example.org",), is_draft=True)


@pytest.fixture
def send(graph):
    return hooks().deliver(destination="graph-mail")


def test_mail_goes_as_mime_and_outlives_an_expired_token(graph, send):
    graph.faults.force("expiry")
    send(letter())
    [mail] = graph.mail
    assert (mail["From"], mail["To"], mail["Subject"]) == (standin.MAILBOX, "ana@example.org", "Draft minutes: Plan")
    assert "The budget is due." in mail.get_body(("html",)).get_content()


def test_mail_too_large_for_graph_goes_without_its_pictures(graph, send):
    send(letter(frames=(Frame(time=0.0, caption="Slide", jpeg="AAAA" * 1_000_000),), cover=0))
    assert "The budget is due." in graph.mail[0].get_content()


@pytest.mark.parametrize(("fault", "error", "count"), [("throttle", NotNow, 0), ("lost_answer", Uncertain, 1)])
def test_mail_is_never_repeated(graph, send, fault, error, count):
    send(letter())
    graph.faults.force(fault)
    with pytest.raises(error):
        send(letter())
    assert len(graph.mail) == 1 + count


def test_refused_mail_names_the_role(graph, send):
    graph.permissions.remove(standin.MAIL)
    with pytest.raises(ServiceError, match=r"Mail\.Send"):
        send(letter())


@pytest.mark.parametrize("name", ["TEAMS_MAIL_FROM", "TEAMS_CLIENT_SECRET"])
def test_a_missing_mail_setting_shows_before_anything_is_sent(monkeypatch, name):
    monkeypatch.delenv(name)
    with pytest.raises(SettingsError, match=name):
        hooks().deliver(destination="graph-mail")
