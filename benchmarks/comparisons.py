"""Each comparison runs meetsum and its peers, one at a time, and returns rows of the table."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import inputs
from benchmarks.environment import meetsum, output_of, peers_python, timings
from benchmarks.simulate import WORK
from benchmarks.timing import Usage
from meetsum.evaluation import diarization_errors, evaluate, read_rttm, read_stm, word_errors
from meetsum.meeting import Speech
from meetsum.stored import from_json

WARM_UP_S = 15
STOCK_S = 300  # the stock pipeline is too slow to run for longer
SENKO_MEETINGS = 3


@dataclass(frozen=True)
class Row:
    input: str
    system: str
    seconds: float
    ratio: float | None = None  # a peer's time over ours
    load_s: float | None = None
    peak_mb: float | None = None
    result: str = ""


def job() -> list[Row]:
    meeting, excerpt, label = inputs.worded_meeting(), inputs.opening(STOCK_S), "20 min, simulated"
    references = [meeting.with_suffix(".rttm"), meeting.with_suffix(".stm")]
    ours, minutes = _summarize(meeting)
    speakers, words = evaluate(minutes, references).values()
    quality = f"WER {words['wer']:.1%}, cpWER {words['cpwer']:.1%}, DER {speakers['der']:.1%}"

    pipeline, scale = WORK / "pipelines" / "timing", inputs.duration_s([meeting]) / STOCK_S
    output_of(peers_python(), "-m", "benchmarks.pyannote_local", "timing", pipeline)
    text = inputs.as_text("meeting", ((turn.speaker, turn.text) for turn in read_stm(references[1])))
    scaled = f"{STOCK_S // 60} min, times {scale:g}"
    runs = [
        ("pyannote.audio", _peer("pyannote", pipeline, excerpt), excerpt, scale, f"{scaled}; untrained embedding"),
        ("faster-whisper, stock", _whisper("stock", excerpt), excerpt, scale, scaled),
        ("bart-large-cnn", _peer("bart", text), text, 1, "on the true words"),
    ]
    parts = [
        Row(label, name, _seconds(run, [path]) * times, None, run["load_s"], run["peak_mb"], note)
        for name, run, path, times, note in runs
    ]
    stock_s = sum(part.seconds + (part.load_s or 0) for part in parts)
    return [
        Row(label, "meetsum summarize", ours.seconds, peak_mb=ours.peak_mb, result=quality),
        Row(label, "stock pipeline", stock_s, stock_s / ours.seconds, result="the three below, with loading"),
        *parts,
    ]


def recognition() -> list[Row]:
    meeting, label = inputs.worded_meeting(), "20 min, simulated"
    said = " ".join(turn.text for turn in read_stm(meeting.with_suffix(".stm")))

    def wer(text: str) -> str:
        return f"WER {word_errors(said, text)['wer']:.1%}"

    ours = _ours("recognise", meeting)
    output = _output(ours, meeting)
    ours_s = _seconds(ours, [meeting]) - output["diarization_s"]
    note = f"{wer(output['text'])}; after {output['diarization_s']:.1f} s of diarization, which finds the speech"
    rows = [Row(label, "meetsum", ours_s, None, None, ours["peak_mb"], note)]
    for mode, name in {"batched": "faster-whisper, batched", "greedy": "faster-whisper, batched greedy"}.items():
        peer = _whisper(mode, meeting)
        peer_s = _seconds(peer, [meeting])
        rows.append(
            Row(label, name, peer_s, peer_s / ours_s, peer["load_s"], peer["peak_mb"], wer(_output(peer, meeting)))
        )
    return rows


def diarization() -> list[Row]:
    clips, meetings = inputs.real_clips(), inputs.simulated_meetings()
    shared = meetings[:SENKO_MEETINGS]
    ours, senko = _ours("diarize", *clips, *meetings), _peer("senko", inputs.opening(WARM_UP_S), *clips, *shared)

    def our_row(label: str, paths: list[Path]) -> Row:
        quality = _pooled_der(ours, paths, "speech")
        return Row(label, "meetsum", _seconds(ours, paths), None, None, ours["peak_mb"], quality)

    rows = []
    for label, paths in {f"{len(clips)} AMI clips": clips, f"{len(shared)} x 20 min, simulated": shared}.items():
        own, peer_s = our_row(label, paths), _seconds(senko, paths)
        quality = "; ".join(f"{kind}: {_pooled_der(senko, paths, f'{kind}_segments')}" for kind in ("merged", "raw"))
        rows += [own, Row(label, "Senko", peer_s, peer_s / own.seconds, senko["load_s"], senko["peak_mb"], quality)]
    return [*rows, our_row(f"{len(meetings)} x 20 min, simulated", meetings)]


def writing() -> list[Row]:
    label = "an hour's transcript"
    ours, minutes = _summarize(inputs.HOUR_TRANSCRIPT)
    turns = from_json(minutes.read_text(encoding="utf-8")).turns
    text = inputs.as_text("hour", ((turn.speaker, turn.text) for turn in turns))
    bart = _peer("bart", text)
    bart_s = _seconds(bart, [text]) + bart["load_s"]
    return [
        Row(label, "meetsum summarize", ours.seconds, peak_mb=ours.peak_mb),
        Row(label, "bart-large-cnn", bart_s, bart_s / ours.seconds, bart["load_s"], bart["peak_mb"], "with loading"),
    ]


def memory() -> list[Row]:
    usage, _ = _summarize(inputs.three_hours())
    return [Row("3 h, simulated", "meetsum summarize", usage.seconds, peak_mb=usage.peak_mb)]


def startup() -> list[Row]:
    return [Row("", "meetsum --help", median(meetsum("--help").seconds for _ in range(9)), result="median of 9")]


@cache
def _fetch_our_models() -> None:
    """Keep downloads and one-off compiling out of the times."""
    meetsum("summarize", inputs.opening(2 * WARM_UP_S), "-o", WORK / "minutes" / "warm-up", "--no-cache")


def _summarize(source: Path) -> tuple[Usage, Path]:
    _fetch_our_models()
    folder = WORK / "minutes" / source.stem
    return meetsum("summarize", source, "-o", folder, "--no-cache"), folder / "minutes.json"


def _ours(stage: str, *paths: Path) -> dict[str, Any]:
    return timings(Path(sys.executable), "ours", stage, inputs.opening(WARM_UP_S), *paths)


def _peer(name: str, *arguments: str | Path) -> dict[str, Any]:
    return timings(peers_python(), f"peers.{name}", *arguments)


def _whisper(mode: str, path: Path) -> dict[str, Any]:
    from meetsum.engines.whisper import converted_folder

    return _peer("whisper", mode, converted_folder("small", None), inputs.opening(WARM_UP_S), path)


def _seconds(timed: dict[str, Any], paths: list[Path]) -> float:
    return float(sum(timed["runs"][str(path)]["seconds"] for path in paths))


def _output(timed: dict[str, Any], path: Path) -> Any:
    return timed["runs"][str(path)]["output"]


def _pooled_der(timed: dict[str, Any], paths: list[Path], key: str) -> str:
    found = {path: [Speech(*row) for row in _output(timed, path)[key]] for path in paths}
    usual, strict = (
        [diarization_errors(read_rttm(path.with_suffix(suffix)), speech) for path, speech in found.items()]
        for suffix in (".rttm", ".words.rttm")
    )

    def der(scores: list[dict[str, Any]]) -> float:
        return float(sum(one["der"] * one["speech_s"] for one in scores) / sum(one["speech_s"] for one in scores))

    right = sum(score["speakers"] == score["speakers_found"] for score in usual)
    return f"DER {der(usual):.1%} (strict {der(strict):.1%}), speaker count right in {right} of {len(paths)}"
