import socket
import threading

import httpx
import pytest
import uvicorn

from meetsum.errors import InputError, OutputError
from meetsum.jobs import Delivery, Scope, Sync
from meetsum.server import serve
from meetsum.server import upkeep as rounds
from meetsum.server.webhooks import MAX_BODY_BYTES, make_app
from tests.standins.office import Office, summarize, until


class Site:
    def __init__(self, folder, port):
        self.office, self.letters, self.port = Office(), [], port
        self.scope = Scope(self.office, ["ana"], ids=frozenset(["ana"]))
        self.sync = Sync(folder, [self.scope], delivery=Delivery({"mail": self.letters.append}), summarize=summarize)
        self.upkeep = rounds.Upkeep(self.sync, "https://minutes.example.org")
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False)

    def post(self, *ids, secret="sesame"):
        return self.client.post("/webhooks/office", json=ids, headers={"x-secret": secret}).status_code

    def queued(self):
        return [job.payload["meeting"]["id"] for job in self.sync.library.jobs()]


@pytest.fixture
def site(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        site = Site(tmp_path, listener.getsockname()[1])
        server = uvicorn.Server(uvicorn.Config(make_app(site.sync, site.upkeep.renew_soon), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield site
        site.client.close()
        site.upkeep.stop()
        site.sync.rest()
        server.should_exit = True
        thread.join()


def test_only_a_genuine_webhook_for_a_listed_user_is_queued_and_only_once(site):
    site.office.add("ours"), site.office.add("forged"), site.office.add("theirs", user="eve")
    assert [site.post("forged", secret="guess"), site.post("ours", "theirs"), site.post("ours")] == [401, 202, 202]
    assert site.queued() == ["ours"]


def test_a_meeting_that_cannot_be_queued_yet_is_not_acknowledged(site, monkeypatch):
    def full(_):
        raise OutputError("The disk is full.")

    site.office.add("1")
    monkeypatch.setattr(site.sync.library.queue, "add", full)
    assert site.post("1") == 503
    monkeypatch.undo()
    site.scope.ids = None
    assert site.post("1") == 503


def test_nothing_else_is_served(site):
    assert {site.client.get(path).status_code for path in ("/", "/docs", "/redoc", "/openapi.json")} == {404}
    assert site.client.post("/webhooks/other").status_code == 404


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 9999999999\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\nFFFFFFF\r\n" + b"x" * (MAX_BODY_BYTES + 1),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_ends(site, rest):
    with socket.create_connection(("127.0.0.1", site.port), timeout=20) as line:
        line.sendall(b"POST /webhooks/office HTTP/1.1\r\nHost: here\r\n" + rest)
        assert line.recv(12) == b"HTTP/1.1 413"


def test_telemetry_stays_off_whatever_the_environment_says(site, monkeypatch):
    monkeypatch.setenv("FASTAPI_OTEL_AUTO_CONFIGURE", "true")
    assert not any(getattr(make_app(site.sync, print), "_telemetry", {}).values())


def test_webhooks_are_answered_while_the_models_are_busy(site, tmp_path):
    site.office.add("long", words="hang")
    site.upkeep.start()
    until(lambda: list(tmp_path.rglob("hanging")))
    site.office.add("next")
    assert (site.post("next"), site.queued()) == (202, ["long", "next"])


def test_a_meeting_whose_webhook_never_came_is_delivered_and_later_expires(site, monkeypatch):
    monkeypatch.setattr(rounds, "ROUND_S", 0.2)
    site.upkeep.start()
    until(lambda: len(site.office.renewals) > 1)
    site.office.add("missed", days_ago=3)
    until(lambda: site.letters)
    site.sync.retain_days = 2
    until(lambda: not site.letters[0].files[0].exists())
    assert site.queued() == []


def test_subscriptions_are_renewed_at_the_start_and_on_request(site):
    site.upkeep.start()
    until(lambda: site.office.renewals)
    assert site.post() == 202
    until(lambda: len(site.office.renewals) == 2)
    assert site.office.renewals[1] == ("https://minutes.example.org/webhooks/office", ["ana"])


def test_a_user_who_has_left_is_logged_and_the_others_are_served(site, caplog):
    site.scope.users, site.scope.ids = ["gone", "ana"], None
    site.office.add("1")
    site.upkeep.start()
    until(lambda: site.letters and site.office.renewals and "Nobody is called gone." in caplog.text)
    assert site.office.renewals[0][1] == ["ana"]


def test_the_server_starts_if_it_has_anybody_to_serve(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: started.append(True))
    with pytest.raises(InputError, match="called gone"):
        serve(Sync(tmp_path, [Scope(Office(), ["gone"])]), "127.0.0.1", 0)
    serve(Sync(tmp_path, [Scope(Office("one"), ["gone"]), Scope(Office("two"), ["ana"], ["gone"])]), "127.0.0.1", 0)
    assert started == [True]
