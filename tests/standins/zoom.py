"""A stand-in for Zoom's API, its OAuth server and its storage, written from the documentation.

with ZoomServer(fault_rate=0.1, seed=1) as zoom:
    host = zoom.add_user("ana@example.com")
    meeting = zoom.add_meeting(host, "Budget", files={"TRANSCRIPT": vtt, "M4A": sound})
    os.environ.update(zoom.environment)
    headers, body = zoom.webhook(meeting)

Faults, by chance or by `zoom.faults.force(kind, times)`: throttle, expiry, 5xx, hangup, stale_page, empty_page,
processing, and for downloads unready (401), missing (404), page (HTML with status 200), refusal (JSON with it), cut.
"""

import base64
import hashlib
import hmac
import json
import re
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from urllib.parse import unquote

from tests.standins.server import Faults, Reply, Server, Storage

ACCOUNT_ID, CLIENT_ID, CLIENT_SECRET, WEBHOOK_SECRET = "acct-1", "client-1", "client-secret-1", "webhook-secret-1"
TRANSCRIPT = (
    "WEBVTT\r\n\r\n1\r\n00:00:01.000 --> 00:00:05.000\r\nAna Ruiz: We have decided to ship on Friday.\r\n\r\n"
    "2\r\n00:00:06.000 --> 00:00:09.000\r\nBen Okoro: I will send the release notes tomorrow.\r\n"
)
_VIEWS = {
    "MP4": "shared_screen_with_speaker_view",
    "M4A": "audio_only",
    "TRANSCRIPT": "audio_transcript",
    "CHAT": "chat_file",
}
_ROUTES = {
    r"/v2/users/([^/]+)": ("_user", "user:read:user:admin"),
    r"/v2/users/([^/]+)/recordings": ("_listing", "cloud_recording:read:list_user_recordings:admin"),
    r"/v2/meetings/([^/]+)/recordings": ("_recordings", "cloud_recording:read:list_recording_files:admin"),
    r"/v2/groups": ("_group_list", "group:read:list_groups:admin"),
    r"/v2/groups/([^/]+)/members": ("_members", "group:read:list_members:admin"),
    r"/rec/download/([^/]+)": ("_download", None),
}


@dataclass
class Meeting:
    uuid: str
    number: int
    host: str
    topic: str
    start: datetime
    minutes: int
    files: list  # as the API shows them; a test may change them


