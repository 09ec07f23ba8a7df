"""Search the picture of a written copy for faces and names, and show some of its frames."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path

import numpy as np
from av.video.reformatter import VideoReformatter

from meetsum.cut import Cut
from meetsum.engines import table
from meetsum.media.video import every_frame, upright
from meetsum.meeting import Span
from meetsum.pipeline.covering import follow
from meetsum.pipeline.job import Job
from meetsum.plan import Patch
from meetsum.privacy.faces import ContactSheet, Cover, Trails
from meetsum.spans import Timeline
from meetsum.vision.exposure import LeakFinder, ScreenRules

CHECK_EVERY_S = 1.0
ROUNDING_S = 0.001
MODELS = (table.FACES.label, table.READING.label)


@dataclass(frozen=True)
class PictureCheck:
    frames_checked: int
    faces: tuple[Patch, ...]  # still to be seen, on the source's clock
    names: tuple[Patch, ...]
    sheet_jpeg: bytes


def check_picture(
    written: Path, cut: Cut, cover: Cover, privacy: ScreenRules, job: Job, within: Timeline | None = None
) -> PictureCheck:
    """Look at a frame a second, and the first after each cut. What is found is covered as far as the next looks."""
    sheet, advance = ContactSheet(cut.duration), job.advance("Checking the picture")

    def pictures() -> Iterator[tuple[float, np.ndarray]]:
        for played_s, picture in _samples(written, cut, cover):
            sheet.offer(played_s, picture)
            time = cut.in_source(played_s + ROUNDING_S)
            if within is None or within.around(time):
                yield time, picture
            advance(played_s, cut.duration)

    faces, names, count = Trails(cover.cuts, CHECK_EVERY_S), Trails(cover.cuts, CHECK_EVERY_S), 0
    for time, seen in LeakFinder(privacy, job.settings.models).exposures(pictures(), cover.masks.at, cover.spared.at):
        count += 1
        follow(time, (faces, seen.faces), (names, seen.names))
    return PictureCheck(count, tuple(faces.finish()), tuple(names.finish()), sheet.jpeg())


def contact_sheet(written: Path, cut: Cut, cover: Cover) -> bytes:
    sheet = ContactSheet(cut.duration)
    for played_s, picture in _samples(written, cut, cover):
        sheet.offer(played_s, picture)
    return sheet.jpeg()


def _samples(written: Path, cut: Cut, cover: Cover) -> Iterator[tuple[float, np.ndarray]]:
    cuts = [cut.placed(time) for time in cover.cuts]
    reformatter, last = VideoReformatter(), None
    for when, frame, stream in every_frame(written, [Span(0, inf)]):
        time = when.start + ROUNDING_S
        if (stretch := (time // CHECK_EVERY_S, bisect_right(cuts, time))) != last:
            last = stretch
            yield when.start, upright(frame, stream, reformatter)
