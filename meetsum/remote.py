"""The records that pass between a platform's service, the queue and a destination."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from meetsum.minutes import Minutes


@dataclass(frozen=True, kw_only=True)
class RemoteMeeting:
    """It is stored in the queue, so it holds no token and no signed address."""

    platform: str
    id: str  # of this one occurrence; a listing and a webhook give the same
    aliases: tuple[str, ...] = ()  # its other ids, such as those of earlier pieces; erasing or excluding one covers all
    user: str  # the platform's id of whoever it belongs to, as `Platform.users` gives it
    title: str = ""
    start: datetime.datetime | None = None  # with its time zone
    organiser: str | None = None  # an e-mail address
    invitees: tuple[str, ...] = ()  # the same
    details: dict[str, str] = field(default_factory=dict)  # the plugin's own, such as a meeting number

    @property
    def ids(self) -> tuple[str, ...]:
        return (*self.aliases, self.id)


@dataclass(frozen=True)
class Webhook:
    headers: Mapping[str, str]  # with names in lower case
    query: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class Verdict:
    """How to answer a webhook, and the meetings that it announces if it is genuine."""

    status: int
    body: str = ""
    content_type: str = "text/plain"
    meetings: tuple[RemoteMeeting, ...] = ()
    needs_renewal: bool = False


@dataclass(frozen=True)
class Finding:
    is_fine: bool
    text: str  # what was tried; if it failed, what to change


class Platform(Protocol):
    """A meeting service. Making one costs nothing: it reads its secrets from the environment when first used."""

    name: str  # as in `meetsum NAME sync` and /webhooks/NAME

    def users(self, users: Sequence[str], groups: Sequence[str]) -> list[str]:
        """Turn addresses or ids, and the members of groups, into the platform's ids.

        Raise `InputError` for a name that is unknown or ambiguous: it is reported, and the other names are taken.
        Any other error, as for a wrong secret or scope, holds for them all.
        """

    def list_meetings(self, user: str, first: datetime.date, last: datetime.date) -> Iterator[RemoteMeeting]:
        """Yield the user's recorded or transcribed meetings of these days (UTC), both included."""

    def describe(self, meeting: RemoteMeeting) -> RemoteMeeting:
        """Fill in the title, start, people and aliases, without fetching what was said. It may correct the id."""

    def download(self, meeting: RemoteMeeting, folder: Path) -> None:
        """Fill the folder so that `meetsum summarize` reads it. A second call goes on where the first stopped."""

    def verify_webhook(self, request: Webhook) -> Verdict:
        """Answer at once, without any request of its own."""

    def renew(self, public_url: str, users: Sequence[str]) -> None:
        """Make or extend what the platform needs to go on calling this address. It is called about hourly."""

    def check(self, users: Sequence[str], groups: Sequence[str]) -> Iterator[Finding]:
        """Try each secret, scope and policy that syncing needs."""


@dataclass(frozen=True, kw_only=True)
class Letter:
    """Minutes on their way to one destination."""

    minutes: Minutes
    meeting: RemoteMeeting
    files: tuple[Path, ...]  # minutes.md and its frames; never the transcript
    recipients: tuple[str, ...]  # e-mail addresses, for a destination that takes any
    is_draft: bool  # for the organiser to read before others get it
