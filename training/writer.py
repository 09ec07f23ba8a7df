"""Rebuild the writer's weights, after the spotter's: python -m training.writer"""

import random
from collections import Counter, defaultdict

import numpy as np
import torch

from meetsum.engines.meaning import Meaning
from meetsum.engines.seq2seq import Seq2Seq
from meetsum.engines.spotter import Spotter
from meetsum.meeting import Turn
from meetsum.progress import ignore
from meetsum.salience import score_turns
from meetsum.writing.talk import Talk
from meetsum.writing.tuned import prompt_for
from meetsum.writing.wording import tidy
from training import lora
from training.corpus import Script, read_corpus
from training.examples import Example, examples

# How many examples of each kind are drawn; each is seen once.
COUNTS = {
    "action": 760, "decision": 760, "problem": 330, "point": 200, "topic": 400, "next": 40,
    "no action": 170, "no decision": 200, "no problem": 110, "supports": 300, "overturns": 260,
}  # fmt: skip
BATCH = 4
BATCHES_PER_STEP = 2
# The lower half of the encoder stays as it is, which spares a quarter of the work.
LAYERS = (
    r"encoder\.block\.(1[2-9]|2\d)\..*\.(q|k|v|o|wi_1|wo)"
    r"|decoder\..*(SelfAttention\.(v|o)|EncDecAttention\.(q|o)|\.wo)"
)
WORDS_PER_S = 2.5


def talk_of(script: Script, spotter: Spotter) -> Talk:
    speakers, texts = [speaker for speaker, _ in script.turns], [tidy(text) for _, text in script.turns]
    times = np.cumsum([0, *(len(text.split()) / WORDS_PER_S for text in texts)])
    turns, _ = score_turns([Turn(times[i], times[i + 1], str(i), None, text) for i, text in enumerate(texts)], {})
    return Talk(speakers, texts, spotter.tag(speakers, texts, ignore), np.array([turn.salience for turn in turns]))


def all_examples(held_out: bool, rng: random.Random) -> list[Example]:
    spotter, meaning = Spotter(None), Meaning(None)
    return [e for script in read_corpus(held_out) for e in examples(script, talk_of(script, spotter), meaning, rng)]


def draw(pool: list[Example], rng: random.Random) -> list[Example]:
    kinds = defaultdict(list)
    for example in rng.sample(pool, len(pool)):
        kinds[example.kind].append(example)
    return [example for kind, count in COUNTS.items() for example in kinds[kind][:count]]


def batch_loss(writer: Seq2Seq, batch: list[Example]) -> torch.Tensor:
    ids, bias = writer.inputs([prompt_for(example.asked) for example in batch])
    answers = [torch.tensor([*writer.tokens(example.answer), writer.model.config.eos_token_id]) for example in batch]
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
    drawn = draw(all_examples(False, rng), rng)
    print(Counter(example.kind for example in drawn), flush=True)
    writer = Seq2Seq(None, trained=False)
    # Batches of like lengths need little padding.
    drawn.sort(key=lambda e: (len(e.answer) // 70, sum(len(writer.tokens(text)) for text, _ in prompt_for(e.asked))))
    batches = [drawn[first : first + BATCH] for first in range(0, len(drawn), BATCH)]
    rng.shuffle(batches)
    steps = [batches[first : first + BATCHES_PER_STEP] for first in range(0, len(batches), BATCHES_PER_STEP)]
    lora.train(lora.add_adapters(writer.model, LAYERS, rank=16), steps, lambda batch: batch_loss(writer, batch), 7e-4)
    lora.save(writer.model, "writer", {})


if __name__ == "__main__":
    main()
