"""One pass over a video's pictures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from meetsum.engines.faces import Faces
from meetsum.engines.reading import Reader
from meetsum.sight import STEP_S, FaceTrack, Highlight, Layout, Scene, Sight
from meetsum.vision.activity import events, local_change, with_events
from meetsum.vision.running import looking_at, workers
from meetsum.vision.screens import Screens
from meetsum.vision.search import Search
from meetsum.vision.seats import Seat, Seats
from meetsum.vision.shot import Shot, changes
from meetsum.vision.slides import distinct_slides
from meetsum.vision.spellings import best_spellings
from meetsum.vision.spotlight import Spotlight
from meetsum.vision.tracking import Tracker

CUT = 0.12  # of the picture, changed in one step
TOO_DARK = 40  # grey levels that no part of any picture passes
NO_FACE = "No upright face was found in the video, so lips and focus of attention were not used."


def watch(pictures: Iterable[tuple[int, np.ndarray]], models: Path | None, is_close_up: bool = False) -> Sight:
    """Look at a picture for each step of `STEP_S`. A close-up shows one known person, so nothing in it is read."""
    with workers() as spread:
        watcher = _Watcher(Tracker(Faces(models), spread), Reader(models), is_close_up)
        for step, picture in pictures:
            with looking_at(step * STEP_S):
                watcher.look(Shot(step, picture))
    return watcher.sight()


class _Watcher:
    def __init__(self, tracker: Tracker, reader: Reader, is_close_up: bool) -> None:
        self._tracker, self._is_close_up = tracker, is_close_up
        self._seats = Seats(reader, reads_tags=not is_close_up)
        self._spotlight, self._screens = Spotlight(reader), Screens(reader)
        self._last: Shot | None = None
        self._activity: list[float] = []
        self._layouts: list[Layout | None] = []
        self._brightest = 0

    def look(self, shot: Shot) -> None:
        last, tracker = self._last, self._tracker
        if last is None or last.size != shot.size or last.step != shot.step - 1:
            last, tracker.faces, self._search = shot, [], Search(shot)
            self._screens.forget()
        changed = changes(last.small, shot.small)
        is_cut = bool(changed.mean() > CUT)
        tracker.follow(shot, is_cut)
        known = [shot.box(face.square) for face in tracker.visible(shot)]
        tracker.search(shot, self._search.due(shot, changed, is_cut, known))
        self._seats.update(shot, tracker.faces, changed, is_cut)
        seats = list(self._seats.of.values())
        for seat in seats:
            if seat.tag and not seat.is_shared and seat.first == shot.step:
                self._search.settle(shot, seat.view)
        if not self._is_close_up:
            self._spotlight.update(shot, seats, is_cut or last is shot)
            self._screens.update(shot, changed, seats, self._spotlight.tiles)
        skipped = shot.step - len(self._activity)
        self._activity += [np.nan] * skipped + [np.nan if is_cut else local_change(last.small, shot.small)]
        self._layouts += [None] * skipped + [_layout(seats)]
        self._brightest, self._last = max(self._brightest, int(shot.small.max())), shot

    def sight(self) -> Sight:
        if self._last and self._brightest < TOO_DARK:
            return Sight(notes=("The video was not used: it is too dark.",))
        sharing = {step for showing in self._screens.all for step in range(showing.key, showing.last + 1)}
        faces, highlights = _respelt(self._seats.tracks(), self._spotlight.highlights(sharing), self._seats.tag_heights)
        sight = Sight(tuple(faces), tuple(highlights), activity=np.array(self._activity, np.float32))
        found = distinct_slides(self._screens.all, sight.names)
        slides = tuple(slide for slide, _ in found)
        for span in (span for slide in slides for span in slide.shown):
            steps = range(round(span.start / STEP_S), round(span.end / STEP_S))
            self._layouts[steps.start : steps.stop] = ["share" if self._layouts[step] else None for step in steps]
        scenes = tuple(_scenes(self._layouts))
        happened = events(faces, scenes, slides, len(self._layouts) * STEP_S)
        return replace(
            sight,
            scenes=scenes,
            slides=slides,
            slide_boxes=tuple(box for _, box in found),
            events=tuple(happened),
            activity=with_events(sight.activity, happened),
            notes=(NO_FACE,) if self._last and not faces else (),
        )


def _layout(seats: Sequence[Seat]) -> Layout:
    if len(seats) < 2:
        return "speaker" if seats else "empty"
    return "room" if len({seat.view_name for seat in seats}) == 1 else "gallery"


def _scenes(layouts: Sequence[Layout | None]) -> Iterator[Scene]:
    step = 0
    for layout, run in groupby(layouts):
        first, step = step, step + len(list(run))
        if layout:
            yield Scene(first * STEP_S, step * STEP_S, layout)


def _respelt(
    faces: list[FaceTrack], highlights: list[Highlight], heights: dict[str, float]
) -> tuple[list[FaceTrack], list[Highlight]]:
    shown = [(face.person, face.span) for face in faces if face.named]
    best = best_spellings([*shown, *((one.speaker, one) for one in highlights if one.named)], heights)
    return (
        [replace(face, person=best.get(face.person, face.person)) for face in faces],
        [replace(one, speaker=best.get(one.speaker, one.speaker)) for one in highlights],
    )
