"""Rebuild the spotter's weights: python -m training.spotter"""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.metrics import average_precision_score

from meetsum.engines.spotter import TAGS, WINDOW_TOKENS, Spotter
from meetsum.progress import ignore
from meetsum.writing.wording import tidy
from training import lora
from training.corpus import read_corpus
from training.tagged import Tagged, from_script, joined, real_meetings, roughened

EPOCHS = 3
REAL_WINDOWS = {"ami": 330, "icsi": 40}  # drawn anew for each epoch
WINDOWS_PER_STEP = 3
LAYERS = r".*layer\.([3-9]|1[01])\..*(query|key|value|dense)"
POSITIVE_WEIGHT = 2.0


@dataclass(frozen=True, eq=False)
class Window:
    speakers: list[str]
    tokens: list[list[int]]
    targets: np.ndarray


def windows(meeting: Tagged, spotter: Spotter, rng: random.Random) -> Iterator[Window]:
    """Cut a meeting into windows, at other places each time."""
    tokens = spotter.tokenize([tidy(text) for text in meeting.texts])
    first, size, limit = 0, 0, rng.randint(WINDOW_TOKENS // 2, WINDOW_TOKENS)
    for index, turn in enumerate([*tokens, [0] * WINDOW_TOKENS]):
        if size + len(turn) + 3 > limit and index > first:
            targets = meeting.targets[first:index].copy()
            if first:  # without what came before, these cannot be told
                targets[0, [TAGS.index("topic"), TAGS.index("decision")]] = np.nan
            yield Window(meeting.speakers[first:index], tokens[first:index], targets)
            first, size, limit = index, 0, WINDOW_TOKENS
        size += len(turn) + 3


def epoch(invented: list[Tagged], real: dict[str, list[Tagged]], spotter: Spotter, rng: random.Random) -> list[Window]:
    drawn = [window for meeting in invented for window in windows(roughened(meeting, rng), spotter, rng)]
    rare = [TAGS.index(tag) for tag in ("decision", "action", "topic")]
    for corpus, count in REAL_WINDOWS.items():
        pool = [w for meeting in real[corpus] for w in windows(joined(meeting, rng.choice([0, 70])), spotter, rng)]
        drawn += rng.choices(pool, [1 + 2 * (np.nansum(w.targets[:, rare]) > 0) for w in pool], k=count)
    rng.shuffle(drawn)
    return drawn


def report(name: str, meetings: list[Tagged], spotter: Spotter) -> None:
    found = np.concatenate([spotter.tag(m.speakers, [tidy(text) for text in m.texts], ignore) for m in meetings])
    targets = np.concatenate([meeting.targets for meeting in meetings]) > 0
    scored = (i for i in range(len(TAGS)) if targets[:, i].any())
    print(name, {TAGS[i]: round(float(average_precision_score(targets[:, i], found[:, i])), 2) for i in scored})


def main() -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    spotter = Spotter(None, trained=False)
    invented = [from_script(script) for script in read_corpus(held_out=False)]
    real = {corpus: real_meetings(corpus, "train") for corpus in REAL_WINDOWS}
    drawn = [window for _ in range(EPOCHS) for window in epoch(invented, real, spotter, rng)]
    torch.nn.init.constant_(spotter.head.bias, -2.0)

    def loss(window: Window) -> torch.Tensor:
        scores = spotter.scores(window.speakers, window.tokens)
        targets = torch.from_numpy(window.targets).to(scores.device)
        weights = ~targets.isnan() * torch.where(targets > 0, POSITIVE_WEIGHT, 1.0)
        total = torch.nn.functional.binary_cross_entropy_with_logits(
            scores, targets.nan_to_num(), weights, reduction="sum"
        )
        return total / (len(TAGS) * max(12, len(targets)))

    parameters = [*lora.add_adapters(spotter.encoder, LAYERS, rank=16), *spotter.head.parameters()]
    steps = [drawn[first : first + WINDOWS_PER_STEP] for first in range(0, len(drawn), WINDOWS_PER_STEP)]
    lora.train(parameters, steps, loss, rate=6e-4)
    lora.save(spotter.encoder, "spotter", spotter.head.state_dict())
    report("Average precision, held out:", [from_script(script) for script in read_corpus(held_out=True)], spotter)


if __name__ == "__main__":
    main()
