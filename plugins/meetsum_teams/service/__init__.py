"""Teams meetings, through Microsoft Graph. Every command makes a `Teams`, so the rest loads on first use."""

import datetime
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from meetsum.plugin import Finding, RemoteMeeting, Verdict, Webhook

if TYPE_CHECKING:
    from meetsum_teams.service.graph import Graph

__all__ = ["Teams"]


class Teams:
    name = "teams"

    @cached_property
    def _graph(self) -> "Graph":
        from meetsum_teams.service.graph import Graph

        return Graph()

    def users(self, users: Sequence[str], groups: Sequence[str]) -> list[str]:
        from meetsum_teams.service.directory import user_ids

        return user_ids(self._graph, users, groups)

    def list_meetings(self, user: str, first: datetime.date, last: datetime.date) -> Iterator[RemoteMeeting]:
        from meetsum_teams.service.meetings import list_meetings

        return list_meetings(self._graph, user, first, last)

    def describe(self, meeting: RemoteMeeting) -> RemoteMeeting:
        from meetsum_teams.service.meetings import describe

        return describe(self._graph, meeting)

    def download(self, meeting: RemoteMeeting, folder: Path) -> None:
        from meetsum_teams.service.downloads import download

        download(self._graph, meeting, folder)

    def verify_webhook(self, request: Webhook) -> Verdict:
        from meetsum_teams.service.notifications import verify

        return verify(request)

    def renew(self, public_url: str, users: Sequence[str]) -> None:
        from meetsum_teams.service.subscriptions import renew

        renew(self._graph, public_url, users)

    def check(self, users: Sequence[str], groups: Sequence[str]) -> Iterator[Finding]:
        from meetsum_teams.service.checks import check

        return check(self._graph, users, groups)
