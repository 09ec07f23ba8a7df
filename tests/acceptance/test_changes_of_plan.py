import pytest

import meetsum

TALK = """\
Ines: Right, the spring fair. We still have no marquee.
Tom: I'll get three quotes for the marquee by Friday.
Ines: Thanks. And the raffle, we're out of tickets.
Bea: I'll order five hundred raffle tickets tomorrow.
Ines: Good. The council wants to be told about the road.
Kofi: I'll write to the council about closing the road this week.
Ines: Lovely. How did the cake stall do last year?
Bea: It took about two hundred pounds, and we had sold out by noon.
Kofi: People queued right round the hall for it.
{}
Ines: That's everything, then. Thanks, all.
"""
OWNERS = {"marquee": ["Tom"], "raffle": ["Bea"], "council": ["Kofi"]}


@pytest.mark.parametrize(
    ("later", "changed"),
    [
        (
            "Tom: Sorry, I've just seen that I'm away all week, so I can't do the marquee quotes.\n"
            "Kofi: Give that to me, then. I'll get the three marquee quotes instead, by Monday.",
            {"marquee": ["Kofi"]},
        ),
        (
            "Kofi: Hang on, there's a whole box of raffle tickets in the cupboard.\n"
            "Bea: Oh, then I won't order any raffle tickets after all. Cross that off.",
            {"raffle": []},
        ),
        ("Kofi: Do we really need three quotes for the marquee?\nInes: Yes, the rules say three. That stands.", {}),
        ("Bea: Actually, no, I tell a lie. The cake stall took three hundred, not two.", {}),
    ],
    ids=["handed over", "withdrawn", "doubted", "another matter corrected"],
)
def test_a_task_is_listed_only_as_it_stands_at_the_end(tmp_path, later, changed):
    source = tmp_path / "fair.txt"
    source.write_text(TALK.format(later), encoding="utf-8")
    actions = meetsum.summarize(source).actions
    assert {word: [one.owner for one in actions if word in one.text] for word in OWNERS} == OWNERS | changed


def test_a_decision_may_be_retracted_without_being_named(tmp_path):
    source = tmp_path / "van.txt"
    source.write_text(
        "Ines: Morning. The van broke down twice last month.\n"
        "Tom: The garage says it has a year left in it.\n"
        "Ines: Right, we'll buy a new van this spring. That's decided.\n"
        "Bea: We can't afford it, there's only two thousand in the account.\n"
        "Ines: Really? Okay, scratch that, we're not doing it.\n"
        "Ines: Next, the rota. Bea, can you send it round?\n"
        "Bea: Yes, I'll send the rota tonight.\n",
        encoding="utf-8",
    )
    assert [one.status for one in meetsum.summarize(source).decisions] == ["rejected"]
