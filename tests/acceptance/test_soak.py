"""200 meetings over both platforms, with faults, bad webhooks and kill -9: none is lost, none delivered twice."""

import json
import os
import random
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import httpx
import psutil

from meetsum.jobs import Library
from tests.standins.graph import WEBHOOK_SECRET, Graph
from tests.standins.office import until
from tests.standins.server import Faults, Reply, Server
from tests.standins.zoom import ZoomServer

MEETSUM = [sys.executable, "-m", "meetsum_cli"]
MEETINGS, FAULT_RATE = 200, 0.05
DESTINATIONS = ("slack", "graph-mail")
# German is only quoted, so no large model loads.
TALK = [
    ("Ana Ruiz", "Wir haben heute beschlossen, dass die Lieferung erst am Freitag hinausgeht."),
    ("Ben Okoro", "Gut, dann schreibe ich morgen dem Kunden und kümmere mich um die Rechnung."),
]


def vtt(layout):
    cues = [f"{n}\n00:00:{n}0.000 --> 00:00:{n}6.000\n{layout.format(*turn)}\n" for n, turn in enumerate(TALK, 1)]
    return "\n".join(["WEBVTT\n", *cues])


class Victim:
    """The process under test. It dies when a stand-in gets its nth request of some kind, before the answer."""

    def __init__(self, environment, log):
        self.environment, self.log, self.process = environment, log, None
        self.countdown, self.kills, self.children = Counter(), Counter(), []

    def start(self, *arguments):
        self.process = subprocess.Popen([*MEETSUM, *arguments], env=self.environment, stdout=self.log, stderr=self.log)

    def kill(self, moment):
        self.countdown.clear()
        with suppress(psutil.NoSuchProcess):
            self.children += psutil.Process(self.process.pid).children(recursive=True)
        self.kills[moment] += self.process.poll() is None
        self.process.kill()
        self.process.wait()

    def watch(self, server, moment, path):
        def answer(request):
            reply = plain(request)
            if re.search(path, request.path) and self.countdown[moment]:
                self.countdown[moment] -= 1
                if not self.countdown[moment]:
                    self.kill(moment)
            return reply

        plain, server.answer = server.answer, answer


