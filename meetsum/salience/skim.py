"""From the chosen clips to what is played, and its chapters."""

import heapq
from collections.abc import Sequence
from itertools import pairwise

from meetsum.cut import Cut
from meetsum.meeting import Chapter, Span, merge_spans
from meetsum.minutes import Topic
from meetsum.salience.objective import Objective
from meetsum.spans import seconds_in

MIN_CHAPTER_S = 2.0


def cut_of(objective: Objective, chosen: Sequence[int]) -> Cut:
    """Time that is too little for another clip goes to the best passages beside those chosen."""
    passages = objective.passages
    played = {place for clip in chosen for place in objective.clips[clip]}
    spans = [Span(passages[clip[0]].start, passages[clip[-1]].end) for clip in (objective.clips[c] for c in chosen)]
    left_s = objective.budget_s - seconds_in(spans)
    waiting: list[tuple[float, int, Span]] = []

    def offer_neighbours(place: int) -> None:
        for other in {place - 1, place + 1} - played:
            if 0 <= other < len(passages) and passages[other].stretch == passages[place].stretch:
                own, new = passages[place], passages[other]
                span = Span(own.end, new.end) if other > place else Span(new.start, own.start)
                heapq.heappush(waiting, (-objective.passage_worth[other] / span.duration, other, span))

    for place in played:
        offer_neighbours(place)
    while waiting:
        _, place, span = heapq.heappop(waiting)
        if place not in played and span.duration <= left_s:
            played.add(place)
            spans.append(span)
            left_s -= span.duration
            offer_neighbours(place)
    return Cut(tuple(merge_spans(spans)))


def chapters_of(topics: Sequence[Topic], cut: Cut) -> list[Chapter]:
    """Give a chapter to each topic of which enough is played. They follow one another from start to end."""
    heard = [topic for topic in topics if cut.placed(topic.end) - cut.placed(topic.start) >= MIN_CHAPTER_S]
    edges = [0.0, *(cut.placed(topic.start) for topic in heard[1:]), cut.duration]
    return [Chapter(*times, topic.title) for topic, times in zip(heard, pairwise(edges), strict=False)]
