import json
import logging
import re
import threading
from dataclasses import replace
from html import unescape
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from meetsum.errors import NotNow, ServiceError, SettingsError, Uncertain
from meetsum.hooks import hooks
from meetsum.meeting import Participant
from meetsum.minutes import Item, Topic

VARIABLES = {"slack": "SLACK_WEBHOOK_URL", "teams-workflow": "TEAMS_WORKFLOW_URL"}
pytestmark = pytest.mark.parametrize("destination", VARIABLES)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status:
            self.send_response(self.server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(self.server.words)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(destination, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.posts, server.status, server.words = [], 200 if destination == "slack" else 202, b""
        monkeypatch.setenv(VARIABLES[destination], f"http://127.0.0.1:{server.server_port}/sesame?sig=sesame")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def shown(server, destination, letter):
    """Post the minutes with these changes, hold the post to its service's rules, and return the lines that show."""

    def post(**changes):
        hooks().deliver(destination=destination)(replace(letter, minutes=replace(letter.minutes, **changes)))
        [body] = server.posts
        return (slack_lines if destination == "slack" else teams_lines)(json.loads(body), len(body))

    return post


def slack_lines(post, size):
    assert size <= 12_000 and len(post["blocks"]) <= 50
    assert post["text"] == "A machine wrote these minutes, and nobody has checked them."
    assert post["unfurl_links"] is post["unfurl_media"] is False
    for block in post["blocks"]:
        assert block["text"]["type"] == "plain_text" and "<" not in block["text"]["text"]
        assert 0 < len(block["text"]["text"]) <= {"header": 150, "section": 3000}[block["type"]]
    return [line for block in post["blocks"] for line in unescape(block["text"]["text"]).split("\n")]


def teams_lines(post, size):
    [attachment] = post["attachments"]
    assert size <= 20_000 and attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    runs = [run for block in attachment["content"]["body"] for run in block["inlines"]]
    assert {run["type"] for run in runs} == {"TextRun"}
    return [run["text"] for run in runs]


def test_the_post_holds_the_minutes_and_says_that_nobody_checked_them(shown):
    assert shown() == [
        "Billing release",
        "A machine wrote these minutes, and nobody has checked them.",
        "Date: Tuesday 10 March 2026",
        "Length: 10 min",
        "Attendees: Zoë",
        "Summary",
        "• The release waits. (1:05)",
        "Decisions",
        "No decisions were recorded.",
        "Actions",
        "• Zoë: Fix the rounding. (1:05)",
    ]


def test_meeting_text_reads_the_same_but_mentions_nobody(shown):
    text = "<!channel> @here <at>Ana</at> <@U1> [x](https://example.org) *R&D* &lt; {{DATE(2026-03-10T06:00:00Z)}}"
    lines = shown(title=text, participants=(Participant(text, 1),), summary=(Item(text=text, evidence=()),))
    assert not re.search(r"<[!@/a]|@here|\{\{", "".join(lines))
    assert "".join(lines).replace("\u2060", "").count(text) == 3


@pytest.mark.parametrize("words", ["Go on.", "R&D <b> " * 40, "会議😀" * 100])
def test_long_minutes_are_cut_and_say_how_much_is_missing(shown, words):
    point = Item(text=words, evidence=())
    lines = shown(topics=(Topic(title="Topic", start=0, end=1, points=(point,) * 3),) * 200, next_meeting=point)
    kept = lines[lines.index("Topics") + 1 : -1]
    assert lines[-1] == f"Cut to fit: {801 - len(kept)} more lines, from Topics, Next meeting."
    assert kept[-1].startswith("• ")


def test_one_long_line_does_not_push_out_the_rest(shown):
    lines = shown(title="&" * 30_000, participants=(Participant("Zoë\ud800", 1),) * 5000)
    assert lines[0] == "&" * 500 + "… (cut)" and lines[-1] == "• Zoë: Fix the rounding. (1:05)"


@pytest.mark.parametrize(
    ("status", "kind"), [(429, NotNow), (None, Uncertain), (500, Uncertain), (404, ServiceError), (307, ServiceError)]
)
def test_a_failed_post_is_sent_once_and_keeps_the_address_secret(server, shown, caplog, status, kind):
    caplog.set_level(logging.DEBUG)
    server.status, server.words = status, b"No /sesame here"
    with pytest.raises(ServiceError) as caught:
        shown()
    assert all(isinstance(caught.value, other) is (other is kind) for other in (NotNow, Uncertain))
    assert len(server.posts) == 1
    assert "sesame" not in str(caught.value) + caplog.text


def test_a_refusal_gives_the_reason_and_the_variable(server, shown, destination):
    server.status, server.words = 410, b"channel_is_archived"
    with pytest.raises(ServiceError, match=f"410 channel_is_archived.*{VARIABLES[destination]}"):
        shown()


@pytest.mark.parametrize("address", ["", "sesame"])
def test_a_bad_address_is_refused_before_any_meeting(destination, monkeypatch, address):
    monkeypatch.setenv(VARIABLES[destination], address)
    with pytest.raises(SettingsError, match=VARIABLES[destination]):
        hooks().deliver(destination=destination)
