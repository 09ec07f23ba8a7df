"""Each comparison runs meetsum and its peers, one at a time, and returns rows of the table."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import inputs
from benchmarks.environment import output_of, peers_python, summarized, timings
from benchmarks.rows import Row
from benchmarks.simulate import WORK
from meetsum.evaluation import diarization_errors, evaluate, read_rttm, read_stm, word_errors
from meetsum.meeting import Speech

WARM_UP_S = 15
STOCK_S = 300  # the stock pipeline is too slow to run for longer
AVX2_ALONE = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "FBGEMM_ENABLE_INSTRUCTIONS": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
}


def job() -> list[Row]:
    """meetsum is timed from start to exit, and its peers warm, without their loading."""
    hour, excerpt, label = inputs.hour(), inputs.opening(STOCK_S), "an hour, spoken"
    pipeline, scale = WORK / "pipelines" / "timing", inputs.HOUR_S / STOCK_S
    output_of(peers_python(), "-m", "benchmarks.pyannote_local", "timing", pipeline)
    scaled = f"{STOCK_S // 60} min, times {scale:g}"

    def part(name: str, run: dict[str, Any], path: Path, note: str, times: float = 1) -> Row:
        return Row(label, name, _seconds(run, [path]) * times, None, run["load_s"], run["peak_mb"], note)

    heard, text = _whisper("greedy", hour), WORK / "hour.txt"
    text.write_text(_output(heard, hour), encoding="utf-8")
    warm_up = inputs.as_text("warm-up", [("Ana", "Good morning.")])
    bart = part("bart-large-cnn", _peer("bart", warm_up, text), text, "on faster-whisper's words")
    senko = part("Senko", _senko(), hour, _pooled_der(_senko(), [hour], "merged_segments"))
    tuned = [senko, part("faster-whisper, batched greedy", heard, hour, wer_in(_output(heard, hour), hour)), bart]
    pyannote = _peer("pyannote", pipeline, inputs.opening(WARM_UP_S), excerpt)
    stock = [
        part("pyannote.audio", pyannote, excerpt, f"{scaled}; untrained embedding", scale),
        part("faster-whisper, stock", _whisper("stock", excerpt), excerpt, scaled, scale),
        bart,
    ]
    totals = {name: sum(one.seconds for one in parts) for name, parts in {"tuned peers": tuned, "stock": stock}.items()}
    rows = [*tuned, *stock[:2]]
    for preset in ("balanced", "fast"):
        usage, minutes = summarized(hour, preset)
        speakers, words = evaluate(minutes, [hour.with_suffix(".rttm"), hour.with_suffix(".stm")]).values()
        quality = f"WER {words['wer']:.1%}, cpWER {words['cpwer']:.1%}, DER {speakers['der']:.1%}"
        rows.append(Row(label, f"meetsum, {preset}", usage.seconds, peak_mb=usage.peak_mb, result=quality))
        rows += [Row(label, name, total, total / usage.seconds, result=preset) for name, total in totals.items()]
    return rows


def recognition(seconds: int, limits: Mapping[str, str] = {}) -> list[Row]:
    excerpt, label = inputs.opening(seconds), f"{seconds // 60} min, spoken"
    ours = _ours("recognise", excerpt, limits=limits)
    output = _output(ours, excerpt)
    ours_s = _seconds(ours, [excerpt]) - output["diarization_s"]
    note = (
        f"{wer_in(output['text'], excerpt)}; after {output['diarization_s']:.1f} s of diarization, which finds speech"
    )
    whole_s = _seconds(ours, [excerpt])
    rows = [Row(label, "meetsum", ours_s, None, None, ours["peak_mb"], note)]
    for mode, name in {"batched": "faster-whisper, batched", "greedy": "faster-whisper, batched greedy"}.items():
        peer = _whisper(mode, excerpt, limits)
        peer_s, quality = _seconds(peer, [excerpt]), wer_in(_output(peer, excerpt), excerpt)
        quality += f"; {peer_s / whole_s:.2f} times ours with diarization"
        rows.append(Row(label, name, peer_s, peer_s / ours_s, peer["load_s"], peer["peak_mb"], quality))
    return rows


def diarization() -> list[Row]:
    sets, senko = _diarized(), _senko()
    ours = _ours("diarize", *(path for paths in sets.values() for path in paths))
    rows = []
    for label, paths in sets.items():
        ours_s, peer_s = _seconds(ours, paths), _seconds(senko, paths)
        quality = "; ".join(f"{kind}: {_pooled_der(senko, paths, f'{kind}_segments')}" for kind in ("merged", "raw"))
        rows += [
            Row(label, "meetsum", ours_s, None, None, ours["peak_mb"], _pooled_der(ours, paths, "speech")),
            Row(label, "Senko", peer_s, peer_s / ours_s, senko["load_s"], senko["peak_mb"], quality),
        ]
    return rows


def scale(preset: str) -> list[Row]:
    (one, _), (ten, _) = (summarized(path, preset) for path in (inputs.hour(), inputs.ten_hours()))
    growth = f"{ten.peak_mb / one.peak_mb:.2f} times the memory"
    return [
        Row("an hour, spoken", f"meetsum, {preset}", one.seconds, peak_mb=one.peak_mb),
        Row("that ten times", f"meetsum, {preset}", ten.seconds, ten.seconds / one.seconds, None, ten.peak_mb, growth),
    ]


@cache
def _diarized() -> dict[str, list[Path]]:
    clips, meetings = inputs.real_clips(), inputs.simulated_meetings()
    return {
        f"{len(clips)} AMI clips": clips,
        f"{len(meetings)} x 20 min, simulated": meetings,
        "an hour, spoken": [inputs.hour()],
    }


@cache
def _senko() -> dict[str, Any]:
    """It is slow to start, so one run serves every comparison."""
    return _peer("senko", inputs.opening(WARM_UP_S), *(path for paths in _diarized().values() for path in paths))


def _ours(stage: str, *paths: Path, limits: Mapping[str, str] = {}) -> dict[str, Any]:
    return timings(Path(sys.executable), "ours", stage, inputs.opening(WARM_UP_S), *paths, limits=limits)


def _peer(name: str, *arguments: str | Path, limits: Mapping[str, str] = {}) -> dict[str, Any]:
    return timings(peers_python(), f"peers.{name}", *arguments, limits=limits)


def _whisper(mode: str, path: Path, limits: Mapping[str, str] = {}) -> dict[str, Any]:
    return _peer("whisper", mode, WORK / "faster-whisper-small", inputs.opening(WARM_UP_S), path, limits=limits)


def _seconds(timed: dict[str, Any], paths: list[Path]) -> float:
    return float(sum(timed["runs"][str(path)]["seconds"] for path in paths))


def _output(timed: dict[str, Any], path: Path) -> Any:
    return timed["runs"][str(path)]["output"]


def wer_in(text: str, opening: Path) -> str:
    end = inputs.duration_s([opening])
    said = (turn.text for turn in read_stm(inputs.hour().with_suffix(".stm")) if turn.start + turn.end < 2 * end)
    return f"WER {word_errors(' '.join(said), text)['wer']:.1%}"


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
