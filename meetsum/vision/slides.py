"""Tell which showings are the same slide: seen again, at another size, or with more of its points uncovered."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from meetsum.box import Box
from meetsum.engines.reading import Text
from meetsum.meeting import Slide, Span, merge_spans
from meetsum.sight import STEP_S
from meetsum.spans import seconds_in
from meetsum.vision.columns import columns
from meetsum.vision.screens import MIN_WORDS, Showing
from meetsum.vision.shot import changes

SAME_LINE = 85
MIN_CONTAINED = 0.75  # of the shorter text
MIN_SHOWN_S = 0.8  # less is someone leafing through
MAX_GAP_S = 3.0
SURE = 0.95
SAME_PICTURE = 0.02  # of its miniature may differ
MAX_COMPARED = 300  # the latest distinct slides, so that time grows linearly
MAX_TITLE_WORDS = 14
_BULLET = re.compile(r"^(?:[^\w\"“„(\[$€£+-]|[-–] )+")


def distinct_slides(showings: Sequence[Showing], names: Collection[str]) -> list[tuple[Slide, Box]]:
    groups: list[list[Showing]] = []
    fullest: list[Showing] = []  # of each group
    for showing in showings:
        lines = [line for line in showing.lines if not any(_is_name(line.text, name) for name in names)]
        if sum(len(line.text.split()) for line in lines) >= MIN_WORDS or lines == showing.lines:
            showing = replace(showing, lines=lines)
            latest = range(len(groups))[: -MAX_COMPARED - 1 : -1]
            if (same := next((at for at in latest if _is_same(fullest[at], showing)), None)) is None:
                groups.append([showing])
                fullest.append(showing)
            else:
                groups[same].append(showing)
                fullest[same] = _fullest([fullest[same], showing])
    filmed = [group for group in groups if all(showing.is_filmed for showing in group)]
    if len(filmed) == 1:  # writing that never changes is decor
        groups = [group for group in groups if group is not filmed[0]]
    slides = [(_slide(group), _fullest(group).box) for group in groups]
    return [(slide, box) for slide, box in slides if _stayed(slide)]


def _stayed(slide: Slide) -> bool:
    return slide.shown[0].start == 0 or seconds_in(slide.shown) >= MIN_SHOWN_S


def _is_name(text: str, name: str) -> bool:
    return fuzz.ratio(_letters(text.partition("(")[0]), _letters(name.partition("(")[0])) >= SAME_LINE


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _fullest(group: list[Showing]) -> Showing:
    """Prefer much text, shown large."""
    return max(
        reversed(group), key=lambda showing: round(sum(len(line.text) * line.box.height for line in showing.lines), 1)
    )


def _is_same(one: Showing, other: Showing) -> bool:
    if not one.lines or not other.lines:
        return one.lines == other.lines and changes(one.miniature, other.miniature).mean() < SAME_PICTURE
    titles = [_letters(_title(showing.lines)) for showing in (one, other)]
    texts = [_letters(" ".join(line.text for line in showing.lines)) for showing in (other, one)]
    if all(title and fuzz.partial_ratio(title, text) < SAME_LINE for title, text in zip(titles, texts, strict=True)):
        return False  # one template, filled in twice
    shorter, longer = sorted((one, other), key=lambda showing: sum(len(line.text) for line in showing.lines))
    found = total = 0
    for line in shorter.lines:
        said = _letters(line.text)
        match = max(longer.lines, key=lambda candidate: fuzz.ratio(said, _letters(candidate.text)))
        is_alike = fuzz.ratio(said, _letters(match.text)) >= SAME_LINE - 5
        if is_alike and _differ_in_numbers(line, match):
            return False  # as "Q1 results" and "Q2 results" do
        is_found = is_alike or (len(said) > 5 and any(said in _letters(candidate.text) for candidate in longer.lines))
        found, total = found + len(said) * is_found, total + len(said)
    return found >= MIN_CONTAINED * total


def _differ_in_numbers(one: Text, other: Text) -> bool:
    numbers = [re.findall(r"[0-9]+|\b[A-HJ-Z]\b", re.sub(r"\d\d?:\d\d", "", line.text)) for line in (one, other)]
    return (
        min(one.confidence, other.confidence) >= SURE
        and len(numbers[0]) == len(numbers[1])
        and numbers[0] != numbers[1]
    )


def _slide(group: list[Showing]) -> Slide:
    best = _fullest(group)
    shown = merge_spans((Span(max(0, one.key - 1) * STEP_S, (one.last + 1) * STEP_S) for one in group), MAX_GAP_S)
    texts = [_BULLET.sub("", line.text) for line in best.lines]
    lines = tuple(texts[at] for column in columns([line.box for line in best.lines], texts) for at in column)
    return Slide(_title(best.lines), lines, tuple(shown), best.key * STEP_S)


def _title(lines: list[Text]) -> str:
    """Take the first line in large letters, and its continuation."""
    worded = [line for line in lines if sum(map(str.isalpha, line.text)) >= max(3, len(line.text) / 2)][:4]
    tallest = max((line.box.height for line in worded), default=0)
    title = [line for line in worded if line.box.height >= 0.8 * tallest][:2]
    if len(title) == 2 and (title[1].box.top - title[0].box.bottom > 0.25 * tallest or _BULLET.match(title[1].text)):
        title.pop()
    text = _BULLET.sub("", " ".join(line.text for line in title))
    return text if len(text.split()) <= MAX_TITLE_WORDS else ""
