import pytest

from meetsum.meeting import Turn
from meetsum.minutes import Action, Decision, Minutes
from meetsum.writing.typed import with_typed


@pytest.mark.parametrize(("writer", "decisions"), [("Ana", 1), ("Bo", 0), ("Onlooker", 0)])
def test_a_typed_decision_must_come_from_who_leads_the_talk_but_a_task_need_not(writer, decisions):
    speakers = ["Ana", "Bo", "Ana", "Cy", "Ana", "Di"] * 10
    turns = tuple(Turn(n, n + 1, f"t{n}", who, "Here is what I have.") for n, who in enumerate(speakers))
    typed = Minutes(
        title="T",
        duration=60,
        turns=(Turn(5, 5, "c1", writer, "We are not buying the van. I'll ring the garage."),),
        decisions=(Decision(text="The van will not be bought.", evidence=("c1",), status="rejected"),),
        actions=(Action(text="Ring the garage.", evidence=("c1",)),),
    )
    joined = with_typed(Minutes(title="T", duration=60, turns=turns), typed)
    assert (len(joined.decisions), len(joined.actions)) == (decisions, 1)
