"""Keep one subscription for each listed user. Graph's own list is the only record, so a restart forgets nothing."""

import datetime
import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence

from meetsum.plugin import InputError, NotNow, ServiceError, SettingsError
from meetsum_teams.service.graph import Graph, Record, segment
from meetsum_teams.service.notifications import client_state
from meetsum_teams.service.refusals import TRANSCRIPTS, Need

LIFETIME = datetime.timedelta(days=2)  # Graph allows three

_RESOURCE = re.compile(r"/?users/([^/]+)/onlineMeetings/getAllTranscripts", re.IGNORECASE)


class Subscription(Record):
    id: str
    resource: str
    notification_url: str | None = None


def renew(graph: Graph, public_url: str, users: Sequence[str]) -> None:
    if not public_url.startswith("https://"):
        raise SettingsError("Teams sends notifications only to an https:// address. Change the public address.")
    # Graph neither shows nor changes a subscription's secret, so its address tells whether it has today's.
    url = f"{public_url}?v={hashlib.sha256(client_state().encode()).hexdigest()[:4]}"
    held = defaultdict(list)
    for subscription in graph.every("subscriptions", Subscription, Need("list subscriptions", TRANSCRIPTS)):
        if match := _RESOURCE.fullmatch(subscription.resource):
            held[match[1].lower()].append(subscription)
    failures = []
    for user in users:
        try:
            _keep_one(graph, user, url, held.pop(user, []))
        except NotNow:
            raise
        except (InputError, ServiceError) as error:  # one user, gone or without a policy, must not cost the others
            failures.append(error)
    for unlisted in held.values():
        for subscription in unlisted:
            if (subscription.notification_url or "").partition("?")[0] == public_url:
                _delete(graph, subscription)
    if failures:
        raise ServiceError(f"{failures[0]} This affects {len(failures)} of {len(users)} users.")


def _keep_one(graph: Graph, user: str, url: str, held: list[Subscription]) -> None:
    need = Need(f"subscribe to the transcripts of {user}", TRANSCRIPTS, "Teams knows no such user.")
    expiry = {"expirationDateTime": f"{datetime.datetime.now(datetime.UTC) + LIFETIME:%Y-%m-%dT%H:%M:%SZ}"}
    kept = next((subscription for subscription in held if subscription.notification_url == url), None)
    for subscription in held:
        if subscription is not kept:
            _delete(graph, subscription)
    if kept and graph.ask("PATCH", f"subscriptions/{segment(kept.id)}", need, allow=(404,), json=expiry).is_success:
        return
    wanted = {
        "changeType": "created",
        "resource": f"users/{user}/onlineMeetings/getAllTranscripts",
        "notificationUrl": url,
        "lifecycleNotificationUrl": url,
        "clientState": client_state(),
    }
    graph.ask("POST", "subscriptions", need, allow=(409,), json=wanted | expiry)  # 409: a repeated request made it


def _delete(graph: Graph, subscription: Subscription) -> None:
    graph.ask("DELETE", f"subscriptions/{segment(subscription.id)}", Need("end a subscription", TRANSCRIPTS), (404,))
