"""How well the text part of salience finds the utterances that AMI's annotators picked for their summaries."""

from __future__ import annotations

import json
from statistics import mean

from sklearn.metrics import roc_auc_score

from benchmarks.simulate import DATA
from meetsum.meeting import Turn
from meetsum.salience import score_turns


def text_auc(split: str = "dev") -> dict[str, float]:
    """Return the mean area under the ROC curve per meeting, beside that of counting words."""
    by_text, by_length = [], []
    for path in sorted((DATA / "ami").rglob("*.json")):
        corpus = json.loads(path.read_bytes())
        if corpus["split"] != split or not corpus["extractive"]:
            continue
        rows, picked = corpus["utterances"], set(corpus["extractive"])
        turns, _ = score_turns([Turn(u["start"], u["end"], str(u["id"]), u["speaker"], u["text"]) for u in rows], {})
        truth = [row["id"] in picked for row in rows]
        by_text.append(roc_auc_score(truth, [turn.salience for turn in turns]))
        by_length.append(roc_auc_score(truth, [len(turn.text.split()) for turn in turns]))
    return {"meetings": len(by_text), "text": round(mean(by_text), 3), "word_count": round(mean(by_length), 3)}


if __name__ == "__main__":
    print(json.dumps(text_auc()))
