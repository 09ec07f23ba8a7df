"""The fields that are used of what Zoom sends. Passcodes and download tokens are left behind here."""

import datetime
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, model_validator

from meetsum.plugin import RemoteMeeting

# At the calendar's ends, a time cannot be put into another zone.
_FIRST, _LAST = (datetime.datetime(year, 1, 1, tzinfo=datetime.UTC) for year in (2, 9999))


class Record(BaseModel, coerce_numbers_to_str=True, hide_input_in_errors=True):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """Zoom writes "" or null for what it does not know yet, even for a time."""
        return {k: v for k, v in fields.items() if v not in ("", None)} if isinstance(fields, dict) else fields


class Grant(Record):
    access_token: str = Field(pattern=r"^[!-~]+$", repr=False)
    expires_in: float = 3600
    scope: str = ""


class Refusal(Record):
    code: str = ""
    message: str = ""
    error: str = ""


class User(Record):
    id: str = ""  # none until they accept their invitation
    email: str = ""


class Group(Record):
    id: str
    name: str = ""


class File(Record):
    file_type: str = ""
    recording_type: str = ""
    status: str = "completed"  # captions and timelines may have none
    file_size: int | None = None
    recording_start: AwareDatetime | None = None
    recording_end: AwareDatetime | None = None
    download_url: str = Field("", repr=False)

    @property
    def is_ready(self) -> bool:
        return self.status == "completed" and bool(self.download_url)


class Recording(Record):
    uuid: str
    host_id: str
    start_time: AwareDatetime = Field(gt=_FIRST, lt=_LAST)
    id: str = ""  # the meeting number, which all occurrences share
    topic: str = ""
    duration: int = 0  # minutes
    host_email: str | None = None
    recording_files: tuple[File, ...] = ()

    def as_meeting(self) -> RemoteMeeting:
        return RemoteMeeting(
            platform="zoom",
            id=self.uuid,
            user=self.host_id,
            title=self.topic,
            start=self.start_time,
            organiser=self.host_email,
            details={"number": self.id} if self.id else {},
        )


class Page(Record):
    next_page_token: str = ""
    meetings: tuple[Recording, ...] = ()
    members: tuple[User, ...] = ()
    groups: tuple[Group, ...] = ()
