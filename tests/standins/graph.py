"""A stand-in for Microsoft Graph and its sign-in service, after Microsoft's documentation.

    with Graph(fault_rate=0.1) as graph:        # then set each variable of graph.environment
        user = graph.add_user("ana@example.org")
        meeting = graph.add_meeting(user, "Planning", start, vtt)
        graph.webhook(meeting)                  # a genuine Webhook, to post to /webhooks/teams

Faults: "throttle", "outage", "hang_up", "expiry", "not_ready" and "cut". Only if forced: "lost_answer" (to mail).
"""

import base64
import datetime
import email
import email.policy
import json
import re
import secrets
import ssl
import tempfile
import uuid
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlencode

import trustme

from meetsum.remote import Webhook
from tests.standins.server import Faults, Reply, Server, Storage

TENANT, APP = "a1d286db-0000-4000-8000-000000000001", "ddb80e06-0000-4000-8000-000000000002"
CLIENT_SECRET, WEBHOOK_SECRET, MAILBOX = "graph-client-secret", "graph-webhook-secret", "minutes@example.org"
TRANSCRIPTS, RECORDINGS = "OnlineMeetingTranscript.Read.All", "OnlineMeetingRecording.Read.All"
MEETINGS, USERS, GROUPS, MAIL = "OnlineMeetings.Read.All", "User.Read.All", "GroupMember.Read.All", "Mail.Send"
NAMELESS = "application/vnd.microsoft.graph.transcript+text"
VTT = "WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n<v Ana Ruiz>I will send the budget by Friday.</v>\n"
SLICE, SLICES = datetime.timedelta(days=35), 13  # a listing walks back in time, and ends in a 404


@dataclass
class Piece:
    id: str
    start: datetime.datetime
    text: str


@dataclass
class Meeting:
    """One occurrence."""

    user: str
    subject: str
    invitees: tuple
    series: str  # Graph's meeting id
    call: str
    recording: bytes | None
    pieces: list = field(default_factory=list)

    @property
    def id(self):
        return self.pieces[-1].id


class Refused(Exception):
    def __init__(self, status, code, message="", inner=None):
        self.reply = Reply(status, {"error": {"code": code, "message": message, "innerError": {"code": inner}}})


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def stamp(time):
    return f"{time.astimezone(datetime.UTC):%Y-%m-%dT%H:%M:%S.%f}0Z"


