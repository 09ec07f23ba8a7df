import hmac
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.remote import Webhook
from meetsum_zoom.service import Zoom
from tests.standins.zoom import WEBHOOK_SECRET, ZoomServer

CHALLENGE = b'{"event": "endpoint.url_validation", "payload": {"plainToken": "qgg8vlvZRS6UYooatFL8Aw"}}'


@pytest.fixture(scope="module")
def server():
    with ZoomServer() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment.items():
            patch.setenv(name, value)
        yield server


@pytest.fixture(scope="module")
def meeting(server):
    return server.add_meeting(server.add_user("ana@example.com"), "Büdget")


def verify(headers, body):
    return Zoom().verify_webhook(Webhook(headers, {}, body))


@pytest.mark.parametrize("event", ["recording.completed", "recording.transcript_completed"])
def test_a_webhook_gives_what_a_listing_does_without_a_request_or_a_secret(server, meeting, event):
    server.requests.clear()
    verdict = verify(*server.webhook(meeting, event))
    assert verdict.status == 200 and not server.requests and "secret" not in repr(verdict)
    (listed,) = Zoom().list_meetings(meeting.host, meeting.start.date(), meeting.start.date())
    assert verdict.meetings == (Zoom().describe(listed),)


def test_other_events_are_accepted_and_announce_nothing(server, meeting):
    verdict = verify(*server.webhook(meeting, "recording.started"))
    assert (verdict.status, verdict.meetings) == (200, ())


def test_a_changed_unsigned_or_replayed_webhook_is_refused(server, meeting):
    headers, body = server.webhook(meeting)
    old, _ = server.signed(body, age_s=400)
    for forged in [
        (headers, body + b" "),
        ({}, body),
        ({}, b"not JSON"),
        (headers | {"x-zm-signature": "v0=é\udc80", "x-zm-request-timestamp": "²\udc80"}, body),
        (old | {"x-zm-request-timestamp": headers["x-zm-request-timestamp"]}, body),
        (old, body),
        server.signed(body, age_s=-400),
        server.signed(body, secret="guess"),
    ]:
        verdict = verify(*forged)
        assert (verdict.status, verdict.meetings) == (401, ())
    assert verify(*server.signed(body, age_s=200)).meetings


def test_the_address_is_validated_only_for_a_signed_challenge(server):
    proof = hmac.new(WEBHOOK_SECRET.encode(), b"qgg8vlvZRS6UYooatFL8Aw", "sha256").hexdigest()
    verdict = verify(*server.signed(CHALLENGE))
    assert (verdict.status, verdict.content_type) == (200, "application/json")
    assert json.loads(verdict.body) == {"plainToken": "qgg8vlvZRS6UYooatFL8Aw", "encryptedToken": proof}
    refused = verify(*server.signed(CHALLENGE, secret="guess"))
    assert refused.status == 401 and proof not in refused.body


def test_without_a_secret_nothing_is_genuine(server, monkeypatch):
    monkeypatch.setenv("ZOOM_WEBHOOK_SECRET", "")
    assert verify(*server.signed(CHALLENGE, secret="")).status == 503


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[]",
        pytest.param(b"[" * 100_000, id="deep"),
        b'{"event": "recording.completed"}',
        b'{"event": "recording.completed", "payload": {"object": {"uuid": "", "host_id": "a", "start_time": 5}}}',
        b'{"event": "endpoint.url_validation", "payload": {"plainToken": "\\ud800"}}',
        b'{"event": "endpoint.url_validation", "payload": {"plainToken": []}}',
    ],
)
def test_a_malformed_body_is_a_bad_request(server, body):
    assert verify(*server.signed(body)).status == 400


@given(
    field=st.sampled_from(["uuid", "id", "host_id", "host_email", "topic", "start_time", "recording_files"]),
    value=st.recursive(st.none() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3),
)
def test_any_value_in_any_field_gets_an_answer(server, meeting, field, value):
    event = json.loads(server.webhook(meeting)[1])
    event["payload"]["object"][field] = value
    verdict = verify(*server.signed(json.dumps(event).encode()))
    assert (verdict.status, len(verdict.meetings)) in [(200, 1), (400, 0)]


def test_a_start_that_no_time_zone_can_show_is_refused(server, meeting):
    event = json.loads(server.webhook(meeting)[1])
    event["payload"]["object"]["start_time"] = "0001-01-01T00:00:00+23:00"
    assert verify(*server.signed(json.dumps(event).encode())).status == 400
