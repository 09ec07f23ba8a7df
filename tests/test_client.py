import gzip
import logging
import socket
import ssl
import time
from email.utils import formatdate
from types import SimpleNamespace

import httpx
import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from meetsum.client import Client, calls, is_loopback, retry_after_s, secret
from meetsum.errors import NotNow, OutputError, ServiceError, SettingsError, Uncertain
from tests.standins.server import Faults, Reply, Server, Storage, ranged

CONTENT = bytes(range(256)) * 40


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(calls, "time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.fixture
def deaf_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def scripted(*replies):
    """Answer with each in turn, and then always with the last. A function is given the request."""
    left = list(replies)

    def answer(request):
        reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(request) if callable(reply) else reply

    return Server(answer)


def client_of(server):
    return Client("Acme", lambda renew: "new" if renew else "old", lambda url: str(url).startswith(f"{server.url}/"))


def whole(request):
    return ranged(request, CONTENT)


def cut(request):
    return ranged(request, CONTENT, is_cut=True)


def test_a_missing_secret_is_named(monkeypatch):
    monkeypatch.setenv("ACME_KEY", " k\n")
    assert secret("ACME_KEY") == "k"
    monkeypatch.setenv("ACME_KEY", " ")
    with pytest.raises(SettingsError, match="ACME_KEY is not set"):
        secret("ACME_KEY")


def test_passing_faults_are_retried_after_the_wait_asked_for(waits):
    with scripted(Reply(429, headers={"Retry-After": 7}), Reply(0), Reply(503), Reply(404, "no")) as server:
        assert client_of(server).request("GET", f"{server.url}/a").text == "no"
    assert waits[0] == 7 and len(waits) == 3 and waits[1] <= waits[2] < 2


@pytest.mark.parametrize(
    ("reply", "tries", "wait_s"), [(Reply(500), 5, None), (Reply(429, headers={"Retry-After": 3600}), 1, 3600)]
)
def test_a_lasting_fault_or_a_long_wait_is_left_to_the_caller(reply, tries, wait_s):
    with scripted(reply) as server, pytest.raises(NotNow) as raised:
        client_of(server).request("GET", f"{server.url}/a")
    assert (len(server.requests), raised.value.wait_s) == (tries, wait_s)


def test_retry_after_may_be_a_date():
    response = httpx.Response(429, headers={"Retry-After": formatdate(time.time() + 600, usegmt=True)})
    assert retry_after_s(response) == pytest.approx(600, abs=30)


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)) | st.sampled_from(["nan", "inf", "-5"]))
def test_any_retry_after_gives_a_wait_that_can_be_kept(value):
    assert 0 <= retry_after_s(httpx.Response(429, headers={"Retry-After": value})) < float("inf")


def test_loopback_is_told_from_names_that_resemble_it():
    assert all(map(is_loopback, ["localhost", "a.localhost.", "127.0.0.2", "::1"]))
    assert not any(map(is_loopback, ["localhost.example.com", "127.0.0.1.example.com", "192.0.2.1", ""]))


def test_a_refused_token_is_renewed_once():
    with scripted(Reply(401)) as server:
        assert client_of(server).request("GET", f"{server.url}/a").status_code == 401
    assert [request.bearer for request in server.requests] == ["old", "new"]


def test_the_token_follows_redirects_only_to_trusted_addresses():
    with scripted(Reply(401)) as other:
        hops = [Reply(302, headers={"Location": to}) for to in ("/b", f"{other.url}/c")]
        with scripted(*hops) as server:
            assert client_of(server).request("GET", f"{server.url}/a").status_code == 401
    assert [request.bearer for request in server.requests + other.requests] == ["old", "old", ""]


def test_a_body_is_never_sent_on_to_another_address():
    with scripted(Reply()) as other, scripted(Reply(307, headers={"Location": other.url})) as server:
        assert client_of(server).request("POST", server.url, data={"secret": "s"}).status_code == 307
        assert client_of(server).send_once("POST", server.url, json={}).status_code == 307
    assert not other.requests


def test_endless_redirects_are_refused():
    with scripted(Reply(302, headers={"Location": "/a"})) as server, pytest.raises(ServiceError, match="without end"):
        client_of(server).request("GET", server.url)


@pytest.mark.parametrize("url", ["http://acme.invalid/s3cret", "s3cret", "file:///s3cret", "https://a:b/s3cret"])
def test_an_address_without_https_is_refused_unsent_and_not_repeated(url, monkeypatch):
    monkeypatch.setattr(calls, "open_http", None)
    with pytest.raises(SettingsError, match="https") as raised:
        Client("Acme").request("GET", url)
    assert "s3cret" not in str(raised.value)