def announcements(zoom, graph, chance):
    """Add the meetings. Return the titles that are due, and the webhooks as (platform, headers, body, is_genuine)."""

    def add(platform, user, title, days_ago):
        start = datetime.now(UTC) - timedelta(days=days_ago)
        if platform == "zoom":
            return zoom.webhook(zoom.add_meeting(user, title, start, {"TRANSCRIPT": vtt("{}: {}")}))
        webhook = graph.webhook(graph.add_meeting(user, title, start, vtt("<v {}>{}</v>")))
        return dict(webhook.headers), webhook.body

    due, webhooks = [], []
    for platform, service in {"zoom": zoom, "teams": graph}.items():
        *members, outsider = (service.add_user(f"{name}@example.org") for name in ("ana", "ben", "cleo", "eve"))
        service.add_group("Sales", members)
        for number in range(MEETINGS // 2):
            due.append(f"Sitzung-{platform}-{number}x")
            # No listing reaches back 20 days: a quarter is known by webhook alone, and a quarter by listing alone.
            webhook = add(platform, chance.choice(members), due[-1], 20 if number % 4 == 0 else chance.uniform(1, 5))
            webhooks += [(platform, *webhook, True)] * (0 if number % 4 == 1 else chance.choice([1, 1, 2, 3]))
        for _ in range(10):
            webhooks.append((platform, *add(platform, outsider, "Sitzung-outsider-0x", 1), True))
            _, body = add(platform, members[0], "Sitzung-forged-0x", 20)
            if platform == "zoom":
                webhooks.append((platform, *zoom.signed(body, secret="guess"), False))
                webhooks.append((platform, *zoom.signed(body, age_s=86400), False))
            else:
                webhooks.append((platform, {}, body.replace(WEBHOOK_SECRET.encode(), b"guess"), False))
    chance.shuffle(webhooks)
    return due, webhooks


def test_no_meeting_is_lost_and_none_is_delivered_twice(tmp_path):
    chance, posts, slack_faults = random.Random(5), [], Faults(FAULT_RATE, 3)

    def post(request):
        if slack_faults.draw("throttle"):
            return Reply(429, headers={"Retry-After": 1})
        posts.append(request.body.decode())
        return Reply(200, "ok")

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        ZoomServer(FAULT_RATE, 1, page_size=7) as zoom,
        Graph(FAULT_RATE, 2) as graph,
        Server(post) as slack,
        (tmp_path / "log").open("wb") as log,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/webhooks", trust_env=False) as client,
    ):
        victim = Victim(os.environ | zoom.environment | graph.environment | {"SLACK_WEBHOOK_URL": slack.url}, log)
        victim.watch(zoom.storage, "download", "")
        victim.watch(graph, "listing", "getAllTranscripts")
        victim.watch(graph, "mail", "sendMail")
        victim.watch(slack, "post", "")
        due, webhooks = announcements(zoom, graph, chance)
        sent = Counter(is_genuine for *_, is_genuine in webhooks)
        options = ["-o", str(tmp_path / "library"), "--group", "zoom:Sales", "--group", "teams:Sales"]
        options += [f"--deliver={name}" for name in DESTINATIONS]
        serve = ["serve", *options, "--port", str(port), "--public-url", "https://minutes.example.org"]
        library, answer_times = Library(tmp_path / "library", create=True), []

        def announce(count):
            """Like a platform, repeat a webhook until it is answered."""
            while webhooks and count and victim.process.poll() is None:
                platform, headers, body, is_genuine = webhooks[-1]
                if platform == "zoom" and is_genuine:
                    headers, body = zoom.signed(body)
                try:
                    answer = client.post(f"/{platform}", headers=headers, content=body)
                except httpx.TransportError:
                    time.sleep(0.1)
                    continue
                if answer.status_code != 503:
                    assert answer.is_success or not is_genuine
                    answer_times.append(answer.elapsed.total_seconds())
                    webhooks.pop()
                    count -= 1

        try:
            for moment in ["listing", "webhook", "download", "post", "mail", "chance", "chance"] * 2:
                victim.countdown[moment] = chance.randint(2, 6)
                victim.start(*serve)
                announce(15)
                if moment in ("webhook", "chance"):
                    time.sleep(chance.uniform(1, 8) if moment == "chance" else 0)
                    victim.kill(moment)
                victim.process.wait(120)
            victim.start(*serve)
            until(lambda: graph.subscriptions)
            beside = subprocess.Popen(
                [*MEETSUM, "zoom", "sync", *options], env=victim.environment, stdout=log, stderr=log
            )
            announce(len(webhooks))
            assert beside.wait(400) in (0, 1)

            def is_finished():
                time.sleep(1)
                jobs = library.jobs()
                is_known = sum(job.kind == "minutes" for job in jobs) >= MEETINGS
                return is_known and not any(job.state in ("waiting", "running", "sending") for job in jobs)

            until(is_finished, 600)
            victim.process.terminate()
            victim.process.wait(60)
        finally:
            victim.kill("end")
        mails = [str(mail["subject"]) for mail in graph.mail]

    listed = subprocess.run([*MEETSUM, "jobs", *options[:2], "--json"], capture_output=True, check=True).stdout
    jobs = [json.loads(line) for line in listed.splitlines()]
    states = {(job["meeting"]["title"], job.get("destination")): job["state"] for job in jobs}
    arrived = Counter(
        (re.search(r"Sitzung-\w+-\d+x", text)[0], name)
        for name, texts in zip(DESTINATIONS, (posts, mails), strict=True)
        for text in texts
    )
    uncertain = [key for key, state in states.items() if state == "uncertain"]
    faults = zoom.faults.struck + graph.faults.struck + slack_faults.struck
    print(
        f"\nkills {dict(+victim.kills)}; faults {faults.total()} {dict(faults)}; webhooks genuine or not {dict(sent)}"
    )
    print(f"states {Counter(states.values())}; arrived {arrived.total()}; slowest answer {max(answer_times):.2f} s")
    print(f"of {len(uncertain)} uncertain, {sum(arrived[key] for key in uncertain)} arrived")

    assert len(jobs) == 3 * MEETINGS and {title for title, _ in states} == set(due)
    assert all(states[title, None] == "done" for title in due)
    assert len(list((tmp_path / "library").glob("*/minutes.md"))) == MEETINGS
    assert set(arrived.values()) == {1} and set(arrived) <= set(states)
    assert all(key in uncertain or (states[key], arrived[key]) == ("done", 1) for key in states if key[1])
    assert victim.kills["post"] + victim.kills["mail"] >= 4 and len(uncertain) <= victim.kills.total()
    told = (tmp_path / "log").read_text(encoding="utf-8")
    assert all(re.search(f"uncertain .*{title}  to {name}", told) for title, name in uncertain)
    assert not [
        secret
        for name, secret in victim.environment.items()
        if re.match("(ZOOM|TEAMS).*SECRET", name) and secret in told
    ]
    assert not [child for child in victim.children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]
