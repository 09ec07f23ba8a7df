"""The server writer against a small mock, which can fail on demand."""

import json
import math
import socket
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from meetsum.errors import ModelError, SettingsError
from meetsum.progress import ignore
from meetsum.writing import server
from meetsum.writing.instructions import instruction_for
from meetsum.writing.requests import Answer, Entry, Question, Request, Said
from meetsum.writing.server import ServerWriter

EXCERPT = tuple(Said(index, "Person1", f"Turn {index} is about the boiler.", index == 3) for index in range(5))
REQUEST = Request("point", EXCERPT)
WRITTEN = [Answer((Entry("The boiler is old."),), 1.0)]


def point(text="The boiler is old.", **choice):
    return completion(json.dumps({"answer": "yes", "items": [{"text": text}]}), **choice)


def completion(content, **choice):
    return 200, {"choices": [{"message": {"content": content}, **choice}]}, {}


def failure(status, message="no", headers=None):
    return status, {"error": {"message": message}}, headers or {}


def turns_in(body):
    lines = body["messages"][-1]["content"].splitlines()
    return [int(json.loads(line)["said"].split()[1]) for line in lines if line.startswith("{")]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.send(*((200, page, {}) if page else failure(404)))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posts.append(body)
        self.send(*self.server.reply(body))

    def send(self, status, body, headers):
        self.server.keys.append(self.headers["Authorization"])
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.posts, self.keys = {"/v1/models": {"data": [{"id": "small"}]}}, [], []
        self.reply, self.ended = lambda _: point(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def hang(self, _):
        self.ended.wait()
        return point()

    def write(self):
        return ServerWriter(self.url, None).write([REQUEST], ignore)

    def handle_error(self, *_):
        pass

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(server, "FIRST_WAIT_S", 0.001)
    monkeypatch.delenv(server.KEY_VARIABLE, raising=False)
    with Mock() as mock:
        yield mock


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/chat/completions"])
def test_the_only_model_is_asked_with_the_schema_at_temperature_zero(mock, path):
    assert ServerWriter(mock.url + path, None).write([REQUEST], ignore) == WRITTEN
    (body,) = mock.posts
    assert (body["model"], body["temperature"]) == ("small", 0)
    assert body["response_format"]["json_schema"]["schema"] == instruction_for(REQUEST).schema


def test_several_models_are_listed_unless_one_is_named(mock):
    mock.pages["/v1/models"] = {"data": [{"id": "small"}, {"id": "large"}]}
    with pytest.raises(ModelError, match=r"serves small, large\. Name one"):
        mock.write()
    ServerWriter(mock.url, "large").write([REQUEST], ignore)
    assert mock.posts[0]["model"] == "large"


def test_the_label_follows_the_served_model_and_holds_no_address(mock):
    labels = []
    for name in ("/home/ana/one.gguf", "two"):
        mock.pages["/v1/models"] = {"data": [{"id": name}]}
        labels.append(ServerWriter(mock.url, None).label[:-12])
    assert labels == ["one.gguf@server-", "two@server-"]


SIZE = instruction_for(Request("point", EXCERPT[2:])).tokens


@pytest.mark.parametrize(
    "pages",
    [
        {"/v1/models": {"data": [{"id": "small", "max_model_len": SIZE}]}},
        {"/props": {"default_generation_settings": {"n_ctx": SIZE}}},
        {"/api/ps": {"models": [{"name": "small:latest", "context_length": SIZE}]}},
    ],
    ids=["vLLM", "llama.cpp", "Ollama"],
)
def test_an_excerpt_is_cut_to_the_published_context(mock, pages):
    mock.pages |= pages
    assert mock.write() == WRITTEN
    assert [turns_in(body) for body in mock.posts] == [[2, 3, 4]]


def test_an_overflow_shrinks_the_excerpt_until_it_fits_or_nothing_is_left(mock):
    overflow = failure(400, "This model's maximum context length is 512 tokens.")
    mock.reply = lambda body: overflow if len(turns_in(body)) > 3 else point()
    assert mock.write() == WRITTEN
    assert turns_in(mock.posts[-1]) == [2, 3, 4]
    mock.reply = lambda _: overflow
    with pytest.raises(ModelError, match="context is too small"):
        mock.write()


def test_requests_run_together_and_answers_keep_their_order(mock):
    together = threading.Barrier(server.PARALLEL, timeout=20)

    def reply(body):
        together.wait()
        return point(str(turns_in(body)))

    mock.reply = reply
    requests = [Request("point", (said,)) for said in EXCERPT[: server.PARALLEL]]
    answers = ServerWriter(mock.url, None).write(requests, ignore)
    assert [answer.entries[0].text for answer in answers] == ["[0]", "[1]", "[2]", "[3]"]


def test_a_busy_server_is_asked_again_no_sooner_than_it_says(mock):
    ready = []

    def reply(_):
        ready.append(time.monotonic() + 0.2)
        return point() if time.monotonic() >= ready[0] else failure(429, headers={"Retry-After": "0.3"})

    mock.reply = reply
    assert mock.write() == WRITTEN
    assert len(mock.posts) == 2


@pytest.mark.parametrize(
    ("reply", "message", "posts"),
    [
        (failure(503, "loading\nmodel"), "HTTP 503, loading model", server.ATTEMPTS),
        (failure(429, headers={"Retry-After": "3600"}), "asks for a wait of 3600 s", 1),
        (failure(429, headers={"Retry-After": formatdate(2**32, usegmt=True)}), "asks for a wait", 1),
        (failure(404, "model not found"), "model not found", 1),
        (failure(400, "no schemas here"), "no schemas here", 2),
        (failure(401), "Set MEETSUM_WRITER_KEY", 1),
        ((200, "<html>", {}), "not JSON", 1),
        ((200, {"choices": []}, {}), "not a chat completion", 1),
    ],
)
def test_a_failure_ends_in_one_clear_line_after_bounded_retries(mock, reply, message, posts):
    mock.reply = lambda _: reply
    with pytest.raises(ModelError, match=f"^{mock.url}: .*{message}.*$"):
        mock.write()
    assert len(mock.posts) == posts


def test_a_silent_server_times_out(mock, monkeypatch):
    monkeypatch.setattr(server, "ANSWER_TIMEOUT_S", 0.3)
    mock.reply = mock.hang
    with pytest.raises(ModelError, match=r"no answer within 0\.3 s"):
        mock.write()


def test_a_server_that_is_not_running_is_named(mock, monkeypatch):
    monkeypatch.setattr(server, "CONNECT_TIMEOUT_S", 0.2)
    with socket.socket() as deaf, pytest.raises(ModelError, match=r"cannot reach it.*Start the server"):
        deaf.bind(("127.0.0.1", 0))
        ServerWriter(f"http://127.0.0.1:{deaf.getsockname()[1]}", "small").write([REQUEST], ignore)


def test_what_a_server_cannot_take_is_left_out_from_then_on(mock):
    def reply(body):
        if "reasoning_effort" in body:
            return failure(400, "reasoning_effort: should be low, medium or high")
        return failure(400, "System role not supported") if body["messages"][0]["role"] == "system" else point()

    mock.reply = reply
    writer = ServerWriter(mock.url, None)
    assert writer.write([REQUEST], ignore) == writer.write([REQUEST], ignore) == WRITTEN
    assert [body["logprobs"] for body in mock.posts] == [True] * 4


def test_a_model_that_must_think_is_given_room(mock):
    cut = completion("", message={"content": None, "reasoning": "Let me see"}, finish_reason="length")
    mock.reply = lambda body: cut if "max_tokens" in body else point()
    assert mock.write() == WRITTEN


def test_a_cut_off_answer_has_no_entries(mock):
    mock.reply = lambda _: completion('{"answer": "yes", "items": [{"te', finish_reason="length")
    assert mock.write() == [Answer((), 0.0)]


def test_a_judgement_is_a_probability_where_the_server_gives_one(mock):
    rivals = [{"token": token, "logprob": math.log(p)} for token, p in (("yes", 0.6), ("no", 0.2), ("maybe", 0.1))]
    places = [{"token": '{"', "top_logprobs": []}, {"token": "yes", "top_logprobs": rivals}]
    for logprobs, expected in (({"content": places}, 0.75), (None, 1.0)):
        mock.reply = lambda _, logprobs=logprobs: completion('{"answer": "yes"}', logprobs=logprobs)
        assert ServerWriter(mock.url, None).judge([Question("supports", EXCERPT, "Old.")]) == [pytest.approx(expected)]


def test_the_key_reaches_the_server_but_no_message_log_or_redirect(mock, monkeypatch, caplog):
    monkeypatch.setenv(server.KEY_VARIABLE, "sk-invented")
    caplog.set_level("DEBUG")
    mock.reply = lambda _: failure(404, "nothing for sk-invented")
    with pytest.raises(ModelError, match=r"nothing for \[key\]"):
        mock.write()
    assert set(mock.keys) == {"Bearer sk-invented"}
    with Mock() as other, pytest.raises(ModelError, match="redirects are not followed"):
        mock.reply = lambda _: (307, {}, {"Location": f"{other.url}/v1/chat/completions"})
        mock.write()
    assert other.keys == []
    assert "sk-invented" not in caplog.text


def test_a_proxy_is_not_used_for_this_machine(mock, monkeypatch):
    with Mock() as proxy:
        for name, value in (("http_proxy", proxy.url), ("no_proxy", "")):
            monkeypatch.setenv(name, value)
        assert mock.write() == WRITTEN
    assert proxy.keys == []


@pytest.mark.parametrize("url", ["localhost:80", "http://", "http://x:port", "http://a:secret@x", "http://x?k=secret"])
def test_a_bad_address_is_refused_without_being_repeated(url):
    with pytest.raises(SettingsError, match="--writer-url") as caught:
        ServerWriter(url, "small")
    assert "secret" not in str(caught.value)


INTERRUPTED = """
import _thread, signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
from meetsum.settings import Settings
from meetsum.writing.requests import Question
from meetsum.writing.writers import choose_writer
writer, _ = choose_writer(Settings(writer_url=sys.argv[1]))
threading.Thread(target=lambda: (sys.stdin.readline(), _thread.interrupt_main())).start()
try:
    writer.judge([Question("supports", (), "Old.")] * 9)
except KeyboardInterrupt:
    print("torch" in sys.modules)
"""


def test_ctrl_c_does_not_wait_for_the_server_and_torch_is_never_loaded(mock):
    command = [sys.executable, "-c", INTERRUPTED, mock.url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        mock.reply = lambda body: (child.stdin.close(), mock.hang(body))[1]
        try:
            assert child.wait(60) == 0
        finally:
            child.kill()
        assert child.stdout.read().strip() == b"False"