class Graph(Server):
    def __init__(self, fault_rate=0.0, seed=0, page_size=10):
        self._authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._authority.issue_cert("127.0.0.1").configure_cert(tls)
        super().__init__(tls=tls)
        self.faults, self.page_size = Faults(fault_rate, seed), page_size
        self.login, self.storage = Server(self._sign_in, tls), Storage(self.faults)
        self.users, self.groups, self.meetings, self.subscriptions, self.mail = {}, {}, [], {}, []
        self.permissions = {TRANSCRIPTS, RECORDINGS, MEETINGS, USERS, GROUPS, MAIL}
        self.without_policy, self.tokens = set(), set()
        self.allows_transcripts = self.allows_names = True
        self.next_link_root = self.url
        self.validate = None  # if set, it is given a new subscription's address and token, and returns the echo

    def __enter__(self):
        self._stack = ExitStack()
        certificate = str(Path(self._stack.enter_context(tempfile.TemporaryDirectory())) / "ca.pem")
        self._authority.cert_pem.write_to_path(certificate)
        self._stack.enter_context(self.login)
        self._stack.enter_context(self.storage)
        self._stack.callback(super().__exit__)
        self.environment = {
            "TEAMS_TENANT_ID": TENANT,
            "TEAMS_CLIENT_ID": APP,
            "TEAMS_CLIENT_SECRET": CLIENT_SECRET,
            "TEAMS_WEBHOOK_SECRET": WEBHOOK_SECRET,
            "TEAMS_MAIL_FROM": MAILBOX,
            "MEETSUM_GRAPH_URL": self.url,
            "MEETSUM_TEAMS_LOGIN_URL": self.login.url,
            "SSL_CERT_FILE": certificate,
        }
        return super().__enter__()

    def __exit__(self, *_):
        self._stack.close()

    def add_user(self, address):
        user = str(uuid.uuid5(uuid.NAMESPACE_URL, address))
        self.users[user] = address
        return user

    def add_group(self, name, members):
        """Members are ids, of users or of other groups."""
        group = str(uuid.uuid4())
        self.groups[group] = name, list(members)
        return group

    def add_meeting(self, user, subject, start, transcript=VTT, invitees=(), recording=None, series=None):
        """`series` is an earlier meeting, of which this is another occurrence."""
        call = str(uuid.uuid5(uuid.NAMESPACE_URL, f"call {len(self.meetings)}"))
        shared_id = series.series if series else encoded(f"1*{user}*0**19:meeting_{encoded(call)}@thread.v2")
        meeting = Meeting(user, subject, tuple(invitees), shared_id, call, recording)
        self.add_transcript(meeting, start, transcript)
        self.meetings.append(meeting)
        return meeting

    def add_transcript(self, meeting, start, transcript):
        """As when transcription is stopped and started again."""
        text = transcript.decode() if isinstance(transcript, bytes) else transcript
        meeting.pieces.append(Piece(encoded(f"V2##1{meeting.call}##???{len(meeting.pieces)}"), start, text))

    def notification(self, meeting, piece=-1):
        path = f"users/{meeting.user}/onlineMeetings('{meeting.series}')/transcripts('{meeting.pieces[piece].id}')"
        data = {"id": meeting.pieces[piece].id, "@odata.type": "#Microsoft.Graph.callTranscript", "@odata.id": path}
        return self.lifecycle(None) | {"changeType": "created", "resource": path, "resourceData": data}

    def lifecycle(self, event):
        note = {"subscriptionId": str(uuid.uuid4()), "tenantId": TENANT, "clientState": WEBHOOK_SECRET}
        return note | ({"lifecycleEvent": event} if event else {})

    def webhook(self, *items):
        """One batch, of meetings or of notifications."""
        notes = [self.notification(item) if isinstance(item, Meeting) else item for item in items]
        return Webhook({"content-type": "application/json"}, {}, json.dumps({"value": notes}).encode())

    def _sign_in(self, request):
        root = f"{self.login.url}/{TENANT}/oauth2/v2.0"
        if fault := self._line_fault():
            return fault
        if request.path == f"/{TENANT}/v2.0/.well-known/openid-configuration":
            return Reply(200, {"authorization_endpoint": f"{root}/authorize", "token_endpoint": f"{root}/token"})
        rules = {
            90002: request.path == f"/{TENANT}/oauth2/v2.0/token",
            70003: request.form.get("grant_type") == "client_credentials",
            700016: request.form.get("client_id") == APP,
            7000215: request.form.get("client_secret") == CLIENT_SECRET,
            70011: request.form.get("scope") == f"{self.url}/.default",
        }
        if code := next((code for code, holds in rules.items() if not holds), None):
            error = {"error": "invalid_client", "error_description": f"AADSTS{code}", "error_codes": [code]}
            return Reply(401 if code == 7000215 else 400, error)
        self.tokens.add(token := f"graph-token-{secrets.token_hex(8)}")
        return Reply(200, {"token_type": "Bearer", "expires_in": 3599, "access_token": token})

    def _line_fault(self, *more):
        fault = self.faults.draw("throttle", "outage", *more)
        if fault == "expiry":
            self.tokens.clear()
        replies = {"throttle": Reply(429, headers={"Retry-After": 0}), "outage": Reply(503), "hang_up": Reply(0)}
        return replies.get(fault)

    def answer(self, request):
        is_mail = request.path.endswith("/sendMail")
        if fault := self._line_fault("expiry", *([] if is_mail else ["hang_up"])):
            return fault
        meeting = "users/([^/]+)/onlineMeetings/([^/(]+)"
        routes = {
            "GET (users|groups)": self._search,
            "GET groups/([^/]+)/transitiveMembers": self._members,
            r"GET users/([^/]+)/onlineMeetings/getAll(Transcripts|Recordings)\((.*)\)": self._all,
            "GET users/([^/]+)/onlineMeetings": self._find_meeting,
            f"GET {meeting}": self._meeting,
            f"GET {meeting}/(transcripts|recordings)": self._artifacts,
            f"GET {meeting}/(transcripts|recordings)/([^/]+)(/content)?": self._artifact,
            "GET subscriptions": self._subscriptions,
            "POST subscriptions": self._subscribe,
            "(?:PATCH|DELETE) subscriptions/([^/]+)": self._change_subscription,
            "POST users/([^/]+)/sendMail": self._send_mail,
        }
        try:
            if request.bearer not in self.tokens:
                raise Refused(401, "InvalidAuthenticationToken", "The token is expired.")
            for pattern, route in routes.items():
                if match := re.fullmatch(pattern, f"{request.method} {request.path.removeprefix('/v1.0/')}"):
                    return route(request, *(part and unquote(part) for part in match.groups()))
            raise Refused(400, "BadRequest", "Resource not found for the segment.")
        except Refused as refused:
            return refused.reply

    def _require(self, permission, user=None):
        if permission not in self.permissions:
            raise Refused(403, "Forbidden", "Insufficient privileges to complete the operation.")
        if user and user not in self.users:
            raise Refused(404, "NotFound")
        if user in self.without_policy:
            raise Refused(403, "Forbidden", "No application access policy found for this app.")
        if user and permission == TRANSCRIPTS and not self.allows_transcripts:
            raise Refused(403, "Forbidden", "Access denied.", "GraphAccessToTranscriptsDisabled")

    def _page(self, request, rows, goes_on=False, **place):
        skip = int(request.query.get("skipToken", 0))
        page = {"value": rows[skip : skip + self.page_size]}
        more = skip + self.page_size < len(rows)
        if more or goes_on:
            query = request.query | ({"skipToken": skip + self.page_size} if more else {"skipToken": 0, **place})
            page["@odata.nextLink"] = f"{self.next_link_root}{request.path}?{urlencode(query)}"
        return Reply(200, page)

    def _search(self, request, kind):
        self._require(USERS if kind == "users" else GROUPS)
        if not (match := re.fullmatch(r"\w+ eq '((?:[^']|'')*)' or mail eq '\1'", request.query["$filter"])):
            raise Refused(400, "BadRequest", "Invalid filter clause.")
        names = self.users if kind == "users" else {group: name for group, (name, _) in self.groups.items()}
        wanted = match[1].replace("''", "'").lower()
        return self._page(request, [{"id": key} for key, name in names.items() if name.lower() == wanted])

    def _members(self, request, group):
        self._require(GROUPS)
        if group not in self.groups:
            raise Refused(404, "Request_ResourceNotFound")
        members = list(self.groups[group][1])
        for member in members:
            members += [inner for inner in self.groups.get(member, ("", []))[1] if inner not in members]
        kinds = {member: "user" if member in self.users else "group" for member in members}
        return self._page(request, [{"@odata.type": f"#microsoft.graph.{k}", "id": m} for m, k in kinds.items()])

    def _rows(self, user, kind, series=None):
        """Yield each transcript or recording with its meeting and its piece."""
        is_recording = kind.lower() == "recordings"
        self._require(RECORDINGS if is_recording else TRANSCRIPTS, user)
        for meeting in self.meetings:
            if meeting.user == user and series in (None, meeting.series) and (meeting.recording or not is_recording):
                for number, piece in enumerate(meeting.pieces):
                    row = {"id": f"UkVD{piece.id}" if is_recording else piece.id, "meetingId": meeting.series}
                    row |= {"callId": meeting.call, "contentCorrelationId": f"{meeting.call}-{number}"}
                    yield row | {"createdDateTime": stamp(piece.start)}, meeting, piece

    def _all(self, request, user, kind, arguments):
        given = dict(argument.strip().split("=") for argument in arguments.split(","))
        if given.get("meetingOrganizerUserId") != f"'{user}'":
            raise Refused(400, "BadRequest", "meetingOrganizerUserId is required.")
        first, last = (datetime.datetime.fromisoformat(given[name]) for name in ("startDateTime", "endDateTime"))
        if (back := int(request.query.get("slice", 0))) == SLICES:
            raise Refused(404, "NotFound")
        until = last - back * SLICE
        since = max(first, until - SLICE)
        rows = [row for row, _, piece in self._rows(user, kind) if since <= piece.start < until]
        return self._page(request, rows[::-1], goes_on=since > first, slice=back + 1)

    def _find_meeting(self, request, user):
        self._require(MEETINGS, user)
        raise Refused(404, "NotFound", "3004: Specified meeting is not found")

    def _meeting(self, request, user, series):
        self._require(MEETINGS, user)
        if not (meeting := next((m for m in self.meetings if (m.user, m.series) == (user, series)), None)):
            raise Refused(404, "NotFound")
        people = {"organizer": {"upn": self.users[user]}, "attendees": [{"upn": upn} for upn in meeting.invitees]}
        start = stamp(meeting.pieces[0].start)
        return Reply(200, {"id": series, "subject": meeting.subject, "startDateTime": start, "participants": people})

    def _artifacts(self, request, user, series, kind):
        return self._page(request, [row for row, _, _ in self._rows(user, kind, series)])

    def _artifact(self, request, user, series, kind, key, content):
        found = next((found for found in self._rows(user, kind, series) if found[0]["id"] == key), None)
        if not found or (content and self.faults.draw("not_ready")):
            raise Refused(404, "NotFound")
        row, meeting, piece = found
        if not content:
            return Reply(200, row)
        if kind == "recordings":
            return self.storage.redirect_to(meeting.recording, "video/mp4")
        if request.headers.get("accept") == NAMELESS and "$format" not in request.query:
            text = re.sub(r"</?v[^>]*>|^WEBVTT\s*", "", piece.text)
            return Reply(200, re.sub(r"(-->.*\n)", r"\1\n", text), {"Content-Type": NAMELESS})
        if not self.allows_names:
            raise Refused(403, "Forbidden", "Access denied.", "SpeakerAttributionNotAllowed")
        return Reply(200, piece.text, {"Content-Type": "text/vtt"}, cut_at=5 if self.faults.draw("cut") else None)

    def _subscriptions(self, request):
        return self._page(request, [held | {"clientState": None} for held in self.subscriptions.values()])

    def _subscribe(self, request):
        wanted = json.loads(request.body)
        self._require(TRANSCRIPTS, re.fullmatch("users/(.+)/onlineMeetings/getAllTranscripts", wanted["resource"])[1])
        self._check_lifetime(wanted)
        token = f"Validation: Testing client application reachability {uuid.uuid4()}"
        is_echoed = not self.validate or self.validate(wanted["notificationUrl"], token) == token
        if not (wanted["notificationUrl"].startswith("https://") and is_echoed):
            raise Refused(400, "ValidationError", "Subscription validation request failed.")
        key = str(uuid.uuid4())
        self.subscriptions[key] = wanted | {"id": key}
        return Reply(201, self.subscriptions[key])

    def _change_subscription(self, request, key):
        if key not in self.subscriptions:
            raise Refused(404, "ResourceNotFound")
        if request.method == "DELETE":
            del self.subscriptions[key]
            return Reply(204)
        changed = self.subscriptions[key] | {"expirationDateTime": json.loads(request.body)["expirationDateTime"]}
        self._check_lifetime(changed)
        self.subscriptions[key] = changed
        return Reply(200, changed)

    def _check_lifetime(self, subscription):
        left = datetime.datetime.fromisoformat(subscription["expirationDateTime"]) - datetime.datetime.now(datetime.UTC)
        if not 0 < left.total_seconds() / 60 <= (4320 if subscription.get("lifecycleNotificationUrl") else 60):
            raise Refused(400, "ExtensionError", "The subscription's lifetime is not allowed.")

    def _send_mail(self, request, mailbox):
        self._require(MAIL)
        if mailbox != MAILBOX:
            raise Refused(404, "ErrorInvalidUser")
        if len(request.body) > 4 * 2**20:
            raise Refused(413, "RequestEntityTooLarge")
        if request.headers.get("content-type") != "text/plain":
            raise Refused(400, "ErrorMimeContentInvalidBase64String")
        mime = base64.b64decode(request.body, validate=True)
        self.mail.append(email.message_from_bytes(mime, policy=email.policy.default))
        rate, self.faults.rate = self.faults.rate, 0
        is_lost, self.faults.rate = self.faults.draw("lost_answer"), rate
        return Reply(0 if is_lost else 202)
