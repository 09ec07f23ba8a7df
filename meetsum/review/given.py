"""Carry what a user gave for one meeting, such as its title, over to minutes that are made without it."""

import logging
from dataclasses import replace
from pathlib import Path

from meetsum.characters import folded
from meetsum.errors import InputError
from meetsum.identity.respelling import said_in
from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.render.edited import read_minutes
from meetsum.render.folder import PENDING
from meetsum.review.anchoring import Change, anchored
from meetsum.review.applying import Reviewed
from meetsum.review.edits import Values
from meetsum.review.recipe import COMPUTED, RECIPE, Given, read_recipe
from meetsum.review.voices import speakers_of
from meetsum.settings import Settings

log = logging.getLogger(__name__)

_SPARE_NUMBERS = 1000  # above any speaker's


def given_by(settings: Settings, meeting: Meeting) -> Given | None:
    """The folder may be shared, so it gets no term that its meeting lacks, and nothing of a redacted one's options."""
    if settings.redact:
        return Given()  # which still tells a batch that they were not its own
    misheard = said_in((turn.original or turn.text for turn in meeting.turns), settings.corrections)
    # A correction also mends the near misses of its right side.
    near = (meant for heard, meant in settings.corrections.items() if heard not in misheard)
    values = {name: getattr(settings, name) for name in Given.model_fields} | {
        "names": tuple(settings.names.values()),
        "vocabulary": tuple(said_in((turn.text for turn in meeting.turns), (*settings.vocabulary, *near))),
        "corrections": {heard: settings.corrections[heard] for heard in misheard},
    }
    return None if (given := Given.model_validate(values)) == Given() else given


def given_in(folder: Path) -> Given | None:
    try:
        return read_recipe(folder).given
    except InputError:  # a new run mends it
        return None


def is_known_as_batch_work(folder: Path) -> bool:
    """Without a readable recipe, redacted minutes may be a user's own, which hide more than the batch would."""
    try:
        return read_recipe(folder).given is None and any((folder / name).is_file() for name in (RECIPE, PENDING))
    except InputError:
        return False


def with_given(settings: Settings, given: Given) -> Settings:
    return replace(
        settings,
        title=settings.title or given.title,
        date=settings.date or given.date,
        language=given.language or settings.language,  # a batch's is a guess for all its meetings
        speakers=given.speakers or settings.speakers,
        vocabulary=tuple(dict.fromkeys((*given.vocabulary, *settings.vocabulary))),
        corrections={**settings.corrections, **given.corrections},
        video=settings.video and given.video,
        people=settings.people and given.people,
    )


def with_given_names(minutes: Minutes, given: Given, folder: Path) -> Minutes:
    """Name whoever speaks when the people of those names spoke in the folder's minutes."""
    if not given.names or not (folder / COMPUTED).is_file():
        return minutes
    before, wanted = Reviewed(read_minutes(folder / COMPUTED)), set(map(folded, given.names))
    edits = [
        anchored(Change(kind="rename", target=name, values=Values(text=name)), before).model_copy(update={"people": ()})
        for name in speakers_of(before.computed)
        if folded(name) in wanted
    ]
    # By way of spare labels, since one person's name may be another's label now.
    aside = (
        edit.model_copy(update={"values": Values(text=f"Speaker {number}")})
        for number, edit in enumerate(edits, _SPARE_NUMBERS)
        if edit.times
    )
    named = Reviewed(minutes, [*aside, *edits])
    for name in (edit.was for edit in edits if edit.id in named.misfits):
        log.warning("Note: %s: no speaker now matches %r. Name them again with 'meetsum serve'.", folder, name)
    return named.minutes
