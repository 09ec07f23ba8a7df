"""The invented meeting with which a chat model is shown what to answer."""

from dataclasses import replace

from meetsum.writing.requests import Said, Task

POTTERY = tuple(
    Said(index, f"Person{speaker}", text)
    for index, (speaker, text) in enumerate(
        [
            (1, "Next is the second kiln. Where are we?"),
            (2, "So the old one, um, keeps cracking pots. I rang the maker last week, no luck."),
            (3, "We could just buy a new one, I think that's what we should do."),
            (1, "Not this year, no. There's no money for that."),
            (2, "Hiring is 90 a month. The hired ones are electric, they'll fire overnight."),
            (1, "Okay, any objections? Then let's do that."),
            (3, "Maybe someone could paint the shed too, at some point."),
            (1, "Can you get a quote for it? The hire, I mean."),
            (2, "Sure, I'll do it by Friday."),
            (1, "Good. The glaze we'll leave until we meet again, Tuesday at ten."),
        ]
    )
)
IDLE_TURN = 6
KILN = (POTTERY[0], POTTERY[4], replace(POTTERY[5], marked=True))
# Each a task, its marked turn and the fields of its item. Without turns that only look like items, a model
# says yes to nearly all.
WORKED: list[tuple[Task, int, list[str]]] = [
    ("topic", -1, ["Second kiln", "The old kiln keeps cracking pots, so a second kiln will be hired."]),
    ("action", 1, []),
    ("decision", 2, []),
    ("decision", 3, ["new kiln", "Buying a new kiln this year was rejected.", "rejected"]),
    ("problem", 1, ["old kiln", "The old kiln keeps cracking pots."]),
    ("decision", 4, []),
    ("point", 4, ["hiring a kiln", "Hiring a second kiln costs 90 a month."]),
    ("decision", 5, ["second kiln", "A second kiln will be hired.", "agreed"]),
    ("action", 6, []),
    ("action", 8, ["second kiln", "Get a quote for hiring a second kiln.", "Person2", "by Friday"]),
    ("decision", 9, ["glaze", "The choice of glaze was deferred to the next meeting.", "deferred"]),
    ("next", 9, ["next meeting", "The next meeting is on Tuesday at ten."]),
]
JUDGED = {  # a line for which the answer about KILN is yes, and one for which it is no
    "supports": ("A second kiln will be hired.", "A second kiln will be bought in June."),
    "overturns": ("The pottery will keep to one kiln.", "The glaze will be blue."),
}
