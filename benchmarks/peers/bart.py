"""bart-large-cnn at its defaults, over chunks that fill its input: bart.py TEXT_FILE..."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import print_timings

CHUNK_TOKENS = 1022  # with the two marks at its ends, all that the model takes


def load(folder: str) -> Callable[[str], str]:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)

    def summarize(path: str) -> str:
        tokens = tokenizer(Path(path).read_text(encoding="utf-8"), add_special_tokens=False, verbose=False).input_ids
        summaries = []
        for first in range(0, len(tokens), CHUNK_TOKENS):
            chunk = [tokenizer.bos_token_id, *tokens[first : first + CHUNK_TOKENS], tokenizer.eos_token_id]
            summaries.append(tokenizer.decode(model.generate(torch.tensor([chunk]))[0], skip_special_tokens=True))
        return "\n".join(summaries)

    return summarize


if __name__ == "__main__":
    from huggingface_hub import snapshot_download

    fetched = snapshot_download("facebook/bart-large-cnn", allow_patterns=["*.json", "*.txt", "model.safetensors"])
    print_timings(partial(load, fetched), sys.argv[1:])
