"""What stand-ins for a vendor's service share: a loopback server in a thread, faults, and ranged downloads."""

import hashlib
import json
import random
import re
import secrets
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str  # as sent, not decoded
    query: dict
    headers: dict  # with names in lower case
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))

    @property
    def bearer(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")


@dataclass
class Reply:
    status: int = 200  # 0 hangs up without a word
    body: bytes | str | dict | list = b""  # the last two are sent as JSON
    headers: dict = field(default_factory=dict)  # a value of None leaves the header out
    cut_at: int | None = None  # hang up after this many bytes of the body


def ranged(request, content, content_type="application/octet-stream", is_cut=False):
    """Answer as a file store does, honouring Range and If-Range."""
    headers = {"Content-Type": content_type, "ETag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}
    span = re.fullmatch(r"bytes=(\d+)-", request.headers.get("range", ""))
    reply = Reply(200, content, headers)
    if span and request.headers.get("if-range", headers["ETag"]) == headers["ETag"]:
        first, size = int(span[1]), len(content)
        if first >= size:
            return Reply(416, headers={"Content-Range": f"bytes */{size}"})
        reply = Reply(206, content[first:], {**headers, "Content-Range": f"bytes {first}-{size - 1}/{size}"})
    reply.cut_at = len(reply.body) // 2 if is_cut else None
    return reply


class Faults:
    """Chance faults at a seeded rate, and those that a test orders with `force`."""

    def __init__(self, rate=0.0, seed=0):
        self.rate, self.struck = rate, Counter()
        self._random, self._forced = random.Random(seed), Counter()

    def force(self, kind, times=1):
        self._forced[kind] += times

    def draw(self, *kinds):
        """Return one of the kinds, or None if this request goes well."""
        kind = next((kind for kind in kinds if self._forced[kind]), None)
        if kind:
            self._forced[kind] -= 1
        elif self._random.random() < self.rate:
            kind = self._random.choice(kinds)
        self.struck.update([kind] if kind else [])
        return kind


class Server:
    """Pass `answer(request) -> Reply`, or override it. `requests` is the log. Answers are made one at a time."""

    def __init__(self, answer=None, tls=None):
        self.requests, self.lock = [], threading.RLock()
        self.answer = answer or self.answer
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner, self._http.handle_error = self, lambda *_: None  # clients are killed on purpose
        self._crashes = []
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"

    def answer(self, request):
        return Reply(404)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        if self._crashes:
            raise self._crashes[0]


class Storage(Server):
    """Signed storage, at an address of its own. Like S3, it refuses a request that also brings a token."""

    def __init__(self, faults):
        super().__init__()
        self._faults, self._signed = faults, {}

    def redirect_to(self, content, content_type="application/octet-stream"):
        signature = secrets.token_hex(16)
        self._signed[signature] = content, content_type
        return Reply(302, headers={"Location": f"{self.url}/file?Signature={signature}"})

    def answer(self, request):
        if "authorization" in request.headers:
            return Reply(400, "Only one auth mechanism allowed")
        if not (signed := self._signed.get(request.query.get("Signature"))):
            return Reply(403, "AccessDenied")
        return ranged(request, *signed, is_cut=bool(self._faults.draw("cut")))


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        owner, address = self.server.owner, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), headers, body)
        with owner.lock:
            owner.requests.append(request)
            try:
                reply = owner.answer(request)
            except Exception as error:
                owner._crashes.append(error)
                reply = Reply(500)
        if reply.status:
            with suppress(OSError):
                self._send(reply)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = handle_any

    def _send(self, reply):
        body, headers = reply.body, {}
        if isinstance(body, dict | list):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        body = body.encode() if isinstance(body, str) else body
        self.send_response(reply.status)
        for name, value in {**headers, "Content-Length": len(body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: reply.cut_at])

    def log_message(self, *_):
        pass
