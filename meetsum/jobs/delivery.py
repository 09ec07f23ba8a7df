"""Send finished minutes to the configured destinations, at most once to each."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from meetsum.errors import MeetsumError, SettingsError, Uncertain
from meetsum.hooks import hooks
from meetsum.jobs.library import LETTER, Library, meeting_of
from meetsum.jobs.queue import Job
from meetsum.minutes import Minutes
from meetsum.remote import Letter
from meetsum.render.outline import pictures_of
from meetsum.stored import from_json
from meetsum.text import read_text

SENT_IN_PART = (
    "Minutes of this meeting's first part went here already, so these, of all of it, were held back. "
    "'meetsum retry' sends them."
)

_RECIPIENT = re.compile(r"organiser|invitees|[^\s@<>,;]+@[^\s@<>,;]+")


@dataclass(frozen=True)
class Delivery:
    senders: Mapping[str, Callable[[Letter], None]] = field(default_factory=dict)
    to: Sequence[str] = ("organiser",)
    under_way: threading.Lock = field(default_factory=threading.Lock)  # whoever holds it keeps letters from leaving

    @classmethod
    def configured(cls, destinations: Sequence[str], to: Sequence[str]) -> "Delivery":
        """Find every destination now, so that a slip shows before any meeting is fetched."""
        to = ["organiser" if who == "organizer" else who for who in to]
        if wrong := [who for who in to if not _RECIPIENT.fullmatch(who)]:
            raise SettingsError(f"--mail-to {wrong[0]}: give organiser, invitees or one e-mail address.")
        if to and not destinations:
            raise SettingsError("--mail-to: say how to send the minutes, with --deliver.")
        senders = {destination: hooks().deliver(destination=destination) for destination in destinations}
        if unknown := [destination for destination, sender in senders.items() if sender is None]:
            shown = unknown[0].partition("//")[0]  # a webhook's address is a secret
            raise SettingsError(f"--deliver {shown}: no plugin knows this destination. See docs/automation.md.")
        return cls(senders, to or ("organiser",))

    def jobs_after(self, job: Job) -> list[Job]:
        """Address the letters now, since a command with other recipients may be the one to send them."""
        meeting = meeting_of(job)
        roles = {"organiser": [meeting.organiser or ""], "invitees": meeting.invitees}
        addresses = {address.casefold(): address for who in self.to for address in roles.get(who, [who]) if address}
        payload = job.payload | {"recipients": list(addresses.values()), "is_draft": set(self.to) == {"organiser"}}
        return [Job(f"{job.key}/{name}", LETTER, payload | {"destination": name}) for name in self.senders]

    def withdraw_earlier(self, library: Library, job: Job) -> None:
        """The letters of a meeting's first pieces that have not left give way to those of the whole."""
        earlier = (letter for name in self.senders for letter in library.earlier_jobs(job, name))
        library.queue.remove([letter.key for letter in earlier if letter.state in ("waiting", "failed")])

    def send(self, library: Library, job: Job) -> None:
        if not job.payload.get("was_held") and library.earlier_jobs(job, job.payload["destination"]):
            library.queue.update(replace(job, payload=job.payload | {"was_held": True}))
            raise MeetsumError(SENT_IN_PART)
        letter = self._letter(library, job)
        library.queue.update(replace(job, state="sending"))
        try:
            self.senders[job.payload["destination"]](letter)
        except MeetsumError:
            raise
        except Exception as error:  # its text may hold a secret address
            raise Uncertain(f"Sending broke off with {type(error).__name__}, so it may have arrived.") from error

    def _letter(self, library: Library, job: Job) -> Letter:
        meeting, folder = meeting_of(job), library.folder / job.payload["folder"]
        minutes = from_json(read_text(folder / "minutes.json"))
        assert isinstance(minutes, Minutes)
        return Letter(
            minutes=minutes,
            meeting=meeting,
            files=(folder / "minutes.md", *dict.fromkeys(folder / picture.file for picture in pictures_of(minutes))),
            recipients=tuple(job.payload["recipients"]),
            is_draft=job.payload["is_draft"],
        )