def test_certificates_are_checked_and_loopback_uses_no_proxy(tmp_path, monkeypatch, deaf_url):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("HTTPS_PROXY", deaf_url)
    monkeypatch.setenv("NO_PROXY", "")
    with Server(lambda _: Reply(200, "hi"), tls) as server:
        with pytest.raises(NotNow, match="certificate"):
            Client("Acme").send_once("POST", server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert Client("Acme").request("GET", server.url).text == "hi"


def test_no_address_reaches_a_log_or_a_message_but_other_requests_are_still_logged(caplog):
    caplog.set_level(logging.DEBUG)
    with scripted(Reply(302, headers={"Location": "/?sig=s3cret"}), Reply(500)) as server:
        with pytest.raises(NotNow) as raised:
            client_of(server).request("GET", f"{server.url}/s3cret")
        httpx.get(f"{server.url}/public", trust_env=False)
    assert "s3cret" not in caplog.text + str(raised.value) and "/public" in caplog.text


def test_a_download_goes_on_from_each_cut_however_many(tmp_path):
    faults = Faults()
    faults.force("cut", 8)
    with Storage(faults) as storage, Server(lambda _: storage.redirect_to(CONTENT)) as server:
        for _ in range(2):
            client_of(server).download(f"{server.url}/a", tmp_path / "a.mp4")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.mp4", CONTENT)]
    assert [request.headers.get("range") for request in storage.requests[:3]] == [None, "bytes=5120-", "bytes=7680-"]
    assert len(storage.requests) == 9


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([whole], CONTENT),
        ([Reply(200, CONTENT)], CONTENT),
        ([lambda request: ranged(request, CONTENT[::-1])], CONTENT[::-1]),
        ([Reply(416), whole], CONTENT),
        ([Reply(206, CONTENT[9:], {"Content-Range": "bytes 9-10239/10240"}), whole], CONTENT),
        ([Reply(206, CONTENT[5120:6000], {"Content-Range": "bytes 5120-5999/10240"}), whole], CONTENT),
        ([Reply(200, gzip.compress(CONTENT), {"Content-Encoding": "gzip"})], CONTENT),
    ],
    ids=["resumed", "range ignored", "file changed", "range refused", "wrong range", "short range", "compressed"],
)
def test_a_later_call_ends_with_the_right_file(tmp_path, later, expected):
    with scripted(cut, Reply(404), *later) as server:
        with pytest.raises(NotNow):
            client_of(server).download(server.url, tmp_path / "a")
        assert not (tmp_path / "a").exists()
        client_of(server).download(server.url, tmp_path / "a")
    assert server.requests[2].headers["range"] == "bytes=5120-"
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [expected]


def test_the_listed_size_shows_a_cut_where_the_server_states_no_length(tmp_path):
    with scripted(Reply(200, CONTENT[:99], {"Content-Length": None}), whole) as server:
        client_of(server).download(server.url, tmp_path / "a", len(CONTENT))
        client_of(server).download(server.url, tmp_path / "b", len(CONTENT) + 5)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == CONTENT


def test_a_server_that_always_cuts_at_one_place_is_given_up_on(tmp_path):
    with scripted(Reply(200, CONTENT, cut_at=99)) as server, pytest.raises(NotNow):
        client_of(server).download(server.url, tmp_path / "a")


@pytest.mark.parametrize(
    "reply",
    [Reply(200, "Passcode", {"Content-Type": "text/html"}), Reply(200, "\ufeff\n<!DOCTYPE HTML>"), Reply(401)],
)
def test_a_page_or_a_refusal_is_not_saved_as_the_file(tmp_path, reply):
    with scripted(reply) as server, pytest.raises(NotNow, match=r"a\.mp4"):
        client_of(server).download(f"{server.url}/a", tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())


def test_a_forbidden_download_lasts_but_an_expired_signature_does_not(tmp_path):
    with scripted(Reply(302, headers={"Location": "/signed"}), Reply(403)) as server:
        for kind in (NotNow, ServiceError):
            with pytest.raises(ServiceError) as raised:
                client_of(server).download(server.url, tmp_path / "a")
            assert raised.type is kind


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with scripted(whole) as server, pytest.raises(OutputError, match="cannot write"):
        client_of(server).download(server.url, tmp_path / "file" / "a")


@pytest.mark.parametrize(("status", "kind"), [(429, NotNow), (503, NotNow), (500, Uncertain), (0, Uncertain)])
def test_a_message_is_sent_once_whatever_happens(status, kind):
    with scripted(Reply(status)) as server, pytest.raises(kind):
        client_of(server).send_once("POST", server.url, json={})
    assert len(server.requests) == 1


def test_a_message_that_found_no_connection_may_be_sent_later(deaf_url):
    with pytest.raises(NotNow, match="cannot reach"):
        Client("Acme").send_once("POST", deaf_url)


def test_a_message_that_met_an_expired_token_is_sent_with_a_new_one():
    with scripted(Reply(401), Reply(202)) as server:
        assert client_of(server).send_once("POST", f"{server.url}/a", json={"a": 1}).status_code == 202
    assert (server.requests[1].bearer, server.requests[1].body) == ("new", server.requests[0].body)
