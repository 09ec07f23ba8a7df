"""Tags much like the spotter's, for cutting the writer's excerpts, at a hundredth of the cost of running it."""

import random

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import Ridge

from meetsum.meeting import Turn
from meetsum.salience import score_turns
from meetsum.writing.talk import Talk
from meetsum.writing.wording import tidy
from training.corpus import Script
from training.tagged import from_script

WORDS_PER_S = 2.5


class RoughTagger:
    """The labels, made unsure, plus the false alarms of a model that sees only pairs of words."""

    def __init__(self, scripts: list[Script]) -> None:
        self._words = HashingVectorizer(ngram_range=(1, 2), n_features=2**16, binary=True, token_pattern=r"[\w']+")
        said = self._words.transform(text for script in scripts for _, text in script.turns)
        targets = np.concatenate([from_script(script).targets for script in scripts])
        self._model = Ridge(alpha=8.0, max_iter=20).fit(said, np.nan_to_num(targets))

    def talk_of(self, script: Script, rng: random.Random) -> Talk:
        known = np.nan_to_num(from_script(script).targets)
        known *= np.random.default_rng(rng.getrandbits(32)).uniform(0.3, 1, known.shape)
        guessed = self._model.predict(self._words.transform(tidy(text) for _, text in script.turns)).clip(0, 1)
        return talk_with(script, np.maximum(known, guessed))


def turns_of(script: Script) -> list[Turn]:
    times = np.cumsum([0, *(len(text.split()) / WORDS_PER_S for _, text in script.turns)])
    return [Turn(times[i], times[i + 1], str(i), *turn) for i, turn in enumerate(script.turns)]


def talk_with(script: Script, tags: np.ndarray) -> Talk:
    turns, _ = score_turns(turns_of(script), {})
    speakers, texts = [turn.speaker for turn in turns], [tidy(turn.text) for turn in turns]
    return Talk(speakers, texts, tags, np.array([turn.salience for turn in turns]))
