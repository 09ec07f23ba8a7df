"""Rebuild the writer's weights: python -m training.writer"""

import random
from collections import Counter

import torch

from meetsum.engines.meaning import Meaning
from meetsum.engines.seq2seq import Seq2Seq
from meetsum.writing.tuned import plain, prompt_for
from training import lora
from training.corpus import Script
from training.examples import Example, judged, written
from training.recut import in_sentences
from training.rough_talk import RoughTagger
from training.tagged import labelled
from training.verdicts import verdict_examples

# For each round: how readily each kind of meeting is drawn from, and how many examples of each kind are seen, once.
ROUNDS = (
    (
        {"short": 1.0},
        {"action": 760, "decision": 760, "problem": 330, "point": 200, "topic": 400, "next": 40,
         "no action": 170, "no decision": 200, "no problem": 110, "supports": 300, "overturns": 260},
    ),
    (
        {"part": 8.0, "icsi": 5.0, "call": 2.0, "ami": 0.8, "short": 0.4},
        {"action": 1100, "decision": 850, "problem": 220, "point": 260, "topic": 520, "next": 25,
         "no action": 170, "no decision": 190, "no problem": 60, "supports": 60, "overturns": 280, "verdict": 1000},
    ),
)  # fmt: skip
IN_SENTENCES = 0.25  # the share of meetings
RATE = 6e-4
BATCH = 4
BATCHES_PER_STEP = 2
# The lower half of the encoder stays as it is, which spares a quarter of the work.
LAYERS = (
    r"encoder\.block\.(1[2-9]|2\d)\..*\.(q|k|v|o|wi_1|wo)"
    r"|decoder\..*(SelfAttention\.(v|o)|EncDecAttention\.(q|o)|\.wo)"
)


def all_examples(scripts: list[Script], rng: random.Random) -> list[tuple[str, Example]]:
    """Return each example with the kind of meeting that it comes from."""
    tagger, meaning = RoughTagger(scripts), Meaning(None)
    pool = []
    for script in scripts:
        talk = tagger.talk_of(script, rng)
        cut = in_sentences(script) if rng.random() < IN_SENTENCES else script
        found = written(cut, talk if cut is script else tagger.talk_of(cut, rng))
        found += judged(script, talk, meaning, rng) + verdict_examples(script, talk)
        pool += [(script.kind, example) for example in found]
    return pool


def draw(
    pool: list[tuple[str, Example]], weights: dict[str, float], counts: dict[str, int], rng: random.Random
) -> list[Example]:
    order = sorted((pair for pair in pool if pair[0] in weights), key=lambda pair: rng.expovariate(weights[pair[0]]))
    return [e for kind, count in counts.items() for e in [e for _, e in order if e.kind == kind][:count]]


def steps_of(drawn: list[Example], writer: Seq2Seq, rng: random.Random) -> list[list[list[Example]]]:
    """Batch like lengths together, so that they need little padding."""

    def size(example: Example) -> tuple[int, int]:
        answer = len(example.answer)
        return answer > 4 and 1 + answer // 70, sum(len(writer.tokens(text)) for text, _ in prompt_for(example.asked))

    drawn = sorted(drawn, key=size)
    batches = [drawn[first : first + BATCH] for first in range(0, len(drawn), BATCH)]
    rng.shuffle(batches)
    return [batches[first : first + BATCHES_PER_STEP] for first in range(0, len(batches), BATCHES_PER_STEP)]


def batch_loss(writer: Seq2Seq, batch: list[Example]) -> torch.Tensor:
    ids, bias = writer.inputs([prompt_for(example.asked) for example in batch])
    answers = [
        torch.tensor([*writer.tokens(plain(example.answer)), writer.model.config.eos_token_id]) for example in batch
    ]
    labels = torch.nn.utils.rnn.pad_sequence(answers, batch_first=True, padding_value=-100).to(ids.device)
    states = writer.model.encoder(ids, attention_mask=ids > 0).last_hidden_state
    logits = writer.model(
        encoder_outputs=(states,),
        attention_mask=bias[:, None, None, :].to(states.dtype),
        decoder_input_ids=writer.model.prepare_decoder_input_ids_from_labels(labels),
        use_cache=False,
    ).logits
    losses = torch.nn.functional.cross_entropy(logits.float().flatten(0, 1), labels.flatten(), reduction="none")
    losses = losses.view_as(labels)
    # The first token is the verdict (none, yes, no, a decision's status), so it counts for more.
    return (losses.sum() + 2 * losses[:, 0].sum()) / (20 * len(batch))


def main() -> None:
    torch.manual_seed(0)
    rng = random.Random(0)
    pool = all_examples(labelled(held_out=False), rng)
    writer = Seq2Seq(None, trained=False)
    parameters = lora.add_adapters(writer.model, LAYERS, rank=16)
    for weights, counts in ROUNDS:
        drawn = draw(pool, weights, counts, rng)
        print(Counter(example.kind for example in drawn), flush=True)
        steps = steps_of(drawn, writer, rng)
        lora.train(parameters, steps, len(steps), lambda batch: batch_loss(writer, batch), RATE)
    lora.save(writer.model, "writer", {})


if __name__ == "__main__":
    main()
