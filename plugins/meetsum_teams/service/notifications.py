"""Graph's calls to our webhook. Only ids are taken from them; every address is built here."""

import base64
import hmac
import json
import re
from typing import Any

from meetsum.plugin import RemoteMeeting, SettingsError, Verdict, Webhook, secret
from meetsum_teams.service.directory import GUID
from meetsum_teams.service.meetings import remote_meeting

MAX_STATE_LETTERS = 128  # Graph's limit
MAX_VALIDATION_LETTERS = 2048

_ID = r"[A-Za-z0-9+/=_-]{1,2000}"  # base64, of either alphabet
_RESOURCE = re.compile(
    rf"/?(?:communications|users(?:/|\(')(?P<user>{GUID})(?:'\))?)"
    rf"/onlineMeetings\('(?P<meeting>{_ID})'\)/transcripts\('(?P<transcript>{_ID})'\)"
)


def client_state() -> str:
    state = secret("TEAMS_WEBHOOK_SECRET")
    if len(state) > MAX_STATE_LETTERS:
        raise SettingsError(f"TEAMS_WEBHOOK_SECRET is too long for Graph. Use {MAX_STATE_LETTERS} characters at most.")
    return state


def verify(request: Webhook) -> Verdict:
    state = client_state().encode()
    if (token := request.query.get("validationToken")) is not None:
        return Verdict(200, token) if len(token) <= MAX_VALIDATION_LETTERS else Verdict(400)
    try:
        batch = json.loads(request.body)["value"]
        genuine = [note for note in batch if _is_genuine(note, state)]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Verdict(400)
    if not genuine:
        return Verdict(401)
    meetings = {meeting.id: meeting for meeting in map(_announced, genuine) if meeting}
    return Verdict(202, meetings=tuple(meetings.values()), needs_renewal=any("lifecycleEvent" in n for n in genuine))


def _is_genuine(note: Any, state: bytes) -> bool:
    given = note.get("clientState") if isinstance(note, dict) else None
    return isinstance(given, str) and hmac.compare_digest(given.encode(errors="surrogatepass"), state)


def _announced(note: dict[str, Any]) -> RemoteMeeting | None:
    match = _RESOURCE.fullmatch(str(note.get("resource")))
    if not match or note.get("changeType") != "created":
        return None
    user = match["user"] or _organiser(match["meeting"])
    return remote_meeting(user.lower(), match["meeting"], match["transcript"]) if user else None


def _organiser(meeting_id: str) -> str | None:
    """A meeting's id is the base64 of "1*ORGANISER*0**THREAD"."""
    try:
        opening = base64.urlsafe_b64decode(meeting_id[:52]).decode("ascii")
    except ValueError:
        return None
    return match[1] if (match := re.match(rf"1\*({GUID})\*", opening)) else None
