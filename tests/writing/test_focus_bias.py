from dataclasses import replace

import numpy as np

from meetsum.engines.seq2seq import Seq2Seq
from meetsum.engines.spotter import TAGS
from meetsum.focus import attention
from meetsum.meeting import Meeting, Turn
from meetsum.progress import ignore
from meetsum.salience import score_turns
from meetsum.sight import TABLE, Look
from meetsum.writing.excerpts import excerpt_of
from meetsum.writing.requests import Request
from meetsum.writing.spot import talk_of
from meetsum.writing.tuned import prompt_for

TURNS = [
    Turn(0, 4, "t1", "Ana", "The boiler in the hall is broken again."),
    Turn(4, 8, "t2", "Bo", "The garden chairs arrived with rusty legs."),
]


def test_only_the_looks_change_and_so_do_the_decoders_attention_and_its_line():
    model = Seq2Seq(None)
    model.model.set_attn_implementation("eager")  # the only one that tells its weights
    for stack in (model.model.encoder, model.model.decoder):
        stack.set_attn_implementation("eager")
    weights = []
    cross_attention = model.model.decoder.block[-1].layer[1].EncDecAttention
    cross_attention.register_forward_hook(lambda *call: weights.append(call[2][-1].float().mean(dim=(0, 1, 2))))

    def written(*targets):
        looks = {who: [Look(0, 4, targets[0]), Look(4, 8, targets[1])] for who in ("Cy", "Dee")}
        turns, shares = score_turns(TURNS, {}, attention(TURNS, looks))
        talk = talk_of(Meeting(title="", duration=8, turns=turns), np.zeros((2, len(TAGS))), shares["focus"])
        request = Request("topic", excerpt_of(replace(talk, bias_per_attention=120), [0, 1]))
        weights.clear()
        (answer,) = model.write([prompt_for(request)], "none", ignore)
        start, middle, end = np.cumsum([len(model.tokens(text)) for text, _ in prompt_for(request)])
        mean = sum(weights) / len(weights)
        return answer.text, mean[start:middle].sum() / mean[start:end].sum()

    (first, on_first), (second, on_first_unwatched) = written("Ana", TABLE), written(TABLE, "Bo")
    assert on_first > 0.9 and on_first_unwatched < 0.1
    assert "boiler" in first and "chairs" not in first
    assert "chairs" in second and "boiler" not in second
