"""Why Graph refused, in words that say what to change."""

from dataclasses import dataclass
from typing import Any

import httpx

from meetsum.plugin import InputError, NotNow, ServiceError

TRANSCRIPTS = "OnlineMeetingTranscript.Read.All"
MEETINGS = "OnlineMeetings.Read.All"
RECORDINGS = "OnlineMeetingRecording.Read.All"
USERS = "User.Read.All"
GROUPS = "GroupMember.Read.All"
MAIL = "Mail.Send"


@dataclass(frozen=True)
class Need:
    aim: str  # completes "cannot ..."
    permission: str
    if_absent: str | None = None  # what a 404 means, where waiting will not help


def error_of(response: httpx.Response) -> tuple[list[str], str]:
    """Return the codes, outermost first, and the message."""
    try:
        error: Any = response.json()["error"]
        inner = error.get("innerError") or error.get("innererror") or {}
        return [str(part["code"]) for part in (error, inner) if part.get("code")], str(error.get("message") or "")
    except (ValueError, KeyError, TypeError, AttributeError):
        return [], ""


def refusal(response: httpx.Response, need: Need) -> ServiceError | InputError:
    codes, message = error_of(response)
    status = response.status_code
    if "GraphAccessToTranscriptsDisabled" in codes:
        cause = (
            "The tenant has switched Graph's access to transcripts off. Turn it on in the Teams admin centre, "
            "under Meetings > Meeting settings > Transcript API access."
        )
    elif status == 403 and "application access policy" in message.lower():  # no code tells this one apart
        cause = (
            "No application access policy covers the organiser. "
            "Grant one with Grant-CsApplicationAccessPolicy, and allow 30 minutes."
        )
    elif status == 403 and need.permission == MAIL:
        cause = f"Give the app the role Application {MAIL} for the mailbox in TEAMS_MAIL_FROM."
    elif status == 401 and "InvalidAuthenticationToken" in codes:  # the token is at fault, and the next may not be
        return NotNow(f"Teams: cannot {need.aim}, as it refuses a new token. If this lasts, check MEETSUM_GRAPH_URL.")
    elif status in (401, 403):
        cause = f"Give the app the application permission {need.permission}, with admin consent."
    elif status == 404 and not need.if_absent:
        return NotNow(f"Teams: cannot {need.aim}. It is not ready yet, or the meeting has expired.")
    elif status == 404:
        cause = str(need.if_absent)
    else:
        cause = "Graph says: " + (" ".join(message.split())[:200] or "nothing more.")
    kind = InputError if status == 404 else ServiceError
    return kind(f"Teams: cannot {need.aim} ({' '.join([str(status), *codes[-1:]])}). {cause}")
