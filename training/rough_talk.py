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
        speakers, texts = [speaker for speaker, _ in script.turns], [tidy(text) for _, text in script.turns]
        times = np.cumsum([0, *(len(text.split()) / WORDS_PER_S for text in texts)])
        turns, _ = score_turns([Turn(times[i], times[i + 1], str(i), None, text) for i, text in enumerate(texts)], {})
        known = np.nan_to_num(from_script(script).targets)
        known *= np.random.default_rng(rng.getrandbits(32)).uniform(0.3, 1, known.shape)
        guessed = self._model.predict(self._words.transform(texts)).clip(0, 1)
        return Talk(speakers, texts, np.maximum(known, guessed), np.array([turn.salience for turn in turns]))
