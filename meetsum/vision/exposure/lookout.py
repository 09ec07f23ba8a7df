"""Look at every frame for what must be covered."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from meetsum.box import WHOLE, Box
from meetsum.engines.faces import Faces
from meetsum.engines.reading import Reader
from meetsum.vision.exposure.following import Head, Heads
from meetsum.vision.exposure.lettering import Lettering, Line
from meetsum.vision.exposure.motion import Moment, Motion, moments
from meetsum.vision.exposure.panes import LARGE, Pane, panes_in
from meetsum.vision.exposure.sighting import Exposure, ScreenRules, Sighting
from meetsum.vision.heads import HeadFinder
from meetsum.vision.running import looking_at, workers
from meetsum.vision.tags import name_in

AVATAR = Box(0.3, 0.15, 0.7, 0.85)  # of a tile that fills the picture
FADED_S = 10.0  # for which a tag's place stays covered, for it may only be fading into what moves behind it
LAYOUT_EVERY_S = 1.0  # while a tile is covered whole, for it may go without a cut


class Lookout:
    def __init__(self, rules: ScreenRules, models: Path | None) -> None:
        self._rules, self._faces, self._reader = rules, Faces(models), Reader(models)
        self._spares = lru_cache(1024)(rules.spares)

    def exposures(self, pictures: Iterable[tuple[float, np.ndarray]]) -> Iterator[tuple[float, Exposure]]:
        """Yield what each of a run of consecutive frames shows."""
        with workers() as spread:
            for motion, is_first in moments(pictures):
                if is_first:
                    self._heads = Heads(HeadFinder(self._faces, spread), motion)
                    self._lettering = Lettering(self._reader, self._rules, motion)
                    self._panes: list[Pane] = []
                    self._tags: dict[object, Sighting] = {}  # where each was last read
                    self._laid_out: tuple[float, list[object]] = (motion.now.at, [])
                with looking_at(motion.now.at):
                    exposure = self._look(motion)
                yield motion.now.at, exposure

    def _look(self, motion: Motion) -> Exposure:
        now = motion.now
        self._heads.update()
        heads = self._heads.placed
        self._lettering.update([head.box for head in heads], motion.patience_s())
        lines, seen = self._lettering.lines, [head for head in heads if head.is_seen]
        self._lay_out(motion, seen, lines)
        exposure = Exposure(motion.is_cut)
        spared = [pane for pane in self._panes if self._is_spared(pane, heads, lines)]
        exposure.spared = [Sighting(pane.key, now.at, pane.box) for pane in spared]
        for head in heads:
            if not any(pane.box.holds(head.box) for pane in spared):
                exposure.faces += _sightings(head, now.at, head.box)
                exposure.has_stranger |= head.is_seen and not self._is_named(head, heads)
            head.past = []
        for pane in self._panes:
            if pane not in spared and not any(pane.box.holds(head.box) for head in seen):
                exposure.tiles += _whole(pane, now)
            elif pane not in spared and pane.band:
                exposure.tiles.append(Sighting((pane.key, "band"), now.at, pane.band))
        for line in lines:
            if line.is_private or (line.is_tag and not self._may_stay(line, spared)):
                found = _sightings(line, now.at, line.swept or line.box)
                exposure.names += [one._replace(box=line.padded(one.box, now.size)) for one in found]
                line.past = []
                if line.is_tag and name_in(line.text):
                    self._tags[line.key] = exposure.names[-1]
        exposure.names += self._faded_tags(motion)
        return exposure

    def _faded_tags(self, motion: Motion) -> list[Sighting]:
        def has_gone(tag: Sighting) -> bool:
            now = motion.now
            if tag.time == now.at or now.ground is None:
                return False
            return bool(abs(np.median(now.grey[tag.box.pixels(now.grey)]) - now.ground) <= 2)  # a slide is there now

        oldest = motion.now.at - (0 if motion.is_upheaval else FADED_S)
        self._tags = {key: tag for key, tag in self._tags.items() if tag.time >= oldest and not has_gone(tag)}
        return [tag._replace(time=motion.now.at) for tag in self._tags.values() if tag.time < motion.now.at]

    def _lay_out(self, motion: Motion, seen: list[Head], lines: list[Line]) -> None:
        now, (last_at, last_things) = motion.now, self._laid_out
        things = [head.key for head in seen] + [line.key for line in lines if not line.is_stray]
        is_stale = now.at - last_at >= LAYOUT_EVERY_S and any(not pane.has_face for pane in self._panes)
        if motion.is_upheaval or set(things) != set(last_things) or (is_stale and motion.changed.any()):
            faces = [head.box for head in seen if WHOLE.holds(head.box)]
            self._panes = panes_in(now, faces, lines, self._panes, motion.is_upheaval)
            self._laid_out = now.at, things

    def _is_spared(self, pane: Pane, heads: list[Head], lines: list[Line]) -> bool:
        """A tag speaks for one face. With two in the tile, or a tag that says otherwise, nobody is sure."""
        inside = [line for line in lines if line.is_tag and pane.box.holds(line.box) and line not in pane.captions]
        others = [line for line in inside if name_in(line.text) or (line.is_foreign and line in pane.tags)]
        is_alone = sum(pane.box.holds(head.box) for head in heads) <= 1
        return (
            bool(named := others or pane.captions)
            and bool(pane.tags or pane.captions)
            and is_alone
            and all(map(self._reads_as_spared, named))
        )

    def _is_named(self, head: Head, heads: list[Head]) -> bool:
        own = (pane for pane in self._panes if [one for one in heads if pane.box.holds(one.box)] == [head])
        return any(name_in(tag.text) for pane in own for tag in pane.tags)

    def _may_stay(self, tag: Line, spared: list[Pane]) -> bool:
        return self._reads_as_spared(tag) or any(tag in pane.captions for pane in spared)

    def _reads_as_spared(self, tag: Line) -> bool:
        name = name_in(tag.text)
        return name is not None and not tag.is_private and self._spares(name)


def _sightings(thing: Head | Line, time: float, box: Box) -> list[Sighting]:
    return [Sighting(thing.key, *place) for place in (*thing.past, (time, box))]


def _whole(pane: Pane, now: Moment) -> list[Sighting]:
    """A tile without a face holds one that was missed, or an avatar. One that fills the picture may be a slide."""
    if pane.box.area >= LARGE and not pane.is_off:
        return []
    box = pane.box if pane.box.area < LARGE else pane.box.part(AVATAR)
    earlier = [time for tag in pane.tags for time, _ in tag.past[:1] if not pane.has_face]
    return [Sighting(pane.key, time, box) for time in (*sorted(earlier), now.at)]
