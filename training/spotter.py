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
from training.corpus import Script
from training.recut import in_sentences
from training.tagged import Tagged, from_script, labelled, roughened

# The windows drawn from each kind of meeting. Real talk teaches most, but holds few items.
ROUNDS = (
    {"short": 520, "call": 120, "icsi": 200, "ami": 120},
    {"short": 180, "call": 300, "part": 80, "icsi": 380, "ami": 260},
    {"short": 160, "call": 160, "part": 320, "icsi": 380, "ami": 260},
)
IN_SENTENCES = 0.35  # the share of meetings
WINDOWS_PER_STEP = 3
LAYERS = r".*layer\.([7-9]|1\d)\..*(query|value|dense)"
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


def draw(scripts: list[Script], counts: dict[str, int], spotter: Spotter, rng: random.Random) -> list[Window]:
    """Draw windows without repeats, those with a rare tag more readily."""
    rare = [TAGS.index(tag) for tag in ("decision", "action", "revision", "next")]
    drawn = []
    for kind, count in counts.items():
        cut = (in_sentences(s) if rng.random() < IN_SENTENCES else s for s in scripts if s.kind == kind)
        pool = [window for script in cut for window in windows(roughened(from_script(script), rng), spotter, rng)]
        drawn += sorted(pool, key=lambda w: rng.expovariate(1 + 4 * (w.targets[:, rare] == 1).any()))[:count]
    rng.shuffle(drawn)
    return drawn


def report(name: str, meetings: list[Tagged], spotter: Spotter) -> None:
    found = np.concatenate([spotter.tag(m.speakers, [tidy(text) for text in m.texts], ignore) for m in meetings])
    targets = np.concatenate([meeting.targets for meeting in meetings]) == 1
    scored = (i for i in range(len(TAGS)) if targets[:, i].any())
    print(name, {TAGS[i]: round(float(average_precision_score(targets[:, i], found[:, i])), 2) for i in scored})


def main() -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    spotter = Spotter(None, trained=False)
    torch.nn.init.constant_(spotter.head.bias, -2.0)

    def loss(window: Window) -> torch.Tensor:
        scores = spotter.scores(window.speakers, window.tokens)
        targets = torch.from_numpy(window.targets).to(scores.device)
        weights = ~targets.isnan() * torch.where(targets == 1, POSITIVE_WEIGHT, 1.0)
        total = torch.nn.functional.binary_cross_entropy_with_logits(
            scores, targets.nan_to_num(), weights, reduction="sum"
        )
        return total / (len(TAGS) * max(12, len(targets)))

    parameters = [*lora.add_adapters(spotter.encoder, LAYERS, rank=16), *spotter.head.parameters()]
    training = labelled(False)
    drawn = (window for counts in ROUNDS for window in draw(training, counts, spotter, rng))
    count = sum(sum(counts.values()) for counts in ROUNDS) // WINDOWS_PER_STEP
    lora.train(parameters, zip(*[drawn] * WINDOWS_PER_STEP, strict=False), count, loss, rate=4e-4)
    lora.save(spotter.encoder, "spotter", spotter.head.state_dict())
    scripts = labelled(True)
    for kind in sorted({script.kind for script in scripts}):
        report(f"Average precision, {kind}:", [from_script(s) for s in scripts if s.kind == kind], spotter)


if __name__ == "__main__":
    main()
