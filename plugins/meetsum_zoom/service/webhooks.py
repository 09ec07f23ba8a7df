"""Answer Zoom's webhooks. Nothing in a body is looked at before its signature is found good."""

import hmac
import json
import re
import time

from pydantic import ValidationError

from meetsum.plugin import SettingsError, Verdict, Webhook, secret
from meetsum_zoom.service.records import Record, Recording

SECRET = "ZOOM_WEBHOOK_SECRET"
MAX_AGE_S = 300
EVENTS = ("recording.completed", "recording.transcript_completed")


class _Event(Record):
    event: str
    payload: dict[str, object] = {}  # noqa: RUF012 (pydantic copies it)


class _Challenge(Record):
    plainToken: str


def verify(request: Webhook) -> Verdict:
    try:
        key = secret(SECRET).encode()
    except SettingsError as error:
        return Verdict(503, str(error))
    stamp = request.headers.get("x-zm-request-timestamp", "")
    given = request.headers.get("x-zm-signature", "").encode(errors="replace")
    expected = _sign(key, f"v0:{stamp}:".encode(errors="replace") + request.body)
    if not hmac.compare_digest(given, f"v0={expected}".encode()):
        return Verdict(401, "The signature is wrong.")
    if not re.fullmatch(r"[0-9]{1,12}", stamp) or abs(time.time() - int(stamp)) > MAX_AGE_S:
        return Verdict(401, "The timestamp is stale.")
    try:
        return _answer(_Event.model_validate_json(request.body), key)
    except ValidationError:
        return Verdict(400, "The body is not an event of Zoom's.")


def _answer(event: _Event, key: bytes) -> Verdict:
    if event.event == "endpoint.url_validation":
        plain = _Challenge.model_validate(event.payload).plainToken
        proof = {"plainToken": plain, "encryptedToken": _sign(key, plain.encode())}
        return Verdict(200, json.dumps(proof), "application/json")
    if event.event in EVENTS:
        return Verdict(200, meetings=(Recording.model_validate(event.payload.get("object")).as_meeting(),))
    return Verdict(200)  # after any other answer, Zoom would send it again or complain


def _sign(key: bytes, message: bytes) -> str:
    return hmac.new(key, message, "sha256").hexdigest()
