"""Try, in order, everything that syncing needs. Nothing is saved."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

from meetsum.plugin import Finding, InputError, ServiceError, SettingsError, secret
from meetsum_zoom.service import api, webhooks
from meetsum_zoom.service.access import SECRETS
from meetsum_zoom.service.choice import transcript_wait
from meetsum_zoom.service.records import Recording

LOOK_BACK_DAYS = 30
Result = TypeVar("Result")


def check(users: Sequence[str], groups: Sequence[str]) -> Iterator[Finding]:
    found = []
    for name in SECRETS:
        found.append((yield from _try(f"{name} is set.", partial(secret, name))))
    is_set = os.environ.get(webhooks.SECRET, "").strip()
    yield Finding(True, f"{webhooks.SECRET} is {'set' if is_set else 'not set; only `meetsum serve` needs it'}.")
    if not all(found) or not (zoom := (yield from _try("Zoom signs the app in.", _signed_in))):
        return
    granted = zoom.access.grant().scope.split()
    for scope in (
        api.READ_USER,
        api.LIST_RECORDINGS,
        api.LIST_FILES,
        *(api.LIST_GROUPS, api.LIST_MEMBERS) * bool(groups),
    ):
        if scope in granted:
            yield Finding(True, f"The app has the scope {scope}.")
        elif any(each.count(":") == 3 for each in granted) or not granted:  # an older app's scopes have other names
            yield Finding(False, api.missing_scope(scope))
    people = []
    for user in users:
        people.append((yield from _try(f"Found the user {user}.", partial(zoom.user, user))))
    for group in groups:
        people += (yield from _try(f"Listed the members of {group}.", partial(zoom.members, group))) or []
    latest = None
    for person in {person.id: person for person in people if person and person.id}.values():
        text = f"Listed the recordings of {person.email}."
        latest = (yield from _try(text, partial(_latest, zoom, person.id))) or latest
    if latest:
        yield from _try("Read the first bytes of a recording's file.", partial(_download, zoom, latest))
    else:
        yield Finding(True, f"No download was tried: no recording of the last {LOOK_BACK_DAYS} days was found.")


def _try(text: str, step: Callable[[], Result]) -> Generator[Finding, None, Result | None]:
    try:
        result = step()
    except (InputError, ServiceError, SettingsError) as error:
        yield Finding(False, str(error))
        return None
    yield Finding(True, text)
    return result


def _signed_in() -> api.Api:
    transcript_wait()
    zoom = api.Api()
    zoom.access.grant()
    return zoom


def _latest(zoom: api.Api, user: str) -> Recording | None:
    today = datetime.now(UTC).date()
    recent = zoom.recordings(user, today - timedelta(days=LOOK_BACK_DAYS), today)
    finished = [each for each in recent if any(file.is_ready for file in each.recording_files)]
    return finished[-1] if finished else None


def _download(zoom: api.Api, recording: Recording) -> None:
    zoom.recording(recording.as_meeting())
    ready = [file for file in recording.recording_files if file.is_ready]
    zoom.try_download(min(ready, key=lambda file: file.file_size or float("inf")))
