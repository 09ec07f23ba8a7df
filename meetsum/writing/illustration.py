"""Let slides title the topics that they were shown for, and choose a headline and a cover that agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.meeting import Slide, Span
from meetsum.minutes import Item, Minutes, Topic
from meetsum.writing.wording import sentences

MIN_SHOWN_S = 2.0
MIN_LIKENESS = 0.3  # of a slide and the talk beside it; one that was left up says nothing of the next topic
MIN_OWN_SHARE = 0.5  # of a slide's time, spent in one topic
AGREEMENT = 0.7  # the weight of the cover's likeness to the headline, beside the headline's to the meeting
DECISION_BONUS = 0.1


@dataclass(frozen=True)
class Illustration:
    """Which slides, by their place in `Meeting.slides`, go where."""

    minutes: Minutes
    of_topics: list[int | None]
    cover: int | None


def illustrate(minutes: Minutes, agenda: Sequence[str], meaning: Meaning) -> Illustration:
    slides = meaning.embed([" ".join(slide.lines) for slide in minutes.slides])
    topics: list[Topic] = []
    chosen = []
    for topic in minutes.topics:
        span = Span(topic.start, topic.end)
        turns = sorted((turn for turn in minutes.turns if span.overlap(turn)), key=lambda turn: -(turn.salience or 0))
        talk = meaning.embed([" ".join([topic.title, *(turn.text for turn in turns[:6])])])[0] if len(slides) else []
        best = _best_slide(minutes.slides, span, slides @ talk) if len(slides) else None
        chosen.append(best)
        title = "" if best is None else minutes.slides[best].title
        is_new = title and all(title != earlier.title for earlier in topics)
        topics.append(replace(topic, title=title) if is_new and not any(topic.title in a for a in agenda) else topic)
    shown = sorted({slide for slide in chosen if slide is not None})
    headline, place = _headline_and_cover(minutes, slides[shown], meaning)
    cover = None if place is None else shown[place]
    return Illustration(replace(minutes, topics=tuple(topics), headline=headline), chosen, cover)


def _best_slide(slides: Sequence[Slide], topic: Span, likeness: np.ndarray) -> int | None:
    worths = {}
    for index, slide in enumerate(slides):
        during, in_all = sum(map(topic.overlap, slide.shown)), sum(span.duration for span in slide.shown)
        belongs = likeness[index] >= MIN_LIKENESS or during > MIN_OWN_SHARE * in_all
        if during >= min(MIN_SHOWN_S, 0.5 * topic.duration) > 0 and belongs:
            worths[index] = (during / topic.duration) ** 0.5 + likeness[index]
    return max(worths, key=lambda index: worths[index], default=None)


def _headline_and_cover(minutes: Minutes, slides: np.ndarray, meaning: Meaning) -> tuple[Item | None, int | None]:
    """Take the line that says most of the meeting, together with the slide that is most like it."""
    lines = [line for line in (*minutes.summary, *minutes.decisions) if len(sentences(line.text)) == 1]
    lines = [line for line in lines if not line.quoted] or lines or list(minutes.summary)
    if not lines:
        return None, 0 if len(slides) else None
    vectors = meaning.embed([line.text for line in lines])
    decided = {decision.text for decision in minutes.decisions if decision.status == "agreed"}
    worth = vectors @ vectors.mean(axis=0) + [DECISION_BONUS * (line.text in decided) for line in lines]
    agreement = vectors @ slides.T if len(slides) else np.zeros((len(lines), 1))
    row, column = np.unravel_index((worth[:, None] + AGREEMENT * agreement).argmax(), agreement.shape)
    line = lines[row]
    return Item(text=max(sentences(line.text), key=len), evidence=line.evidence, quoted=line.quoted), int(
        column
    ) if len(slides) else None
