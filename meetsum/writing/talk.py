"""A meeting as the writing stage reads it: tidied, tagged, and without names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import log

import numpy as np

from meetsum.engines.spotter import TAGS
from meetsum.writing.wording import content

BIAS_PER_SALIENCE = 0.5
BIAS_PER_ATTENTION = 16.0  # chosen by benchmarks.ablation
FEW_TURNS = 3  # added to everyone's, since a short meeting tells little about who chairs it
WEIGHED_TURNS = 6
LIKELY = 0.625  # a turn with such a tag is always put to the writer


@dataclass(frozen=True, eq=False)
class Talk:
    speakers: Sequence[object]  # equal for one person; None if unknown
    texts: Sequence[str]
    tags: np.ndarray  # (turns, TAGS) probabilities
    salience: np.ndarray  # 0 to 1
    relevance: np.ndarray | None = None  # to the user's focus, 0 to 1
    in_english: bool = True
    attention: np.ndarray | None = None  # what focus adds to, or takes from, each turn's salience
    bias_per_attention: float = BIAS_PER_ATTENTION

    def tag(self, name: str) -> np.ndarray:
        return self.tags[:, TAGS.index(name)]

    def likelihood(self, task: str) -> np.ndarray:
        return self.tag(task) * self.authority if task == "decision" and self.in_english else self.tag(task)

    def weight(self, turns: Sequence[int]) -> float:
        """A stretch weighs what its few most important turns do, so that length alone does not count."""
        return float(np.sort(self.importance[turns])[-WEIGHED_TURNS:].sum())

    @cached_property
    def sizes(self) -> np.ndarray:
        """Each turn's length in words; for scripts without spaces, the like in bytes."""
        return np.array([max(len(text.split()), len(text.encode()) // 7) for text in self.texts])

    @cached_property
    def stems(self) -> list[set[str]]:
        return [content(text) for text in self.texts]

    @cached_property
    def rarity(self) -> dict[str, float]:
        """Map each stem to how well it singles out a turn, from 0 to 1."""
        counts = Counter(stem for stems in self.stems for stem in stems)
        most = log(len(self.texts) + 1)
        return {stem: log((len(self.texts) + 1) / count) / most for stem, count in counts.items()}

    @cached_property
    def authority(self) -> np.ndarray:
        """How readily each turn's speaker settles things, from 0.2 to 1: mostly the chair, who most takes the floor."""
        spoken = (speaker for speaker, size in zip(self.speakers, self.sizes, strict=True) if size > 3)
        taken = Counter(speaker for speaker, _ in groupby(spoken))
        most = max(taken.values(), default=1) + FEW_TURNS
        return np.array([min(1, 0.2 + 1.2 * (taken[speaker] + FEW_TURNS) / most) for speaker in self.speakers])

    @cached_property
    def importance(self) -> np.ndarray:
        """How much each turn deserves a place in the minutes."""
        items = np.max([self.tag(name) for name in ("decision", "problem", "support")], axis=0)
        importance = 0.55 * self.tag("point") + 0.3 * items + 0.15 * self.salience
        return importance if self.relevance is None else importance * (1 + 3 * self.relevance)

    @cached_property
    def bias(self) -> np.ndarray:
        """The log of the weight that a writer's attention gives each turn."""
        bias = BIAS_PER_SALIENCE * (self.salience - 0.5) + (0 if self.relevance is None else 0.5 * self.relevance)
        return bias if self.attention is None else bias + self.bias_per_attention * self.attention
