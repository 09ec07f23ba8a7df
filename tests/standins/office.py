"""A platform in memory, and a stand-in for the models, for tests of the queue and the server."""

import json
import os
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from meetsum.errors import InputError
from meetsum.meeting import Turn, participants_of
from meetsum.minutes import Minutes
from meetsum.remote import RemoteMeeting, Verdict


class Office:
    """`faults` maps a meeting's id to what its next downloads raise or call. Only `describe` gives titles."""

    def __init__(self, name="office"):
        self.name, self.meetings, self.words, self.faults = name, {}, {}, {}
        self.downloads, self.renewals = [], []

    def add(self, id, title="Weekly", words="Hello.", user="ana", days_ago=1):
        start = datetime.now(UTC) - timedelta(days=days_ago)
        people = {"organiser": f"{user}@example.org", "invitees": ("bo@example.org", f"{user}@example.org")}
        self.meetings[id] = RemoteMeeting(platform=self.name, id=id, user=user, title=title, start=start, **people)
        self.words[id] = words
        return self.meetings[id]

    def restart(self, id, new_id):
        """The meeting goes on under a new id, as a Teams call does when transcription is started again."""
        old = self.meetings.pop(id)
        self.meetings[new_id], self.words[new_id] = replace(old, id=new_id, aliases=old.ids), self.words[id]
        return self.meetings[new_id]

    def users(self, users, groups):
        if "gone" in (*users, *groups):
            raise InputError("Nobody is called gone.")
        return list(users)

    def list_meetings(self, user, first, last):
        own = [each for each in self.meetings.values() if each.user == user and first <= each.start.date() <= last]
        return (replace(each, title="", organiser=None, invitees=()) for each in own)

    def describe(self, meeting):
        return self.meetings[meeting.id]

    def download(self, meeting, folder):
        self.downloads.append(meeting.id)
        if faults := self.faults.get(meeting.id):
            if isinstance(fault := faults.pop(0), Exception):
                raise fault
            fault()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_text(self.words[meeting.id], encoding="utf-8")

    def verify_webhook(self, request):
        if request.headers.get("x-secret") != "sesame":
            return Verdict(401)
        ids = json.loads(request.body)
        return Verdict(202, meetings=tuple(self.meetings[id] for id in ids), needs_renewal=not ids)

    def renew(self, public_url, users):
        self.renewals.append((public_url, users))


def summarize(folder, settings):
    words = (folder / "words.txt").read_text(encoding="utf-8")
    if not words:
        raise InputError("Nobody speaks.")
    if words == "crash":
        os._exit(9)
    if words == "hang":
        (folder / "hanging").touch()
        time.sleep(600)
    turns = (Turn(id="t1", speaker="Ana", start=0, end=1, text=words),)
    said = {"participants": participants_of(turns), "turns": turns, "duration": 1, "language": "en"}
    notes = (f"cache={settings.cache} attention={settings.attention}",)
    return Minutes(title=settings.title, date=settings.date, notes=notes, **said)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result
