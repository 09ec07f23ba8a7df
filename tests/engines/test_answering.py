import pytest
import torch

from meetsum.engines import answering
from meetsum.engines.answering import Page, answers
from meetsum.engines.causal import Token

REFUSE, END, LONGEST = 3, 17, 12


def page_of(passage, questions):
    shared = [Token(token, at) for at, token in enumerate(passage)]
    return Page(shared, [shared[-1]._replace(question=n).followed_by(ids) for n, ids in enumerate(questions)])


def alone(model, ids):
    first = model(torch.tensor([ids])).logits[0, -1].softmax(dim=-1)
    written = model.generate(
        torch.tensor([ids]), max_new_tokens=LONGEST, do_sample=False, eos_token_id=END, begin_suppress_tokens=[REFUSE]
    )
    return [token for token in written[0, len(ids) :].tolist() if token != END], 1 - float(first[REFUSE])


@pytest.mark.parametrize(("step", "kept"), [(2, 0), (7, 150), (500, 10_000)])
@torch.no_grad()
def test_each_answer_is_what_the_makers_model_writes_for_that_question_alone(tiny_readers, monkeypatch, step, kept):
    theirs, ours = tiny_readers
    for name, value in {"STEP_TOKENS": step, "KEPT_TOKENS": kept, "MAX_ANSWER_TOKENS": LONGEST}.items():
        monkeypatch.setattr(answering, name, value)
    monkeypatch.setattr(answering, "USUAL_ANSWER_TOKENS", 0)  # so that the memory must grow
    monkeypatch.setattr("meetsum.engines.causal._SPARE_TOKENS", 2)
    asked = [
        (torch.randint(1, 40, (length,)).tolist(), torch.randint(1, 40, (count, 3)).tolist())
        for length, count in [(20, 3), (5, 1), (31, 4), (9, 2)]
    ]
    replies = dict(answers(ours, (page_of(*one) for one in asked), REFUSE, END))
    for place, (passage, questions) in enumerate(asked):
        for question, reply in zip(questions, replies[place], strict=True):
            ids, willing = alone(theirs, passage + question)
            assert (reply.ids, reply.willing) == (ids, pytest.approx(willing, abs=1e-3))


def test_passages_are_taken_up_only_as_earlier_ones_are_done(tiny_readers, monkeypatch):
    monkeypatch.setattr(answering, "KEPT_TOKENS", 300)
    begun = []
    pages = (begun.append(n) or page_of([5, 9] * 20, [[4]]) for n in range(20))
    at_once = [len(begun) - done for done, _ in enumerate(answers(tiny_readers[1], pages, REFUSE, END))]
    assert (len(at_once), max(at_once)) == (20, 3)
