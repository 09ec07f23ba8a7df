"""What each passage of a meeting is worth to a skim, and what it covers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from meetsum.engines.spotter import TAGS
from meetsum.minutes import Minutes
from meetsum.salience.clips import Passage
from meetsum.spans import middle
from meetsum.terms import terms

TAG_WEIGHTS = {"decision": 1.0, "action": 1.0, "problem": 0.3, "point": 0.3}
SALIENCE_PER_S = 0.01  # it settles ties, and is all there is in a language without tags
FOCUS_GAIN, FOCUS_PER_S = 3.0, 0.1
LINE_WEIGHTS = {"decisions": 1.0, "actions": 1.0, "problems": 0.5, "summary": 0.5}
POINT_WEIGHT = 0.2
SHARES = (0.5, 0.25, 0.25)  # of coverage: the minutes' lines, the topics, the key terms
KEY_TERMS = 200


class Vocabulary:
    """TF-IDF with each passage as a document, so that no language needs a stop list."""

    def __init__(self, texts: Sequence[str]) -> None:
        spread = Counter(term for text in texts for term in dict.fromkeys(terms(text)))
        self._places = {term: place for place, term in enumerate(spread)}
        self.rarity = np.log((len(texts) + 1) / np.array(list(spread.values()), float))

    def vectors(self, texts: Sequence[str]) -> Any:
        rows = [{self._places[term] for term in terms(text) if term in self._places} for text in texts]
        return incidence(rows, len(self._places)) @ sparse.diags_array(self.rarity)


def incidence(rows: Sequence[Any], width: int) -> Any:
    """Return a sparse matrix with a 1 in each column that a row lists."""
    columns = np.array([column for row in rows for column in sorted(row)], int)
    return sparse.csr_array((np.ones(len(columns)), columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))


def unit_rows(vectors: Any) -> Any:
    return sparse.csr_array(sparse.diags_array(1 / np.sqrt(vectors.power(2).sum(axis=1) + 1e-12)) @ vectors)


def worth_of(
    passages: Sequence[Passage], minutes: Minutes, tags: np.ndarray | None, relevance: np.ndarray | None
) -> np.ndarray:
    """A turn's worth is shared among its passages, by how much of its text each holds."""
    seconds = np.array([turn.duration for turn in minutes.turns])
    worth = SALIENCE_PER_S * seconds * [turn.salience or 0.0 for turn in minutes.turns]
    if tags is not None:
        worth += tags @ [TAG_WEIGHTS.get(tag, 0.0) for tag in TAGS]
    if relevance is not None:
        worth += relevance * (FOCUS_GAIN * worth + FOCUS_PER_S * seconds)
    per_character = worth / [len(turn.text) + 1 for turn in minutes.turns]
    return np.array([sum(per_character[turn] * len(text) for turn, text in p.said.items()) for p in passages])


def subjects_of(
    passages: Sequence[Passage], minutes: Minutes, vocabulary: Vocabulary, vectors: Any
) -> tuple[Any, np.ndarray]:
    """Return which passages (rows) cover which subjects, and the subjects' weights, which sum to at most 1."""
    kinds = [_lines(passages, minutes, vocabulary, vectors), _topics(passages, minutes), _key_terms(vectors)]
    weights = [share * own / (own.sum() or 1) for share, (_, own) in zip(SHARES, kinds, strict=True)]
    return sparse.hstack([covers for covers, _ in kinds], "csr"), np.concatenate(weights)


def _lines(
    passages: Sequence[Passage], minutes: Minutes, vocabulary: Vocabulary, vectors: Any
) -> tuple[Any, np.ndarray]:
    """A line is covered by the passage of its strongest evidence that is most like it."""
    of_turn = defaultdict(list)
    for place, passage in enumerate(passages):
        for turn in passage.said:
            of_turn[minutes.turns[turn].id].append(place)
    lines = [(line, weight) for section, weight in LINE_WEIGHTS.items() for line in getattr(minutes, section)]
    lines += [(point, POINT_WEIGHT) for topic in minutes.topics for point in topic.points]
    rows = []
    for line, _ in lines:
        places = next((of_turn[name] for name in line.evidence if name in of_turn), [])
        likeness = (vectors[places] @ vocabulary.vectors([line.text]).T).toarray()
        rows.append([places[int(likeness.argmax())]] if places else [])
    return incidence(rows, len(passages)).T, np.array([weight for _, weight in lines])


def _topics(passages: Sequence[Passage], minutes: Minutes) -> tuple[Any, np.ndarray]:
    middles = list(map(middle, passages))
    rows = [range(*np.searchsorted(middles, [topic.start, topic.end])) for topic in minutes.topics]
    return incidence(rows, len(passages)).T, np.sqrt([max(0.0, topic.end - topic.start) for topic in minutes.topics])


def _key_terms(vectors: Any) -> tuple[Any, np.ndarray]:
    """Terms that come back, but not everywhere."""
    counts = (vectors > 0).sum(axis=0)
    weights = (vectors.sum(axis=0) / np.maximum(counts, 1)) ** 2 * np.log(np.maximum(counts, 1))
    best = np.argsort(-weights, kind="stable")[:KEY_TERMS]
    return (vectors[:, best] > 0).astype(float), weights[best]
