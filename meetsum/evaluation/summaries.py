"""How close a summary's wording and meaning are to a reference's."""

from __future__ import annotations

from functools import cache
from typing import Any

from meetsum.engines.table import SPOTTER
from meetsum.evaluation.scores import Scores, library

BERTSCORE_LAYER = 17  # the one that BERTScore's authors chose for this model
MAX_TOKENS = 510


def rouge(reference: str, written: str) -> Scores:
    """Return F1 of ROUGE-1, -2 and -L, with English stemming."""
    scorer = library("rouge_score.rouge_scorer").RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    return {name: round(score.fmeasure, 4) for name, score in scorer.score(reference, written).items()}


def bertscore(reference: str, written: str) -> Scores:
    """Match each token with the likest one of the other text; no IDF weights and no rescaling."""
    if not reference.strip() or not written.strip():
        return {"precision": 0.0, "recall": 0.0, "f1": 0.0}
    likeness = _token_vectors(written) @ _token_vectors(reference).T
    precision, recall = (float(likeness.amax(dim=other).mean()) for other in (1, 0))
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": round(precision, 4), "recall": round(recall, 4), "f1": round(f1, 4)}


def _token_vectors(text: str) -> Any:
    """Read a long text piece by piece, so that none of it is cut off."""
    import torch

    tokenizer, model = _encoder()
    tokens = tokenizer(" " + " ".join(text.split()), add_special_tokens=False, verbose=False).input_ids
    vectors = []
    for first in range(0, len(tokens), MAX_TOKENS):
        piece = [tokenizer.cls_token_id, *tokens[first : first + MAX_TOKENS], tokenizer.sep_token_id]
        with torch.inference_mode():
            vectors.append(model(torch.tensor([piece])).last_hidden_state[0, 1:-1])
    return torch.nn.functional.normalize(torch.cat(vectors), dim=1)


@cache
def _encoder() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    from meetsum.engines.device import quiet_transformers
    from meetsum.engines.store import fetch

    quiet_transformers()
    folder = fetch(SPOTTER, None)  # plain roberta-large, without our adapter
    model = AutoModel.from_pretrained(folder, num_hidden_layers=BERTSCORE_LAYER, dtype="float32")
    return AutoTokenizer.from_pretrained(folder), model
