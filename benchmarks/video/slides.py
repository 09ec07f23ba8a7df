"""Shared slides: a title and bullets, which may appear one by one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from benchmarks.video.drawing import Size, blank, fill, lettering, oval, paste, plate
from meetsum.meeting import Span


@dataclass(frozen=True)
class Share(Span):
    title: str
    bullets: tuple[str, ...]
    dark: bool = False
    builds: bool = False  # the bullets appear at even steps
    strip: str = "right"  # where the thumbnails are: right or top

    def picture(self, time: float, size: Size) -> np.ndarray:
        shown = 1 + int(len(self.bullets) * (time - self.start) / self.duration) if self.builds else None
        return _slide(self.title, self.bullets[:shown], self.dark, size)


@lru_cache(4)
def _slide(title: str, bullets: tuple[str, ...], dark: bool, size: Size) -> np.ndarray:
    paper, ink = ((24, 38, 62), (244, 244, 240)) if dark else ((252, 250, 245), (32, 44, 64))
    accent = (242, 178, 66) if dark else (34, 134, 128)
    picture, unit = blank(size, paper), size[1] / 100
    picture[-round(3 * unit) :] = accent
    paste(picture, lettering(title, 9.5 * unit, ink), 12 * unit, 11 * unit)
    paste(picture, plate((round(18 * unit), round(unit)), accent, unit / 2), 12.5 * unit, 26 * unit)
    for row, bullet in enumerate(bullets):
        y = (37 + 12.5 * row) * unit
        fill(picture, oval(14 * unit, y + 3.6 * unit, unit, unit), accent)
        paste(picture, lettering(bullet, 5.6 * unit, ink), 19 * unit, y)
    return picture
