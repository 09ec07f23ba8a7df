"""pyannote.audio's own diarization pipeline, from the extra [pyannote]."""

import warnings
from pathlib import Path

from meetsum.engines.device import torch_device
from meetsum.engines.store import fetch
from meetsum.engines.table import PYANNOTE
from meetsum.errors import ModelError
from meetsum.meeting import SAMPLE_RATE, Samples, Span
from meetsum.progress import Advance


def pyannote_spans(
    audio: Samples, speakers: int | None, models: Path | None, advance: Advance
) -> list[tuple[Span, str]]:
    import torch

    def hook(step: str, *_: object, completed: int = 0, total: int = 0, **__: object) -> None:
        if step == "embeddings" and total:  # nearly all of its time
            advance(completed, total)

    with warnings.catch_warnings(action="ignore"):  # about its own file decoder, which is not used
        try:
            from pyannote.audio import Pipeline
        except (ImportError, OSError) as error:
            raise ModelError(
                f"--diarizer pyannote needs its extra ({error}). Install it from a checkout: pip install '.[pyannote]'"
            ) from error
        pipeline = Pipeline.from_pretrained(fetch(PYANNOTE, models)).to(torch.device(torch_device()))
        waveform = torch.from_numpy(audio.read(Span(0, audio.duration)))[None]  # it cannot stream
        found = pipeline({"waveform": waveform, "sample_rate": SAMPLE_RATE}, num_speakers=speakers, hook=hook)
    return [
        (Span(max(0.0, part.start), min(audio.duration, part.end)), speaker)
        for part, _, speaker in found.speaker_diarization.itertracks(yield_label=True)
        if part.start < audio.duration
    ]
