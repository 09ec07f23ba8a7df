"""What every redacted result shares: the plan that is applied, the names that are found, and the key."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from meetsum import cache, transcripts
from meetsum.errors import SettingsError
from meetsum.meeting import Meeting, Span, merge_spans
from meetsum.pipeline.job import Job
from meetsum.pipeline.source import Source
from meetsum.plan import Plan
from meetsum.settings import Redaction
from meetsum.text import clock

if TYPE_CHECKING:
    from meetsum.privacy.names import Names

UNTITLED = "Meeting"


@dataclass(frozen=True)
class Hiding:
    source: Source
    redaction: Redaction
    plan: Plan
    job: Job  # with the plan's names for the speakers

    @classmethod
    def of(cls, source: Source, job: Job) -> "Hiding":
        """Any slip in the plan, or in the key's path, is found here, before the long work."""
        from meetsum.privacy.key import check_key
        from meetsum.privacy.plan_file import read_plan

        redaction = job.settings.redact or Redaction()
        if redaction.key:
            check_key(redaction.key)
        plan = read_plan(redaction.plan, digest_of(source), source.path.name) if redaction.plan else Plan()
        redaction = replace(
            redaction,
            organisations=redaction.organisations or plan.organisations,
            places=redaction.places or plan.places,
            voices="mute" if plan.mute else redaction.voices,
        )
        # Nobody is spared on the strength of a voice that only resembles a remembered one.
        spares = redaction.keep or redaction.only or not all(person.hide for person in plan.people)
        names, people = {**plan.speakers, **job.settings.names}, job.settings.people and not spares
        title = job.settings.title or (UNTITLED if _is_titled_by_a_file(source) else None)
        settings = replace(job.settings, title=title, names=names, people=people, redact=redaction)
        return cls(source, redaction, plan, replace(job, settings=settings))

    def check_speakers(self, uncut: Meeting) -> None:
        """Other options or models may tell the voices apart otherwise than when the plan named them."""
        given = {label: " ".join(name.casefold().split()) for label, name in self.job.settings.names.items()}
        named = {given[label] for label in self.plan.speakers}
        for label, time in self.plan.heard_at.items() if named else ():
            turn = min(uncut.turns, key=lambda turn: max(turn.start - time, time - turn.end))
            heard = (turn.speaker or "").casefold()
            if heard != given[label] if label in self.plan.speakers else heard in named - {given.get(label)}:
                raise SettingsError(
                    f"{self.redaction.plan}: the voice at {clock(time)} is no longer its {label!r}. Give --speakers "
                    "and the like as when it was written, or delete this recording's part and plan it again."
                )

    def screened(self, meeting: Meeting) -> Meeting:
        """Drop the words in the plan's spans, the slides that its boxes may lie on, and the names of files.

        This comes after hearing, for silence there could number the speakers otherwise than the plan does.
        """
        meeting = transcripts.without(meeting, merge_spans(self.plan.spans))
        slides = (slide for slide in meeting.slides if not any(map(self.is_boxed, slide.shown)))
        notes = meeting.notes
        for file in self.source.files:
            notes = tuple(note.replace(file.name, "A file") for note in notes)
        return replace(meeting, slides=tuple(slides), notes=notes)

    def is_boxed(self, span: Span) -> bool:
        return any(patch.start <= span.end and span.start <= patch.end for patch in self.plan.boxes)

    def names_in(self, meeting: Meeting, tags: Sequence[str] = ()) -> "Names":
        from meetsum.privacy.names import find_names

        given, settings = self.source.meeting, self.job.settings
        said = {turn.text for turn in meeting.turns}
        more = [self.source.path.name, given.title, *(turn.text for turn in given.turns if turn.text not in said)]
        shown = [*tags, *self.source.export.attendees, *(person.name for person in given.participants)]
        advance = self.job.advance("Finding names")
        return find_names(meeting, more, shown, self.redaction, self.plan, settings.models, advance)

    @contextmanager
    def key_written(self, names: "Names") -> Iterator[None]:
        """Write the key, if it is asked for, and take it back if what follows fails."""
        from meetsum.privacy.key import write_key

        with ExitStack() as undo:
            if path := self.redaction.key:
                write_key(path, names.key())
                undo.callback(path.unlink)
            yield
            undo.pop_all()


def _is_titled_by_a_file(source: Source) -> bool:
    """A file is often called after a person, and in lower case, in which a name is easily missed."""
    if any(file.suffix.lower() == ".json" for file in (source.path, *source.files)):
        return True  # our own was made from another file, whose name is not known
    return source.meeting.title in map(transcripts.title_from_name, [source.path, source.path.resolve(), *source.files])


def digest_of(source: Source) -> str:
    """Tell one meeting of a study from the others, wherever its files are moved."""
    if recording := next(filter(None, [*source.export.pieces, source.sound, *source.export.tracks]), None):
        return cache.digest(recording)
    return hashlib.sha256("\n".join(turn.text for turn in source.meeting.turns).encode(errors="replace")).hexdigest()
