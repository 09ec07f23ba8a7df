"""The platform as the queue sees it. Every command makes one, so the rest is imported on first use."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from meetsum.plugin import Finding, RemoteMeeting, Verdict, Webhook

if TYPE_CHECKING:
    from meetsum_zoom.service.api import Api


class Zoom:
    name = "zoom"

    @cached_property
    def _api(self) -> "Api":
        from meetsum_zoom.service.api import Api

        return Api()

    def users(self, users: Sequence[str], groups: Sequence[str]) -> list[str]:
        named = [self._api.user(user) for user in users]
        members = [member for group in groups for member in self._api.members(group)]
        return list(dict.fromkeys(user.id for user in named + members if user.id))

    def list_meetings(self, user: str, first: datetime.date, last: datetime.date) -> Iterator[RemoteMeeting]:
        return (recording.as_meeting() for recording in self._api.recordings(user, first, last))

    def describe(self, meeting: RemoteMeeting) -> RemoteMeeting:
        """Invitees stay unknown: the scope that gives them also gives every meeting's passcode and host link."""
        if not (meeting.title and meeting.start):
            meeting = self._api.recording(meeting).as_meeting()
        return replace(meeting, organiser=meeting.organiser or self._api.user(meeting.user).email or None)

    def download(self, meeting: RemoteMeeting, folder: Path) -> None:
        from meetsum_zoom.service.choice import choose_files
        from meetsum_zoom.service.stretches import save

        save(choose_files(self._api.recording(meeting)), folder, self._api.download)

    def verify_webhook(self, request: Webhook) -> Verdict:
        from meetsum_zoom.service.webhooks import verify

        return verify(request)

    def renew(self, public_url: str, users: Sequence[str]) -> None:
        """Zoom's subscription is part of the app, and does not expire."""

    def check(self, users: Sequence[str], groups: Sequence[str]) -> Iterator[Finding]:
        from meetsum_zoom.service.checks import check

        return check(users, groups)
