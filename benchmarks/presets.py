"""Each preset's time and quality from sound to minutes, and what the peers' summariser finds in the true words."""

from __future__ import annotations

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from benchmarks import inputs
from benchmarks.comparisons import wer_in
from benchmarks.environment import meetsum, peers_python, timings
from benchmarks.minutes import item_f1
from benchmarks.rows import Row
from benchmarks.simulate import DATA, WORK
from meetsum.evaluation import evaluate, read_stm, word_errors
from meetsum.minutes import Action, Decision, Item, Minutes
from meetsum.settings import Preset
from meetsum.stored import from_json, to_json
from meetsum.transcripts import read_transcript

LABEL = "10 invented meetings, spoken"
OPENING_S = 360  # a tenth of the hour


def presets() -> list[Row]:
    opening, clips = inputs.opening(OPENING_S), inputs.real_clips()
    rows = []
    for name in get_args(Preset):
        heard = timings(Path(sys.executable), "ours", f"transcribe:{name}", *clips)  # it also fetches the recogniser
        folder = WORK / "minutes" / name / opening.stem
        usage = meetsum("summarize", opening, "-o", folder, "--preset", name, "--no-cache")
        text = " ".join(turn.text for turn in from_json((folder / "minutes.json").read_text(encoding="utf-8")).turns)
        quality = f"{wer_in(text, opening)}; {_wer(heard, clips):.1%} on real clips"
        rows.append(Row(f"{OPENING_S // 60} min, spoken", name, usage.seconds, None, None, usage.peak_mb, quality))
    return rows


def items(preset: str) -> list[Row]:
    cases = inputs.cases()
    spoken = [inputs.spoken_case(case) for case in cases]
    timed = timings(Path(sys.executable), "ours", f"summarize:{preset}", *spoken)
    runs = [timed["runs"][str(path)] for path in spoken]
    quality = _f1(cases, [Path(run["output"]) for run in runs])
    return [Row(LABEL, preset, sum(run["seconds"] for run in runs), None, None, timed["peak_mb"], quality)]


def bart() -> list[Row]:
    """It has no sections, so each of its sentences is offered as a decision, an action and a problem.

    That flatters the items found, and lowers F1.
    """
    cases = inputs.cases()
    meetings = [read_transcript(case) for case in cases]
    texts = [
        inputs.as_text(c.stem, ((t.speaker, t.text) for t in m.turns)) for c, m in zip(cases, meetings, strict=True)
    ]
    timed = timings(peers_python(), "peers.bart", *texts)
    paths = [text.with_suffix(".json") for text in texts]
    for meeting, text, path in zip(meetings, texts, paths, strict=True):
        lines = re.split(r"(?<=[.?!])\s+", timed["runs"][str(text)]["output"])
        cited = (meeting.turns[0].id,)
        minutes = replace(
            Minutes(**vars(meeting)),
            decisions=tuple(Decision(text=line, evidence=cited, status="agreed") for line in lines),
            actions=tuple(Action(text=line, evidence=cited) for line in lines),
            problems=tuple(Item(text=line, evidence=cited) for line in lines),
        )
        path.write_text(to_json(minutes), encoding="utf-8")
    seconds = sum(run["seconds"] for run in timed["runs"].values())
    return [
        Row("their true words", "bart-large-cnn", seconds, None, timed["load_s"], timed["peak_mb"], _f1(cases, paths))
    ]


def calls() -> list[Row]:
    """Time the default's minutes of real transcripts, from start to exit, beside BART with its loading."""
    meetsum("models", "pull")
    rows = []
    for call in sorted((DATA / "zoom-calls").iterdir()):
        usage = meetsum("summarize", call, "-o", WORK / "calls" / call.name, "--no-cache")
        turns = read_transcript(call / "transcript.vtt").turns
        text = inputs.as_text(call.name, ((turn.speaker, turn.text) for turn in turns))
        timed = timings(Path(sys.executable), "peers.bart", text)
        peer_s = timed["load_s"] + timed["runs"][str(text)]["seconds"]
        rows.append(Row(call.name, "balanced", usage.seconds, None, None, usage.peak_mb))
        rows.append(Row(call.name, "bart-large-cnn", peer_s, peer_s / usage.seconds, timed["load_s"], timed["peak_mb"]))
    return rows


def _f1(cases: list[Path], minutes: list[Path]) -> str:
    truths = [case.with_suffix(".truth.json") for case in cases]
    scores = [evaluate(path, [truth]).popitem()[1] for path, truth in zip(minutes, truths, strict=True)]
    counts = [score[section] for score in scores for section in ("decisions", "actions", "problems")]
    found = f"{sum(count['matched'] for count in counts)} of {sum(count['true'] for count in counts)} items found"
    return ", ".join([found, *(f"{name} {value:.2f}" for name, value in item_f1(scores).items())])


def _wer(heard: dict[str, Any], clips: list[Path]) -> float:
    said = [" ".join(turn.text for turn in read_stm(clip.with_suffix(".stm"))) for clip in clips]
    errors = [
        word_errors(text, heard["runs"][str(clip)]["output"])["wer"] for text, clip in zip(said, clips, strict=True)
    ]
    return float(np.average(errors, weights=[len(text.split()) for text in said]))
