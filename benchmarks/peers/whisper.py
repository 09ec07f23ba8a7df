"""faster-whisper in int8 with word times: whisper.py {stock,batched,greedy} MODEL_FOLDER AUDIO..."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import print_timings

OPTIONS: dict[str, dict[str, int]] = {"stock": {}, "batched": {}, "greedy": {"beam_size": 1}}


def load(mode: str, folder: str) -> Callable[[str], str]:
    from faster_whisper import BatchedInferencePipeline, WhisperModel
    from joblib import cpu_count

    # Left alone it starts four threads, which wrongs it on a machine with fewer cores or with more.
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=cpu_count(only_physical_cores=True))
    pipeline = model if mode == "stock" else BatchedInferencePipeline(model)

    def transcribe(path: str) -> str:
        segments, _ = pipeline.transcribe(path, word_timestamps=True, **OPTIONS[mode])
        return "".join(segment.text for segment in segments)

    return transcribe


def convert(folder: str) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter("openai/whisper-small", copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(folder, quantization="float16")


if __name__ == "__main__":
    if not Path(sys.argv[2]).is_dir():
        convert(sys.argv[2])
    print_timings(partial(load, sys.argv[1], sys.argv[2]), sys.argv[3:])
