import pytest

from meetsum.evaluation import bertscore, item_scores, link_scores, rouge, topic_errors
from meetsum.evaluation.references import Corpus, Link, Trap, TrueItem, Truth, Utterance
from meetsum.meeting import Turn
from meetsum.minutes import Action, Decision, Item, Minutes

TURNS = tuple(Turn(100 * i, 100 * i + 10, f"t{i}", "Ana", "words") for i in range(4))


def minutes(**sections):
    return Minutes(title="Site", duration=400, turns=TURNS, **sections)


def decision(text, *evidence):
    return Decision(text=text, evidence=evidence, status="agreed")


def test_lines_pair_one_to_one_so_that_most_are_matched():
    truth = Truth([TrueItem("", [["roof"]], 0), TrueItem("", [["door", "gate"], ["paint"]], 100)], [], [])
    lines = (decision("Paint the roof and gate", "t1"), decision("Fix the roof", "t3"), decision("Buy a van", "t0"))
    scores = item_scores(minutes(decisions=lines), truth)
    assert scores["decisions"] == {"precision": 0.6667, "recall": 1, "f1": 0.8, "matched": 2, "listed": 3, "true": 2}
    assert scores["evidence_right"] == 0.5
    assert scores["actions"]["f1"] is None


def test_owners_and_traps_are_checked():
    true_actions = [TrueItem("", [["roof"]], 0, "Ana Ruiz"), TrueItem("", [["van"], ["friday"]], 0, "Ben")]
    traps = (Trap("actions", [["van"]]), Trap("actions", [["roof"]], unless=("fix",)))
    actions = (
        Action(text="Fix the roof", owner="Ana", evidence=("t0",)),
        Action(text="Book the van", due="Friday", evidence=("gone",)),
    )
    scores = item_scores(minutes(actions=actions), Truth([], true_actions, [], traps=traps))
    assert (scores["owner_right"], scores["traps_fired"], scores["evidence_right"]) == (0.5, 0.5, 0.5)


def test_a_pasted_block_matches_nothing():
    pasted = minutes(problems=(Item(text="the roof " * 30, evidence=()),))
    assert item_scores(pasted, Truth([], [], [TrueItem("", [["roof"]], 0)]))["problems"]["recall"] == 0


def test_only_the_first_cited_turn_counts_and_only_links_to_decisions_and_actions():
    utterances = [Utterance(40, 45), Utterance(141, 150), Utterance(200, 205)]
    links = (Link("decisions", 0, [0]), Link("actions", 0, [1]), Link("abstract", 0, [2]))
    lines = (decision("30 s off", "t0"), decision("31 s off", "t1", "t0"), decision("abstract", "t2"), decision("none"))
    scores = link_scores(minutes(decisions=lines), Corpus(utterances, {}, links))
    assert (scores["precision"], scores["recall"], scores["chance_precision"]) == (0.25, 0.5, 0.25)


@pytest.mark.parametrize(("found", "pk"), [([0, 6], 0), ([2, 6], 0), ([0, 7], 2 / 9), ([], 3 / 9)])
def test_pk_charges_a_near_miss_less_than_no_boundary(found, pk):
    assert topic_errors([0, 6], found, range(12)) == pytest.approx({"pk": pk, "pk_no_boundaries": 3 / 9}, abs=1e-4)


def test_rouge_counts_stems_and_pairs():
    assert rouge("fix the roof", "fixing the door") == {"rouge1": 0.6667, "rouge2": 0.5, "rougeL": 0.6667}


def test_bertscore_prefers_a_paraphrase_to_another_subject():
    reference = "The roof will be repaired in May."
    paraphrase, unrelated = "They fix the roof next spring.", "Tickets cost nine pounds in the foyer."
    assert bertscore(reference, reference)["f1"] == 1
    assert (
        bertscore(reference, paraphrase)["f1"] > bertscore(reference, unrelated)["f1"] > bertscore(reference, "")["f1"]
    )
