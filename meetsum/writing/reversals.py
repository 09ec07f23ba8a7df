"""Find the plans that a later turn reverses, corrects, hands over or withdraws."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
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
SHORTLIST = 20
PLANS_PER_TURN = 4
RELATED_TO_REVISION = 0.35
RELATED_TO_PLAN = 0.6  # a turn that only makes a new plan must be closer to the old one
SURE_TAG = 5.0  # this and the rest are log odds
SURE_VERDICT = 2.0  # the weights were fitted to our own judge, which is seldom surer
UNTAGGED = -2.0  # the spotter reads only English
NO_OTHER = -1.0
MIN_UNJUDGED = -3.0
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
    revision=0.54, recap=-5.04, nearness=-3.7, likeness=3.89, named=2.54, rival=4.06, own_task=1.42,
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

    def repeats(twin: Line, one: Suspect) -> bool:
        is_its_change = twin.anchor > one.plan.anchor and _differ(one.plan, twin, talk)
        is_before = twin.anchor < one.turn - 1 and not is_its_change
        return is_before and is_same(twin, one.plan, vectors[twin] @ vectors[one.plan], talk)

    return {twin: one.turn for one in lost for twin in plans if twin == one.plan or repeats(twin, one)}


def plans_in(items: Sequence[Line]) -> list[Line]:
    return [item for item in items if item.task in ("decision", "action", "next")]


def suspects(plans: Sequence[Line], talk: Talk, meaning: Meaning) -> Iterator[list[Suspect]]:
    """Yield, for each turn that may change a plan, the few earlier plans that it bears on most."""
    vectors = meaning.embed([with_names(plan.text) for plan in plans])
    anchors, tasks = np.array([plan.anchor for plan in plans]), np.array([plan.task for plan in plans])
    rejected = np.array([plan.status == "rejected" for plan in plans], bool)
    revising = set(np.flatnonzero(talk.tag("revision") >= MIN_REVISION).tolist())

    @lru_cache(maxsize=8)
    def likeness_to(turn: int) -> np.ndarray:
        return np.where(anchors < turn, vectors @ meaning.embed([talk.texts[turn]])[0], -1)

    for turn in sorted(revising | set(anchors.tolist())):
        # To refuse again reverses nothing.
        earlier = np.flatnonzero((anchors < turn) & ~(rejected & rejected[anchors == turn].any()))
        if not (talk.texts[turn] and earlier.size):
            continue
        window = range(max(0, turn - 3), min(len(talk.texts), turn + 2))
        likeness = np.max([likeness_to(at) for at in window], axis=0)
        made = np.flatnonzero((turn - 1 <= anchors) & (anchors <= turn + 2))
        rivalry = vectors @ vectors[made].T * (anchors[:, None] < anchors[made]) * (tasks[:, None] == tasks[made])
        alike = rivalry.max(axis=1, initial=0)
        related = {}
        for at in earlier[np.argsort(-np.maximum(likeness, alike)[earlier])[:SHORTLIST]]:
            rival = alike[at] and alike[at] * _differ(plans[at], plans[made[rivalry[at].argmax()]], talk)
            cues = _cues(plans[at], turn, window, float(likeness[at]), float(rival), talk)
            nearby = 0.3 * (cues.named**2 + cues.nearness)
            related[Suspect(plans[at], turn, cues)] = max(likeness[at], alike[at]) + nearby
        least = RELATED_TO_REVISION if turn in revising else RELATED_TO_PLAN
        ranked = sorted(related, key=related.__getitem__, reverse=True)
        yield [one for one in ranked[:PLANS_PER_TURN] if related[one] >= least]


def _cues(plan: Line, turn: int, window: range, likeness: float, rival: float, talk: Talk) -> Cues:
    since = range(max(plan.anchor + 1, window.start), window.stop)
    speaker = talk.speakers[turn]
    return Cues(
        revision=_log_odds(talk.tag("revision")[since[-3:]].max(), SURE_TAG) if talk.in_english else UNTAGGED,
        recap=float(talk.tag("recap")[turn]),
        nearness=(turn - plan.anchor) ** -0.5,
        likeness=likeness,
        named=_share_named(plan, since, talk) ** 0.5,
        rival=rival,
        own_task=float(plan.task == "action" and speaker is not None and speaker == talk.speakers[plan.anchor]),
    )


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
    is_other_outcome = old.status != new.status or (
        talk.in_english and clash(with_names(old.text), with_names(new.text))
    )
    return is_other_outcome or different_owners(old, new, talk) or different_dates(old, new)


def _log_odds(probability: float, most: float) -> float:
    return float(np.clip(np.log((probability + 1e-9) / (1 - probability + 1e-9)), -most, most))
