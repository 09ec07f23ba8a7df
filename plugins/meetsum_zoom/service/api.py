"""The five calls that are made of Zoom's API, and downloads."""

import calendar
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

import httpx

from meetsum.plugin import Client, InputError, NotNow, RemoteMeeting, ServiceError
from meetsum_zoom.service.access import Access, Read, read, refusal_in
from meetsum_zoom.service.choice import PROCESSING_LIMIT
from meetsum_zoom.service.records import File, Page, Recording, User

READ_USER = "user:read:user:admin"
LIST_RECORDINGS = "cloud_recording:read:list_user_recordings:admin"
LIST_FILES = "cloud_recording:read:list_recording_files:admin"
LIST_GROUPS = "group:read:list_groups:admin"
LIST_MEMBERS = "group:read:list_members:admin"
PAGE_SIZE = 300
PAGING_ATTEMPTS = 3
_DOWNLOAD_REFUSAL = re.compile(rb'\s*\{\s*"status"\s*:\s*false\b')
_DOWNLOAD_ADVICE = "If this lasts, check that the account's recording settings allow downloads from this address."


class _Refused(ServiceError):
    def __init__(self, message: str, status: int, said: str) -> None:
        super().__init__(message)
        self.status, self.said = status, said


@contextmanager
def _looking_up() -> Iterator[None]:
    """Blame the name, and not the app, if Zoom does not know it or keeps it in another account (400)."""
    try:
        yield
    except _Refused as refused:
        if refused.status in (400, 404):
            raise InputError(str(refused)) from None
        raise


class Api:
    def __init__(self) -> None:
        self.access = Access()
        self._client = Client("Zoom", lambda is_renewal: self.access.grant(is_renewal).access_token, self.access.trusts)

    def user(self, name: str) -> User:
        if not name.strip(". "):  # it would make the address of another call
            raise InputError(f"Zoom: {name!r} is not a user. Give an e-mail address or an id.")
        with _looking_up():
            return self._get(User, f"users/{quote(name, safe='')}", READ_USER, f"the user {name!r}")

    def members(self, name: str) -> list[User]:
        groups = [group for page in self._pages("groups", LIST_GROUPS, "its groups") for group in page.groups]
        found = [group for group in groups if name == group.id or name.casefold() == group.name.casefold()]
        if len(found) != 1:
            raise InputError(f"Zoom: {len(found) or 'no'} groups are called {name!r}. Give one's exact name or id.")
        with _looking_up():
            pages = self._pages(f"groups/{quote(found[0].id, safe='')}/members", LIST_MEMBERS, f"the group {name!r}")
        return [member for page in pages for member in page.members]

    def recordings(self, user: str, first: date, last: date) -> Iterator[Recording]:
        path, seen = f"users/{quote(user, safe='')}/recordings", set()
        for start, end in months(first, last):
            pages = self._pages(path, LIST_RECORDINGS, f"the recordings of {user!r}", {"from": start, "to": end})
            for recording in sorted((each for page in pages for each in page.meetings), key=lambda r: r.start_time):
                if recording.uuid not in seen and first <= recording.start_time.astimezone(UTC).date() <= last:
                    seen.add(recording.uuid)
                    yield recording

    def recording(self, meeting: RemoteMeeting) -> Recording:
        key = quote(meeting.id, safe="")
        if meeting.id.startswith("/") or "//" in meeting.id:
            key = quote(key, safe="")
        try:
            return self._get(Recording, f"meetings/{key}/recordings", LIST_FILES, "this recording")
        except _Refused as refused:
            if refused.status != 404:
                raise
            if "process" in refused.said or (meeting.start and datetime.now(UTC) - meeting.start < PROCESSING_LIMIT):
                raise NotNow("Zoom: the recording is not ready. Try again later.") from None
            raise ServiceError("Zoom: the recording is gone. If it is in Zoom's trash, recover it.") from None

    def download(self, file: File, path: Path) -> None:
        self._client.download(self._address_of(file), path, file.file_size)
        with path.open("rb") as saved:
            is_refusal = _DOWNLOAD_REFUSAL.match(saved.read(64))
        if is_refusal:
            path.unlink()
            raise NotNow(f"Zoom: it sent a refusal in place of {path.name}. {_DOWNLOAD_ADVICE}")

    def try_download(self, file: File) -> None:
        response = self._client.request("GET", self._address_of(file), headers={"Range": "bytes=0-63"})
        is_page = "text/html" in response.headers.get("Content-Type", "")
        if not response.is_success or is_page or _DOWNLOAD_REFUSAL.match(response.content):
            raise ServiceError(f"Zoom: it does not give a file (HTTP {response.status_code}). {_DOWNLOAD_ADVICE}")

    def _address_of(self, file: File) -> httpx.URL:
        with suppress(httpx.InvalidURL):
            if self.access.trusts(address := httpx.URL(file.download_url)):
                return address
        raise ServiceError("Zoom: a file of this recording is kept outside Zoom. Download it by hand and summarize it.")

    def _pages(self, path: str, scope: str, subject: str, query: dict[str, date] | None = None) -> list[Page]:
        """Read all pages before any is used, since a page token lasts 15 minutes. If one is refused, begin again."""
        for _ in range(PAGING_ATTEMPTS):
            pages: dict[str, Page] = {}
            token = ""
            try:
                while token not in pages:
                    paging = {"page_size": PAGE_SIZE} | ({"next_page_token": token} if token else {})
                    page = pages[token] = self._get(Page, path, scope, subject, **(query or {}), **paging)
                    if not (token := page.next_page_token):
                        return list(pages.values())
            except _Refused as refused:
                if not token or refused.status != 400:
                    raise
        raise NotNow(f"Zoom: it keeps losing its place in {subject}. Try again later.")

    def _get(self, kind: type[Read], path: str, scope: str, subject: str, **query: object) -> Read:
        params = {name: str(value) for name, value in query.items()}
        response = self._client.request("GET", f"{self.access.api}/{path}", params=params)
        if response.is_success:
            return read(kind, response)
        status, refusal = response.status_code, refusal_in(response)
        if refusal.code in ("4700", "4711") or "scope" in refusal.message.lower().split(":")[0]:
            self.access.forget()  # a token keeps the scopes that it was made with
            raise ServiceError(missing_scope(scope))
        if status == 401:
            raise NotNow("Zoom: it refuses a new token. If this lasts, check that the app is still activated.")
        said = refusal.message.replace(self.access.grant().access_token, "[token]")
        said = "".join(filter(str.isprintable, " ".join(said.split())))[:200].rstrip(".") or "no reason given"
        advice = "Check the name." if status == 404 else "Check the user's licence and the role of the app's owner."
        raise _Refused(f"Zoom: it does not give {subject} (HTTP {status}, {said}). {advice}", status, said)


def missing_scope(scope: str) -> str:
    return f"Zoom: the app lacks the scope {scope}. Add it under Scopes in the App Marketplace."


def months(first: date, last: date) -> Iterator[tuple[date, date]]:
    """Zoom lists a month at most, and cuts a wider range short without saying so."""
    while first <= last:
        end = min(last, first.replace(day=calendar.monthrange(first.year, first.month)[1]))
        yield first, end
        if end == last:
            return
        first = end + timedelta(days=1)
