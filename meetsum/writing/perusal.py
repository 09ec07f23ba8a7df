"""Ask for a meeting's items, topics and points in one go, of a writer that reads whole passages."""

from collections.abc import Sequence

from meetsum.writing.digest import POINTS, Brief, point_turns, worth_telling
from meetsum.writing.items import likely_turns
from meetsum.writing.lines import Line
from meetsum.writing.passages import marking, passages
from meetsum.writing.reconcile import NEARBY_TURNS, subject_of
from meetsum.writing.requests import Excerpt, Task
from meetsum.writing.talk import Talk
from meetsum.writing.wording import content
from meetsum.writing.write import ITEMS, Candidate, candidate_at

# This writer sees more than the spotter, so it is asked about less likely turns, and its word counts for more.
MIN_LIKELIHOOD: dict[Task, float] = {"decision": 0.12, "action": 0.15, "problem": 0.3}
# It can join a decision to the wrong subject in its passage, so a tuned writer also words one that is plainly spoken
# from a short excerpt. The next meeting, which passages seldom showed it, is worded only so.
PLAIN_LIKELIHOOD: dict[Task, float] = {"decision": 0.9, "next": 0.25}
PLAIN_WORTH = 0.3  # with less, such a line only fills a gap
SPOTTERS_SHARE = 0.6
REWORDED = 0.6


def candidates(talk: Talk, brief: Brief, is_tuned: bool = True) -> list[Candidate]:
    likely = likely_turns(talk, MIN_LIKELIHOOD)
    anchors = {turn for turn, task in likely if talk.likelihood(task)[turn] >= 0.5}
    asked = [candidate_at(talk, *one) for one in likely_turns(talk, PLAIN_LIKELIHOOD) if is_tuned or one[1] == "next"]
    most = POINTS[brief.length]
    for topic in brief.topics:
        cut = passages(talk, topic)
        wanted = sorted({(turn, task) for turn, task in likely if turn in topic})
        if worth_telling(talk, topic) or wanted:
            # More is asked than is shown, since many a gist fails its checks.
            gists = _gists(talk, cut)[:most]
            points = point_turns(talk, topic, anchors, most if cut[1:] else max(1, most - 1))
            asked += gists
            wanted += [(turn, "point") for turn in points]
        asked += [_at(talk, passage, *one) for passage in cut for one in wanted if one[0] in _own(passage)]
    return asked


def chosen_items(asked: Sequence[Candidate], written: Sequence[list[Line]]) -> list[Line]:
    found = [(one, line) for one, lines in zip(asked, written, strict=True) for line in lines if line.task in ITEMS]
    short = {(line.anchor, line.task): line for one, line in found if not one.is_passage}
    sure = {place for place, line in short.items() if line.score >= PLAIN_WORTH and not line.quoted}
    read = [line for one, line in found if one.is_passage and (line.anchor, line.task) not in sure]
    taken = {(line.anchor, line.task) for line in read}
    plain = [line for one, line in found if not one.is_passage and (line.anchor, line.task) not in taken]
    return _without_tasks_as_decisions(plain + read)


def _without_tasks_as_decisions(found: Sequence[Line]) -> list[Line]:
    """Drop a decision that only rewords a surer action, as a turn may be asked for both."""

    def rewords(decision: Line, action: Line) -> bool:
        said, task = subject_of(decision), subject_of(action)
        is_near = abs(decision.anchor - action.anchor) <= NEARBY_TURNS
        # Pricing what was chosen is not choosing it.
        tells_task = bool(said & content(action.text.split()[0])) or len(said & task) >= REWORDED * len(task)
        return is_near and action.score > decision.score and tells_task and len(said & task) >= REWORDED * len(said)

    actions = [line for line in found if line.task == "action"]
    return [line for line in found if line.status != "agreed" or not any(rewords(line, one) for one in actions)]


def _own(passage: Excerpt) -> list[int]:
    return [said.index for said in passage if not said.aside]


def _gists(talk: Talk, cut: Sequence[Excerpt]) -> list[Candidate]:
    """The weightiest passage comes first."""
    ranked = sorted(filter(_own, cut), key=lambda passage: -talk.weight(_own(passage)))
    return [_whole("topic", 1, passage) for passage in ranked]


def _at(talk: Talk, passage: Excerpt, turn: int, task: Task) -> Candidate:
    return _whole(task, float(talk.likelihood(task)[turn]) ** SPOTTERS_SHARE, marking(passage, turn))


def _whole(task: Task, likelihood: float, passage: Excerpt) -> Candidate:
    return Candidate(task, likelihood, lambda _: passage, is_passage=True)
