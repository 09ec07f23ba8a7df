import datetime

import pytest

from meetsum.meeting import ChatMessage, Turn, participants_of
from meetsum.minutes import Action, Decision, Item, Minutes, Topic


@pytest.fixture
def minutes():
    turns = (
        Turn(1, 4, "t1", "Ana", "Shall we hold the release?"),
        *(Turn(4 + i, 5 + i, f"f{i}", "Ana", "More talk.") for i in range(60)),
        Turn(65, 69, "t2", "Zoë Ruiz", "Yes. I'll fix R&D's rounding by Thursday."),
    )
    return Minutes(
        title="Billing release",
        date=datetime.date(2026, 3, 10),
        duration=3900,
        participants=participants_of(turns, ["Ana"]),
        turns=turns,
        chat=(ChatMessage("c1", "Ben", 30, "https://example.org/a_b?x=1&y=2"),),
        notes=("The recording is cut short.",),
        summary=(Item(text="The release waits for a fix.", evidence=("t2", "t1")),),
        decisions=(Decision(text="Shall we hold the release?", evidence=("t1",), quoted=True, status="agreed"),),
        actions=(
            Action(
                text="Fix the rounding",
                evidence=("t2",),
                owner="Zoë Ruiz",
                due="by Thursday",
                due_date=datetime.date(2026, 3, 12),
            ),
            Action(text="Tell R&D.", evidence=("t2",)),
        ),
        problems=(Item(text="Totals are wrong.", evidence=("t2",)),),
        topics=(
            Topic(
                title="Rounding",
                start=1,
                end=69,
                contested=True,
                points=(Item(text="It affects yen.", evidence=("t2",)),),
            ),
        ),
        next_meeting=Item(text="Monday at ten.", evidence=("t1",)),
        links=(Item(text="https://example.org/a_b?x=1&y=2", evidence=("c1",)),),
    )
