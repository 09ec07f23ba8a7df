import pytest
import torch
from transformers import SmolLM3Config, SmolLM3ForCausalLM

from meetsum.engines import causal
from meetsum.engines.causal import NONE, Causal, Memory, Token

PASSAGE, CUES, QUESTIONS = [5, 9, 2, 7, 7, 31], ([3, 4], [8, 1, 6]), ([11, 12], [13])


@pytest.fixture(autouse=True, params=[1, 1000], ids=["plain products", "fused kernel"])
def attention(request, monkeypatch):
    monkeypatch.setattr("meetsum.engines.causal._MANY_QUERIES", request.param)


@pytest.fixture
def models(tmp_path, monkeypatch):
    """The makers' model with random weights, and ours on the same weights, both in plain floats."""
    monkeypatch.setattr(causal, "float_type", lambda: torch.float32)
    monkeypatch.setattr(causal, "torch_device", lambda: "cpu")
    torch.manual_seed(0)
    sizes = {"vocab_size": 40, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 4}
    tokens = dict.fromkeys(("pad_token_id", "bos_token_id", "eos_token_id"), 0)
    config = SmolLM3Config(**sizes, **tokens, num_attention_heads=4, num_key_value_heads=2, initializer_range=0.3)
    theirs = SmolLM3ForCausalLM(config).eval()
    theirs.save_pretrained(tmp_path, max_shard_size="100KB")
    ours = Causal(tmp_path, lambda weight: lambda x: x @ weight.T)
    ours.config["rope_theta"] = config.rope_parameters["rope_theta"]  # where the published file has it
    return theirs, ours


def placed(ids, start, cue=NONE, question=NONE):
    return [Token(token, at, cue, question) for at, token in enumerate(ids, start)]


def scores_after(ours, biases):
    memory = Memory()
    ours.read([(memory, [Token(t, at, bias=biases.get(at, 0.0)) for at, t in enumerate(PASSAGE)])], is_adapted=False)
    return ours.scores(ours.read([(memory, placed(QUESTIONS[0], len(PASSAGE), question=0))], is_adapted=True))[-1]


@torch.no_grad()
def test_questions_that_share_a_passage_are_answered_as_if_each_were_alone(models):
    theirs, ours = models
    memory = Memory()
    cues = [token for n, cue in enumerate(CUES) for token in placed(cue, len(PASSAGE), n)]
    for tokens in (placed(PASSAGE[:4], 0), placed(PASSAGE[4:], 4), cues):
        ours.read([(memory, tokens)], is_adapted=False)
    pairs = [(n, question) for n in range(len(CUES)) for question in QUESTIONS]
    rows = [placed(question, len(PASSAGE + CUES[n]), n, at) for at, (n, question) in enumerate(pairs)]
    scores = ours.scores(ours.read([(memory, [token for row in rows for token in row])], is_adapted=True))
    for (n, question), own in zip(pairs, scores.split([len(row) for row in rows]), strict=True):
        alone = theirs(torch.tensor([PASSAGE + CUES[n] + question])).logits[0, -len(question) :]
        torch.testing.assert_close(own, alone.log_softmax(dim=-1), atol=1e-3, rtol=0)


@torch.no_grad()
def test_a_bias_acts_on_questions_alone(models):
    theirs, ours = models
    count = len(PASSAGE + QUESTIONS[0])
    mask = torch.full((count, count), -torch.inf).triu(1)
    mask[len(PASSAGE) :, 2] += 3.0
    biased = theirs(torch.tensor([PASSAGE + QUESTIONS[0]]), attention_mask=mask[None, None]).logits[0, -1]
    torch.testing.assert_close(scores_after(ours, {2: 3.0}), biased.log_softmax(dim=-1), atol=1e-3, rtol=0)
    assert not torch.allclose(scores_after(ours, {2: 3.0}), scores_after(ours, {}), atol=1e-2)
