"""Text alone against text with focus, on AMI, leaving one meeting out: python -m benchmarks.ablation [PART...]"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.stats import bootstrap

from benchmarks.ami_focus import Watched, watched_meetings
from meetsum import Meeting, Settings, salience
from meetsum.evaluation import minutes_scores, read_annotation
from meetsum.focus.turns import SURE_ADDRESSEE, YOU, addressee, attention
from meetsum.progress import ignore
from meetsum.salience.fusion import Fitted
from meetsum.writing.compose import compose
from meetsum.writing.finish import finish
from meetsum.writing.spot import spot, talk_of
from meetsum.writing.writers import choose_writer
from training.fusion import CHOICES, auc, worth

BIASES = (4.0, 16.0)
GAZE_SHARES = (0.1, 0.25, 0.5, 0.75, 0.95)
MAX_WAIT_S = 5.0


def left_out_choices(worths: np.ndarray) -> np.ndarray:
    """Given (meetings, choices), return for each meeting the choice that is best on all the others."""
    return (worths.sum(axis=0) - worths).argmax(axis=1)


def report(name: str, text: Sequence[float] | np.ndarray, focus: Sequence[float] | np.ndarray) -> None:
    gains = np.subtract(focus, text)
    low, high = bootstrap((gains,), np.mean, method="percentile", rng=0).confidence_interval
    print(f"{name}: {np.mean(text):.4f} -> {np.mean(focus):.4f}, {gains.mean():+.4f} ({low:+.4f} to {high:+.4f})")


def fits(meetings: list[Watched]) -> list[Fitted]:
    return [CHOICES[choice] for choice in left_out_choices(worth(meetings))]


def of_salience(meetings: list[Watched]) -> None:
    chosen = fits(meetings)
    for name, noise_share in (("salience AUC", 0), ("salience AUC, focus shuffled", 1)):
        scores = [auc(meeting, [CHOICES[0], fit], noise_share) for meeting, fit in zip(meetings, chosen, strict=True)]
        report(name, *np.transpose(scores))


def of_addressees(meetings: list[Watched]) -> None:
    rows = [np.array(list(_requests(meeting))) for meeting in meetings]
    rates = np.array([own[:, : 1 + len(GAZE_SHARES)].mean(axis=0) for own in rows])
    report("addressee", rates[:, 0], rates[np.arange(len(rates)), 1 + left_out_choices(rates[:, 1:])])
    default = 1 + GAZE_SHARES.index(SURE_ADDRESSEE)
    report("addressee, default", rates[:, 0], rates[:, default])
    pooled = np.vstack(rows)
    sure = pooled[pooled[:, -1]]
    print(f"of {len(pooled)} requests, {len(sure)} say 'you' with a sure gaze: {sure[:, [0, default]].mean(axis=0)}")


def _requests(meeting: Watched) -> Iterator[list[bool]]:
    """For each question or request, yield whether text, then gaze at each share, finds the next speaker."""
    acts = [utterance.get("act") or "" for utterance in meeting.corpus["utterances"]]
    said = [(turn, act) for turn, act in zip(meeting.turns, acts, strict=True) if act != "bck"]
    for index, (turn, act) in enumerate(said):
        others = (other for other, _ in said[index:] if other.speaker != turn.speaker and other.start > turn.end - 0.5)
        if act.startswith("el.") and (answer := next(others, None)) and answer.start < turn.end + MAX_WAIT_S:
            last = next((other.speaker for other, _ in said[index::-1] if other.speaker != turn.speaker), None)
            guesses = [addressee(turn, meeting.looks, meeting.looks, share) for share in GAZE_SHARES]
            is_sure = bool(YOU.search(turn.text) and addressee(turn, meeting.looks, meeting.looks))
            yield [*((guess or last) == answer.speaker for guess in (None, *guesses)), is_sure]


def of_minutes(meetings: list[Watched]) -> None:
    scores = np.array([_written(meeting, fit) for meeting, fit in zip(meetings, fits(meetings), strict=True)])
    chosen = 1 + left_out_choices(scores[:, 1:].mean(axis=2))
    for column, name in enumerate(("near a linked turn", "items found", "ROUGE-1")):
        report(name, scores[:, 0, column], scores[np.arange(len(scores)), chosen, column])
        for arm, bias in enumerate(BIASES, 1):
            report(f"  at bias {bias}", scores[:, 0, column], scores[:, arm, column])


def _written(watched: Watched, fitted: Fitted) -> list[list[float]]:
    """Score the smaller writer's minutes from text alone, then with focus at each bias."""
    settings, annotation = Settings(), read_annotation(watched.path)
    writer, _ = choose_writer(settings)
    tags, rows = spot(watched.turns, None, ignore), []
    for bias in (None, *BIASES):
        readings = None if bias is None else attention(watched.turns, watched.looks)
        turns, weights = salience.score_turns(watched.turns, {}, readings, fitted)
        meeting = Meeting(title="", duration=turns[-1].end, turns=turns)
        talk = replace(talk_of(meeting, tags, weights.get("focus", 0)), bias_per_attention=bias or 0.0)
        draft = compose(talk, "en", salience.segment(turns, talk.tag("topic")), [], writer, settings, ignore)
        scores: Any = minutes_scores(finish(draft, meeting), annotation)
        links = scores["links"]
        rows.append([links["precision"] or 0, links["recall"] or 0, scores["minutes_rouge"]["rouge1"]])
    print(watched.path.stem, rows, file=sys.stderr, flush=True)
    return rows


if __name__ == "__main__":
    parts = {"salience": of_salience, "addressees": of_addressees, "minutes": of_minutes}
    for part in sys.argv[1:] or parts:
        parts[part](watched_meetings())