class ZoomServer(Server):
    def __init__(self, fault_rate=0.0, seed=0, page_size=300):
        super().__init__()
        self.faults, self.page_size = Faults(fault_rate, seed), page_size
        self.storage = Storage(self.faults)
        self.scopes = {scope for _, scope in _ROUTES.values() if scope}
        self.retry_after, self.token_life_s = "0", 3599
        self.users, self.groups, self.meetings = {}, {}, {}
        self.downloads = []  # (the meeting's UUID, file type), for each request that was sent on to storage
        self._tokens, self._pages, self._contents = {}, {}, {}
        self.environment = {
            "ZOOM_ACCOUNT_ID": ACCOUNT_ID,
            "ZOOM_CLIENT_ID": CLIENT_ID,
            "ZOOM_CLIENT_SECRET": CLIENT_SECRET,
            "ZOOM_WEBHOOK_SECRET": WEBHOOK_SECRET,
            "MEETSUM_ZOOM_API_URL": f"{self.url}/v2",
            "MEETSUM_ZOOM_TOKEN_URL": f"{self.url}/oauth/token",
        }

    def __enter__(self):
        self.storage.__enter__()
        return super().__enter__()

    def __exit__(self, *_):
        self.storage.__exit__()
        super().__exit__()

    def add_user(self, email):
        """Return the user's id."""
        user = base64.urlsafe_b64encode(_digest(email)).decode().rstrip("=")
        self.users[user] = {"id": user, "email": email}
        return user

    def add_group(self, name, members):
        """Take users' ids, and return the group's."""
        group = _digest(name).hex()
        self.groups[group] = {"id": group, "name": name, "members": [self.users[user] for user in members]}
        return group

    def add_meeting(self, host, topic="Weekly", start=None, files=None, minutes=30, uuid=None, number=None):
        """`files` maps a type (MP4, M4A, TRANSCRIPT, CC, CHAT, TIMELINE) to content. By default it was a day ago."""
        with self.lock:
            count = len(self.meetings)
            plain = base64.b64encode(_digest(str(count))).decode()
            uuid = uuid or (plain, f"/{plain[1:]}", f"{plain[:5]}//{plain[7:]}")[count % 3]
            start = (start or datetime.now(UTC) - timedelta(days=1)).replace(microsecond=0)
            meeting = Meeting(uuid, number or 81_000_000_000 + count, host, topic, start, minutes, [])
            for kind, content in ({"TRANSCRIPT": TRANSCRIPT} if files is None else files).items():
                self.add_file(meeting, kind, content)
            self.meetings[uuid] = meeting
        return meeting

    def add_file(self, meeting, kind, content, **fields):
        content, key = content.encode() if isinstance(content, str) else content, secrets.token_hex(8)
        self._contents[key] = meeting.uuid, kind, content
        file = {
            "meeting_id": meeting.uuid,
            "recording_start": _stamp(meeting.start),
            "recording_end": _stamp(meeting.start + timedelta(minutes=meeting.minutes)),
            "file_type": kind,
            "download_url": f"{self.url}/rec/download/{key}",
        }
        if kind in _VIEWS:  # captions and timelines may come without these
            file |= {"id": key, "status": "completed", "file_size": len(content), "recording_type": _VIEWS[kind]}
        meeting.files.append(file | fields)
        return meeting.files[-1]

    def webhook(self, meeting, event="recording.completed", age_s=0):
        """Return the headers and body of a genuine webhook."""
        shown = self._shown(meeting) | {"host_email": self.users[meeting.host]["email"]}
        body = {"event": event, "payload": {"account_id": ACCOUNT_ID, "object": shown}, "download_token": "dl-secret"}
        return self.signed(json.dumps(body | {"event_ts": int(time.time() * 1000)}).encode(), age_s)

    def signed(self, body, age_s=0, secret=WEBHOOK_SECRET):
        stamp = str(int(time.time() - age_s))
        signature = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, "sha256").hexdigest()
        headers = {"x-zm-request-timestamp": stamp, "x-zm-signature": f"v0={signature}"}
        return headers | {"content-type": "application/json"}, body

    def answer(self, request):
        match self.faults.draw("throttle", "expiry", "5xx", "hangup"):
            case "throttle":
                return Reply(429, {"code": 429, "message": "Rate limit reached."}, {"Retry-After": self.retry_after})
            case "expiry":
                self._tokens.clear()
            case "5xx":
                return Reply(502, "<html>Bad Gateway</html>")
            case "hangup":
                return Reply(0)
        if (request.method, request.path) == ("POST", "/oauth/token"):
            return self._token(request)
        if request.bearer not in self._tokens:
            return _error(401, 124, "Invalid access token.")
        for route, (name, scope) in _ROUTES.items():
            if found := re.fullmatch(route, request.path):
                if scope and scope not in self._tokens[request.bearer]:
                    return _error(400, 4711, f"Invalid access token, does not contain scopes:[{scope}].")
                return getattr(self, name)(request, *map(unquote, found.groups()))
        return _error(404, 2300, "This API endpoint is not recognized.")

    def _token(self, request):
        given = request.query | request.form
        basic = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if request.headers.get("authorization") != f"Basic {basic}":
            return Reply(400, {"reason": "Invalid client_id or client_secret", "error": "invalid_client"})
        if (given.get("grant_type"), given.get("account_id")) != ("account_credentials", ACCOUNT_ID):
            return Reply(400, {"reason": "Bad Request", "error": "invalid_request"})
        token = f"zoom-token-{secrets.token_hex(8)}"
        self._tokens[token] = set(self.scopes)
        return Reply(200, {"access_token": token, "expires_in": self.token_life_s, "scope": " ".join(self.scopes)})

    def _user(self, _, name):
        found = [user for user in self.users.values() if name == user["id"] or name.lower() == user["email"].lower()]
        return Reply(200, found[0]) if found else _error(404, 1001, f"User does not exist: {name}.")

    def _group_list(self, _):
        return Reply(200, {"groups": [{"id": key, "name": group["name"]} for key, group in self.groups.items()]})

    def _members(self, request, group):
        if group not in self.groups:
            return _error(404, 4130, f"A group with this {group} does not exist.")
        return self._page(request, "members", self.groups[group]["members"])

    def _listing(self, request, name):
        if (user := self._user(request, name)).status != 200:
            return user
        last = date.fromisoformat(request.query.get("to", str(datetime.now(UTC).date())))
        first = date.fromisoformat(request.query.get("from", str(last - timedelta(days=1))))
        first = max(first, last - timedelta(days=30))  # a wider range is cut short without a word
        own = [each for each in self.meetings.values() if each.host == user.body["id"]]
        newest_first = sorted(own, key=lambda each: each.start, reverse=True)
        return self._page(
            request, "meetings", [self._shown(m) for m in newest_first if first <= m.start.date() <= last]
        )

    def _page(self, request, key, rows):
        token, first = request.query.get("next_page_token"), 0
        if token:
            if token not in self._pages or self.faults.draw("stale_page"):
                return _error(400, 300, "The next page token is invalid or expired.")
            first = self._pages[token]
        size = min(int(request.query.get("page_size", 30)), self.page_size)
        end = first if self.faults.draw("empty_page") else first + size
        following = secrets.token_hex(8) if end < len(rows) else ""
        self._pages[following] = end
        return Reply(200, {"next_page_token": following, "total_records": len(rows), key: rows[first:end]})

    def _recordings(self, _, key):
        # The gateway decodes once and tidies slashes; the application decodes again.
        meeting = self.meetings.get(unquote(re.sub("/+", "/", key).lstrip("/")))
        occurrences = [each for each in self.meetings.values() if str(each.number) == key]
        if not (meeting := meeting or max(occurrences, key=lambda each: each.start, default=None)):
            return _error(404, 3301, "This recording does not exist.")
        if self.faults.draw("processing"):
            return _error(404, 3301, "This recording is still being processed. Please check back later.")
        return Reply(200, self._shown(meeting))

    def _download(self, _, key):
        match self.faults.draw("unready", "missing", "page", "refusal"):
            case "unready":
                return _error(401, 124, "Forbidden")
            case "missing":
                return Reply(404)
            case "page":
                return Reply(200, "<!DOCTYPE html><title>Passcode Required</title>", {"Content-Type": "text/html"})
            case "refusal":
                return Reply(200, {"status": False, "errorCode": 124, "errorMessage": "Forbidden"})
        uuid, kind, content = self._contents[key]
        self.downloads.append((uuid, kind))
        return self.storage.redirect_to(content)

    def _shown(self, meeting):
        return {
            "uuid": meeting.uuid,
            "id": meeting.number,
            "account_id": ACCOUNT_ID,
            "host_id": meeting.host,
            "topic": meeting.topic,
            "start_time": _stamp(meeting.start),
            "duration": meeting.minutes,
            "recording_play_passcode": "passcode-secret",
            "recording_files": meeting.files,
        }


def _digest(text):
    return hashlib.sha256(text.encode()).digest()[:16]


def _stamp(moment):
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _error(status, code, message):
    return Reply(status, {"code": code, "message": message})
