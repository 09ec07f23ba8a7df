"""Which meetings there were.

Graph lists transcripts. A series shares one meeting id, each occurrence is one call, and a call has one more
transcript each time that transcription is started again. An occurrence goes by the id of its last transcript, since
a notification names no call, and since words that come late must not pass for done. The earlier ids are
its aliases.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote

from pydantic import AwareDatetime

from meetsum.plugin import RemoteMeeting
from meetsum_teams.service.graph import Graph, Record, literal, segment
from meetsum_teams.service.refusals import MEETINGS, TRANSCRIPTS, Need

DAY = datetime.timedelta(days=1)


class Artifact(Record):
    """A transcript or a recording."""

    id: str
    meeting_id: str | None = None
    call_id: str | None = None
    content_correlation_id: str | None = None  # shared by a transcript and its recording
    created_date_time: AwareDatetime
    end_date_time: AwareDatetime | None = None


class Person(Record):
    upn: str | None = None

    @property
    def address(self) -> str | None:
        # A guest's sign-in name in this tenant is no mailbox.
        return self.upn if self.upn and "@" in self.upn and "#EXT#" not in self.upn.upper() else None


class People(Record):
    organizer: Person | None = None
    attendees: list[Person] | None = None


class OnlineMeeting(Record):
    subject: str | None = None
    participants: People | None = None


def remote_meeting(user: str, meeting_id: str, transcript_id: str) -> RemoteMeeting:
    return RemoteMeeting(platform="teams", id=transcript_id, user=user, details={"meeting": meeting_id})


def path_of(meeting: RemoteMeeting) -> str:
    return f"users/{segment(meeting.user)}/onlineMeetings/{segment(meeting.details['meeting'])}"


def listing_path(user: str, function: str, first: datetime.date, last: datetime.date) -> str:
    organiser = quote(literal(user), safe="'")
    days = f"startDateTime={first}T00:00:00Z,endDateTime={last + DAY}T00:00:00Z"
    return f"users/{segment(user)}/onlineMeetings/{function}(meetingOrganizerUserId={organiser},{days})"


def list_meetings(graph: Graph, user: str, first: datetime.date, last: datetime.date) -> Iterator[RemoteMeeting]:
    # A day more on each side keeps a call that crosses midnight in one piece.
    path = listing_path(user, "getAllTranscripts", first - DAY, last + DAY)
    need = Need("list the user's transcripts", TRANSCRIPTS, "Teams knows no such user.")
    for pieces in _by_call(graph.every(path, Artifact, need, ends_in_404=True)):
        start, meeting_id = pieces[0].created_date_time, pieces[0].meeting_id
        if meeting_id and first <= start.astimezone(datetime.UTC).date() <= last:
            aliases = tuple(piece.id for piece in pieces[:-1])
            yield replace(remote_meeting(user, meeting_id, pieces[-1].id), aliases=aliases, start=start)


def transcripts_of(graph: Graph, meeting: RemoteMeeting) -> list[Artifact]:
    """Return every transcript of this occurrence, in order."""
    path, need = f"{path_of(meeting)}/transcripts", Need("read the transcript", TRANSCRIPTS)
    listed = list(graph.every(path, Artifact, need))
    own = next((piece for piece in listed if piece.id == meeting.id), None)
    own = own or graph.one(f"{path}/{segment(meeting.id)}", Artifact, need)  # the list can lag behind a notification
    return next(pieces for pieces in _by_call([*listed, own]) if own in pieces)


def describe(graph: Graph, meeting: RemoteMeeting) -> RemoteMeeting:
    found = graph.one(path_of(meeting), OnlineMeeting, Need("read the meeting's subject and invitees", MEETINGS))
    pieces = transcripts_of(graph, meeting)
    people = found.participants or People()
    organiser = people.organizer.address if people.organizer else None
    addresses = (person.address for person in people.attendees or ())
    ids = dict.fromkeys([*meeting.ids, *(piece.id for piece in pieces)])  # the two lists may lag behind each other
    return replace(
        meeting,
        id=pieces[-1].id,
        aliases=tuple(id for id in ids if id != pieces[-1].id),
        title=" ".join((found.subject or "").split()),
        start=pieces[0].created_date_time,  # the meeting's own start is that of its whole series
        organiser=organiser,
        invitees=tuple(dict.fromkeys(address for address in addresses if address and address != organiser)),
    )


def _by_call(transcripts: Iterable[Artifact]) -> Iterable[list[Artifact]]:
    calls = defaultdict(list)
    for piece in sorted({piece.id: piece for piece in transcripts}.values(), key=lambda p: (p.created_date_time, p.id)):
        calls[piece.meeting_id, piece.call_id or piece.id].append(piece)
    return calls.values()
