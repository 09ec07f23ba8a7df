"""Find the plans that a later turn reverses, corrects, hands over or withdraws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from meetsum.engines.meaning import Meaning
from meetsum.writing.excerpts import around
from meetsum.writing.facts import clash
from meetsum.writing.lines import Line, with_names
from meetsum.writing.reconcile import different_dates, different_owners, is_same, subject_of
from meetsum.writing.requests import Question, Writer
from meetsum.writing.talk import Talk

MIN_REVISION = 0.03
PLANS_PER_TURN = 4
RELATED_TO_REVISION = 0.35
RELATED_TO_PLAN = 0.6  # a turn that only makes a new plan must be closer to the old one
SURE_TAG = 5.0  # this and the rest are log odds
SURE_VERDICT = 2.0  # the weights were fitted to our own judge, which is seldom surer
NO_OTHER = -1.0
MIN_UNJUDGED = -2.0
MIN_VERDICT = -1.0
MIN_CHAT_VERDICT = 0.4
MAX_BEHIND = 3.0  # the plan that a turn most surely overturns: to move an event is not to drop its tasks
MIN_LOG_ODDS = 0.85  # 7 in 10, since to lose a plan that stands is worse than to list a stale one


class Cues(NamedTuple):
    """Of one plan and one later turn. A judge leans to yes at any reversal, so the rest tell whose it is."""

    revision: float  # the spotter's log odds, at the turn or beside it
    recap: float
    nearness: float
    likeness: float  # of meaning, between the plan and the turns around
    named: float  # how much of the plan's subject those turns say
    rival: float  # likeness to a new plan there with other facts, another owner or another date
    own_task: float  # the speaker took this task on
    verdict: float = 0.0  # the judge's log odds
    others: float = 0.0  # its highest for another plan


# Printed by `python -m training.reversals`.
BIAS = -3.12
WEIGHTS = Cues(
    revision=0.54, recap=-5.05, nearness=-3.7, likeness=3.89, named=2.54, rival=4.06, own_task=1.42,
    verdict=2.2, others=-1.64,
)  # fmt: skip


@dataclass(frozen=True)
class Suspect:
    plan: Line
    turn: int
    cues: Cues

    @property
    def log_odds(self) -> float:
        return BIAS + float(np.dot(WEIGHTS, self.cues))

    @property
    def is_plausible(self) -> bool:
        """Whatever the judge says."""
        return replace(self, cues=self.cues._replace(verdict=0, others=0)).log_odds >= MIN_UNJUDGED


def overturned(items: Sequence[Line], talk: Talk, writer: Writer, meaning: Meaning) -> dict[Line, int]:
    """Map each overturned plan, and its earlier repeats, to the turn that overturns it."""
    plans = plans_in(items)
    open_turns = [group for group in suspects(plans, talk, meaning) if any(one.is_plausible for one in group)]
    least = MIN_VERDICT if writer.is_tuned else MIN_CHAT_VERDICT
    likely = [one for one in judged(open_turns, talk, writer) if one.is_plausible and one.cues.verdict >= least]
    surest = {one.turn: one.log_odds for one in sorted(likely, key=lambda one: one.log_odds)}
    lost = [one for one in likely if one.log_odds >= max(MIN_LOG_ODDS, surest[one.turn] - MAX_BEHIND)]
    vectors = _vectors(plans if lost else [], meaning)
    return {
        twin: one.turn
        for one in lost
        for twin in plans
        if twin == one.plan
        or (twin.anchor < one.turn - 1 and is_same(twin, one.plan, vectors[twin] @ vectors[one.plan], talk))
    }


def plans_in(items: Sequence[Line]) -> list[Line]:
    return [item for item in items if item.task in ("decision", "action", "next")]


def suspects(plans: Sequence[Line], talk: Talk, meaning: Meaning) -> Iterator[list[Suspect]]:
    """Yield, for each turn that may change a plan, the few earlier plans that it bears on most."""
    vectors = _vectors(plans, meaning)
    said = cache(lambda turn: meaning.embed([talk.texts[turn]])[0])
    revising = set(np.flatnonzero(talk.tag("revision") >= MIN_REVISION).tolist())
    for turn in sorted(revising | {plan.anchor for plan in plans}):
        related: dict[Suspect, float] = {}
        made = [plan for plan in plans if turn - 1 <= plan.anchor <= turn + 2]
        refuses = any(plan.anchor == turn and plan.status == "rejected" for plan in made)
        for plan in (plan for plan in plans if plan.anchor < turn and talk.texts[turn]):
            if refuses and plan.status == "rejected":  # to refuse again reverses nothing
                continue
            window = range(max(plan.anchor + 1, turn - 3), min(len(talk.texts), turn + 2))
            rivals = (new for new in made if new.anchor > plan.anchor and new.task == plan.task)
            alike, rival = max(
                ((float(vectors[plan] @ vectors[new]), new) for new in rivals), key=lambda x: x[0], default=(0.0, plan)
            )
            share = _share_named(plan, window, talk)
            cues = Cues(
                revision=_log_odds(talk.tag("revision")[window[-3:]].max(), SURE_TAG) if talk.in_english else 0.0,
                recap=float(talk.tag("recap")[turn]),
                nearness=(turn - plan.anchor) ** -0.5,
                likeness=max(float(said(at) @ vectors[plan]) for at in window),
                named=share**0.5,
                rival=alike * _differ(plan, rival, talk),
                own_task=float(plan.task == "action" and talk.speakers[turn] == talk.speakers[plan.anchor]),
            )
            related[Suspect(plan, turn, cues)] = max(cues.likeness, alike) + 0.3 * (share + cues.nearness)
        least = RELATED_TO_REVISION if turn in revising else RELATED_TO_PLAN
        ranked = sorted(related, key=related.__getitem__, reverse=True)
        yield [one for one in ranked[:PLANS_PER_TURN] if related[one] >= least]


def judged(groups: Sequence[list[Suspect]], talk: Talk, writer: Writer) -> Iterator[Suspect]:
    asked = [one for group in groups for one in group]
    questions = [
        Question("overturns", around(talk, one.turn, "decision", share=0.5), with_names(one.plan.text)) for one in asked
    ]
    answered = zip(asked, (_log_odds(yes, SURE_VERDICT) for yes in writer.judge(questions)), strict=True)
    for _, group in groupby(answered, key=lambda pair: pair[0].turn):
        verdicts = dict(group)
        for one, verdict in verdicts.items():
            others = max((yes for other, yes in verdicts.items() if other != one), default=NO_OTHER)
            yield replace(one, cues=one.cues._replace(verdict=verdict, others=others))


def _vectors(plans: Sequence[Line], meaning: Meaning) -> dict[Line, np.ndarray]:
    return dict(zip(plans, meaning.embed([with_names(plan.text) for plan in plans]), strict=True))


def _share_named(plan: Line, turns: range, talk: Talk) -> float:
    weights = {stem: talk.rarity.get(stem, 0.0) for stem in subject_of(plan)}
    named = sum(weight for stem, weight in weights.items() if any(stem in talk.stems[turn] for turn in turns))
    return named and named / sum(weights.values())


def _differ(old: Line, new: Line, talk: Talk) -> bool:
    is_other_outcome = old.status != new.status or clash(with_names(old.text), with_names(new.text))
    return is_other_outcome or different_owners(old, new, talk) or different_dates(old, new)


def _log_odds(probability: float, most: float) -> float:
    return float(np.clip(np.log((probability + 1e-9) / (1 - probability + 1e-9)), -most, most))
