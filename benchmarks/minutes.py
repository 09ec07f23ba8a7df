"""Score minutes on the invented dev cases and on AMI dev: python -m benchmarks.minutes [cases] [ami] [PRESET]"""

import json
import sys
from pathlib import Path
from statistics import mean
from typing import Any, cast

import meetsum
from benchmarks import inputs
from benchmarks.simulate import DATA, WORK
from meetsum.evaluation import evaluate
from meetsum.settings import Preset, Settings


def scores_of(source: Path, reference: Path, group: str, settings: Settings) -> Any:
    folder = WORK / (group if settings.preset == Settings.preset else f"{group}-{settings.preset}")
    paths = meetsum.save(meetsum.summarize(source, settings), folder / source.stem)
    (scores,) = evaluate(paths[1], [reference]).values()
    return scores


def cases(settings: Settings) -> dict[str, float]:
    scores = [scores_of(source, source.with_suffix(".truth.json"), "cases", settings) for source in inputs.cases()]
    return item_f1(scores) | _topics(scores)


def item_f1(scores: list[Any]) -> dict[str, float]:
    def f1(section: str) -> float:
        counts = [score[section] for score in scores]
        return 2 * sum(count["matched"] for count in counts) / sum(count["listed"] + count["true"] for count in counts)

    return {f"{section}_f1": f1(section) for section in ("decisions", "actions", "problems")}


def as_transcript(reference: Path) -> Path:
    """Write a corpus meeting as our own JSON: an utterance to a turn, and speakers without names."""
    utterances = json.loads(reference.read_bytes())["utterances"]
    turns = [{**utterance, "speaker": f"Speaker {ord(utterance['speaker']) - 64}"} for utterance in utterances]
    meeting = {"format": 1, "title": reference.stem, "duration": max(turn["end"] for turn in turns), "turns": turns}
    path = WORK / "ami" / reference.name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(meeting), encoding="utf-8")
    return path


def ami_dev() -> list[Path]:
    return [path for path in sorted((DATA / "ami").glob("*.json")) if json.loads(path.read_bytes())["split"] == "dev"]


def ami(settings: Settings) -> dict[str, float]:
    scores = [scores_of(as_transcript(reference), reference, "ami", settings) for reference in ami_dev()]
    total = {key: sum(score["links"][key] for score in scores) for key in ("near", "listed", "found", "true")}
    return {
        "near_a_linked_turn": total["near"] / total["listed"],
        "items_found": total["found"] / total["true"],
        **{name: mean(score["minutes_rouge"][name] for score in scores) for name in ("rouge1", "rouge2")},
        **_topics(scores),
    }


def _topics(scores: list[Any]) -> dict[str, float]:
    known = [score["topics"] for score in scores if score.get("topics", {}).get("pk") is not None]
    return {key: mean(topics[key] for topics in known) for key in ("pk", "pk_no_boundaries")}


if __name__ == "__main__":
    sets = {"cases": cases, "ami": ami}
    (preset,) = set(sys.argv[1:]) - set(sets) or [Settings.preset]
    chosen = Settings(preset=cast(Preset, preset))
    for name in [name for name in sys.argv[1:] if name in sets] or sets:
        print(name, {key: round(value, 3) for key, value in sets[name](chosen).items()}, flush=True)
