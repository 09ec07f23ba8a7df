"""Try what syncing needs, without fetching anything that was said."""

import datetime
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from meetsum.plugin import Finding, InputError, ServiceError, SettingsError
from meetsum_teams.service.directory import user_ids
from meetsum_teams.service.downloads import wants_recordings
from meetsum_teams.service.graph import Graph, segment
from meetsum_teams.service.meetings import listing_path
from meetsum_teams.service.notifications import client_state
from meetsum_teams.service.refusals import MEETINGS, RECORDINGS, TRANSCRIPTS, Need


def check(graph: Graph, users: Sequence[str], groups: Sequence[str]) -> Iterator[Finding]:
    yield (signed_in := _tried("sign in", lambda: graph.token(False)))
    if os.environ.get("TEAMS_WEBHOOK_SECRET"):
        yield _tried("use TEAMS_WEBHOOK_SECRET", client_state)
    if not signed_in.is_fine:
        return
    if not users and not groups:
        yield Finding(False, "Teams: permissions are tried on users. List a user or a group.")
    ids: list[str] = []

    def find(users: list[str], groups: list[str]) -> None:
        ids.extend(user_ids(graph, users, groups))

    for user in users:
        yield _tried(f"find the user {user}", partial(find, [user], []))
    for group in groups:
        yield _tried(f"list the members of {group}", partial(find, [], [group]))
    for user in dict.fromkeys(ids):
        yield from _check_user(graph, user)


def _check_user(graph: Graph, user: str) -> Iterator[Finding]:
    today = datetime.datetime.now(datetime.UTC).date()
    listings = {"Transcripts": TRANSCRIPTS} | ({"Recordings": RECORDINGS} if wants_recordings() else {})
    for kind, permission in listings.items():
        need = Need(f"list the {kind.lower()} of {user}", permission, "Teams knows no such user.")
        yield _tried(need.aim, partial(graph.ask, "GET", listing_path(user, f"getAll{kind}", today, today), need))
    # Asking for a meeting that does not exist tries the permission and the policy, even for a user who has had none.
    need = Need(f"read the meetings of {user}", MEETINGS)
    path = f"users/{segment(user)}/onlineMeetings?$filter=joinMeetingIdSettings/joinMeetingId eq '1000000000'"
    yield _tried(need.aim, partial(graph.ask, "GET", path, need, (400, 404)))


def _tried(aim: str, attempt: Callable[[], object]) -> Finding:
    try:
        attempt()
    except (InputError, ServiceError, SettingsError) as error:
        return Finding(False, str(error))
    return Finding(True, f"Teams: can {aim}.")
