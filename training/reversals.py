"""Fit the weights that tell an overturned plan, and test them on set e: python -m training.reversals

It prints `BIAS` and `WEIGHTS` of `meetsum.writing.reversals`. The counts are for the weights that stand there now.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from meetsum.engines.meaning import Meaning
from meetsum.progress import ignore
from meetsum.writing.items import first_drafts
from meetsum.writing.lines import Line, with_names
from meetsum.writing.requests import Writer
from meetsum.writing.reversals import Cues, judged, overturned, plans_in, suspects
from meetsum.writing.spot import spot
from meetsum.writing.talk import Talk
from meetsum.writing.tuned import TunedWriter
from training.corpus import DECISIONS, INVENTED, UNSEEN, Label, Script, read_corpus
from training.rough_talk import talk_with, turns_of

TEST_SET = "e-"
MIN_MATCH = 0.5


@dataclass(frozen=True)
class Drafted:
    talk: Talk
    plans: list[Line]
    ends: dict[Line, list[int]]  # the turns that overturn each plan; one that matches no label is left out


def drafted(script: Script, writer: Writer, meaning: Meaning) -> Drafted:
    talk = talk_with(script, spot(turns_of(script), None, ignore))
    plans = plans_in(first_drafts(talk, writer, ignore))
    return Drafted(talk, plans, ends_of(plans, script, meaning))


def ends_of(plans: Sequence[Line], script: Script, meaning: Meaning) -> dict[Line, list[int]]:
    items = [label for label in script.labels if label.kind in ("action", "next", *DECISIONS)]
    vectors = dict(zip(items, meaning.embed([item.text for item in items]), strict=True))
    ends: dict[Label, list[int]] = {item: [] for item in items}
    for turn, *anchors in (label.turns for label in script.labels if label.kind in ("replaces", "cancels")):
        (said,) = meaning.embed([" ".join(text for _, text in script.turns[max(0, turn - 2) : turn + 1])])
        for anchor in anchors:  # which may hold several items
            if there := [item for item in items if item.turns[0] == anchor]:
                ends[there[int(np.argmax([vectors[item] @ said for item in there]))]].append(turn)

    found = {}
    for plan, vector in zip(plans, meaning.embed([with_names(plan.text) for plan in plans]), strict=True):
        repeats = (label.turns for label in script.labels if label.kind == "again" and label.turns[0] == plan.anchor)
        anchors = [plan.anchor - 1, plan.anchor + 1, *(turn for turns in repeats for turn in turns)]
        match = {
            item: vectors[item] @ vector
            + 0.15 * (item.turns[0] == plan.anchor)
            + 0.1 * ((item.kind == "action") == (plan.task == "action"))
            for item in items
            if plan.anchor in item.turns or item.turns[0] in anchors
        }
        if match and match[item := max(match, key=match.__getitem__)] >= MIN_MATCH:
            may_be_the_change = plan.anchor != item.turns[0] and any(plan.anchor >= end - 1 for end in ends[item])
            if not may_be_the_change:
                found[plan] = ends[item]
    return found


def fitted(meetings: Sequence[Drafted], writer: Writer, meaning: Meaning) -> tuple[float, Cues]:
    rows = [
        (one.cues, bool(ends))
        for meeting in meetings
        for one in judged(list(suspects(meeting.plans, meeting.talk, meaning)), meeting.talk, writer)
        if (ends := meeting.ends.get(one.plan)) is not None
        if not ends or any(abs(one.turn - end) <= 1 for end in ends)
    ]
    cues, is_stale = map(np.array, zip(*rows, strict=True))
    scale = cues.std(axis=0)
    model = LogisticRegression(max_iter=2000).fit(cues / scale, is_stale)
    return round(float(model.intercept_[0]), 2), Cues(*(model.coef_[0] / scale).round(2).tolist())


def dropped(meetings: Sequence[Drafted], writer: Writer, meaning: Meaning) -> dict[str, str]:
    listed: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for meeting in meetings:
        gone = overturned(meeting.plans, meeting.talk, writer, meaning)
        for plan, ends in meeting.ends.items():
            kind = "standing" if not ends else "stale tasks" if plan.task == "action" else "stale decisions"
            listed[kind] += 1
            lost[kind] += plan in gone
    return {kind: f"{lost[kind]} of {count}" for kind, count in sorted(listed.items())}


def main() -> None:
    writer, meaning = TunedWriter(None), Meaning(None)
    # The spotter and the judge are too sure of the meetings that they were trained on.
    scripts = read_corpus(UNSEEN) + [one for one in read_corpus(INVENTED, held_out=True) if one.kind != "part"]
    fitting = [drafted(one, writer, meaning) for one in scripts if not one.name.startswith(TEST_SET)]
    testing = [drafted(one, writer, meaning) for one in scripts if one.name.startswith(TEST_SET)]
    print("BIAS = {}\nWEIGHTS = {}".format(*fitted(fitting, writer, meaning)))
    print("Dropped where fitted:", dropped(fitting, writer, meaning))
    print("Dropped in the test:", dropped(testing, writer, meaning))


if __name__ == "__main__":
    main()
