import pytest
import torch

from meetsum.engines.causal import NONE, Memory, Token

PASSAGE, CUES, QUESTIONS = [5, 9, 2, 7, 7, 31], ([3, 4], [8, 1, 6]), ([11, 12], [13])


@pytest.fixture(autouse=True, params=[(), ("cpu",)], ids=["plain products", "fused kernel"])
def attention(request, monkeypatch):
    monkeypatch.setattr("meetsum.engines.attention._FUSED_ON", request.param)


def placed(ids, start, cue=NONE, question=NONE):
    return [Token(token, at, cue, question) for at, token in enumerate(ids, start)]


def scores_after(ours, biases):
    memory = Memory()
    ours.read([(memory, [Token(t, at, bias=biases.get(at, 0.0)) for at, t in enumerate(PASSAGE)])])
    return ours.scores(ours.read([(memory, placed(QUESTIONS[0], len(PASSAGE), question=0))]))[-1]


@torch.no_grad()
def test_questions_that_share_a_passage_are_answered_as_if_each_were_alone(tiny_readers):
    theirs, ours = tiny_readers
    memory = Memory()
    cues = [token for n, cue in enumerate(CUES) for token in placed(cue, len(PASSAGE), n)]
    for tokens in (placed(PASSAGE[:4], 0), placed(PASSAGE[4:], 4), cues):
        ours.read([(memory, tokens)])
    pairs = [(n, question) for n in range(len(CUES)) for question in QUESTIONS]
    rows = [placed(question, len(PASSAGE + CUES[n]), n, at) for at, (n, question) in enumerate(pairs)]
    scores = ours.scores(ours.read([(memory, [token for row in rows for token in row])]))
    for (n, question), own in zip(pairs, scores.split([len(row) for row in rows]), strict=True):
        alone = theirs(torch.tensor([PASSAGE + CUES[n] + question])).logits[0, -len(question) :]
        torch.testing.assert_close(own, alone.log_softmax(dim=-1), atol=1e-3, rtol=0)


@torch.no_grad()
def test_a_bias_acts_on_questions_alone(tiny_readers):
    theirs, ours = tiny_readers
    count = len(PASSAGE + QUESTIONS[0])
    mask = torch.full((count, count), -torch.inf).triu(1)
    mask[len(PASSAGE) :, 2] += 3.0
    biased = theirs(torch.tensor([PASSAGE + QUESTIONS[0]]), attention_mask=mask[None, None]).logits[0, -1]
    torch.testing.assert_close(scores_after(ours, {2: 3.0}), biased.log_softmax(dim=-1), atol=1e-3, rtol=0)
    assert not torch.allclose(scores_after(ours, {2: 3.0}), scores_after(ours, {}), atol=1e-2)


@torch.no_grad()
def test_the_adapter_leaves_a_passage_alone_that_is_read_in_one_step_with_a_question(tiny_readers):
    _, ours = tiny_readers
    plain = scores_after(ours, {})
    ours.adapter = {"1.mix.down": torch.randn(2, 64), "1.mix.up": torch.randn(64, 2)}
    together = ours.read([(Memory(), placed(PASSAGE, 0) + placed(QUESTIONS[0], len(PASSAGE), question=0))])
    torch.testing.assert_close(ours.scores(together)[-1], scores_after(ours, {}), atol=1e-3, rtol=0)
    assert not torch.allclose(plain, scores_after(ours, {}), atol=1e-2)
