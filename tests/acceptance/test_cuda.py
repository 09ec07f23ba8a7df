"""Each model gives on a GPU what it gives on the processor in 32 bits. The weights may be `benchmarks.seeded`."""

import numpy as np
import pytest
import torch

from meetsum.engines import device, table
from meetsum.engines.causal import Memory
from meetsum.engines.chat import ChatModel, Prompt
from meetsum.engines.entities import Entities
from meetsum.engines.extraction import Extraction
from meetsum.engines.reader import Asked, Reader
from meetsum.engines.seq2seq import Seq2Seq
from meetsum.engines.spotter import Spotter
from meetsum.engines.store import fetch
from meetsum.engines.voices import Ge2e
from meetsum.engines.whisper.decoder import Pass
from meetsum.engines.whisper.model import Whisper
from meetsum.progress import ignore

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA GPU")

TURNS = ["The old boiler has cut out again.", "Owen, can you get three quotes for a heat pump?", "Yes, by Friday."]
PROMPT = [(f"{turn}\n", bias) for turn, bias in zip(TURNS, (-1.0, 0.5, 0.0), strict=True)]
SOUNDS = [np.sin(np.arange(48_000, dtype=np.float32) ** 1.3 / rate) / 5 for rate in (90, 400)]


def recogniser():
    model = Whisper("tiny", None)
    windows = [model.encode(sound) for sound in SOUNDS]
    assert model.detect_language(windows) in model.languages
    for guess in model.decode(windows, "en", "Owen") + model.decode(windows, "en", careful=True):
        assert np.isfinite(guess.confidence) and all(0 <= word.start <= word.end <= 3 for word in guess.words)
    decoding = Pass(model._decoder, [window.states for window in windows], 8)
    tokens = torch.tensor([[50258, 50259, 50359]] * 2, device=device.torch_device())
    decoding.read(tokens)
    decoding.keep(torch.tensor([1], device=tokens.device))
    return model._decoder.scores(decoding.read(tokens[:1, :1])[0])


def voices():
    return Ge2e(fetch(table.GE2E, None) / table.GE2E.files[0]).embed(np.stack(SOUNDS))


def spotter():
    return Spotter(None).tag("aab", TURNS, ignore)


def smaller_writer():
    model, prompts = Seq2Seq(None), [PROMPT, PROMPT[:1]]
    assert all(0 <= one.certainty <= 1 for one in model.write(prompts, "none", ignore, [[5, 6], []]))
    assert all(0 <= yes <= 1 for yes in model.yes_or_no(prompts))
    return model._read(prompts).first_scores()


def reader():
    model, asked = Reader(None), [Asked(TURNS[2], "Task assigned here:"), Asked(TURNS[0], "Problem raised here:")]
    if device.torch_device() == "cuda":
        assert [len(own) for _, own in model.write([(PROMPT, asked), (PROMPT[:1], asked)], " none")] == [2, 2]
    page = model.page(PROMPT, asked)
    return model.model.scores(model.model.read([(Memory(), page.shared + page.questions[0])]))


def chat():
    model = ChatModel(fetch(table.chat_model("HuggingFaceTB/SmolLM2-135M-Instruct"), None))
    prompts = [Prompt([{"role": "user", "content": turn}], [(turn, bias)]) for turn, bias in PROMPT]
    return [yes for _, yes in model.answer(prompts, 'Answer: "yes", because', 5)]


def names():
    return [[tag.person, tag.organisation, tag.place] for line in Entities(None).tag(TURNS, ignore) for tag in line]


def answers():
    return [odds for odds, _, _ in Extraction(None).mark("Who will get the quotes?", TURNS)]


def on(machine, has_bfloat16, work):
    with pytest.MonkeyPatch.context() as patch, torch.inference_mode():
        patch.setattr(torch.cuda, "is_available", lambda: machine == "cuda")
        patch.setattr("meetsum.engines.linear.has_integers", lambda: False)
        for module in ("device", "chat"):
            patch.setattr(f"meetsum.engines.{module}.has_bfloat16", lambda: has_bfloat16)
        device.torch_device.cache_clear()
        assert device.torch_device() == machine
        found = torch.as_tensor(work()).float().cpu()
    device.torch_device.cache_clear()
    return found


@pytest.mark.parametrize("work", [recogniser, voices, spotter, smaller_writer, reader, chat, names, answers])
def test_a_gpu_with_or_without_bfloat16_agrees_with_the_processor(work):
    right = on("cpu", False, work)
    for has_bfloat16 in (True, False):
        error = (on("cuda", has_bfloat16, work) - right).square().mean().sqrt()
        print(f"{work.__name__}, bfloat16 {has_bfloat16}: {error:.4f} of {right.std():.4f}")
        assert error < 0.02 + 0.1 * right.std()
