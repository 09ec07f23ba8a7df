"""From the stretches in which someone speaks alone to their voiceprint."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from meetsum import cache
from meetsum.engines import table
from meetsum.engines.store import fetch, first_available
from meetsum.engines.voices import load_voice_encoder
from meetsum.meeting import SAMPLE_RATE, Samples, Span, Speech, merge_spans
from meetsum.people.records import Voiceprint
from meetsum.spans import seconds_in

CLIP_S = 3
MIN_TO_ADD_S = 4 * CLIP_S
MIN_TO_NAME_S = 2 * CLIP_S
MAX_CLIPS = 40  # more adds time, and little else
MIN_STRETCH_S = 0.5  # what is shorter is mostly "mm" and its neighbours' edges
SILENT_RMS = 1e-4
BATCH = 8


def alone(speech: Iterable[Speech]) -> dict[str, list[Span]]:
    """Return, for everyone who speaks, the stretches in which nobody else does."""
    changes: dict[float, Counter[str]] = defaultdict(Counter)
    stretches: dict[str, list[Span]] = {}
    for span in speech:
        changes[span.start][span.speaker] += 1
        changes[span.end][span.speaker] -= 1
        stretches[span.speaker] = []
    speaking: Counter[str] = Counter()
    for start, end in pairwise(sorted(changes)):
        speaking += changes[start]
        if len(speaking) == 1:
            stretches[next(iter(speaking))].append(Span(start, end))
    return {
        speaker: [span for span in merge_spans(spans) if span.duration >= MIN_STRETCH_S]
        for speaker, spans in stretches.items()
    }


class Listener:
    def __init__(self, models: Path | None) -> None:
        model = first_available(table.VOICES, models)
        # With its weights' digest, since the user may replace them under the same name.
        self.model = f"{model.label}#{cache.digest(fetch(model, models) / model.files[0])[:12]}"
        self._encoder = load_voice_encoder(models)

    def voiceprint(self, audio: Samples, spans: Sequence[Span], min_s: float) -> Voiceprint | None:
        """Return None if the spans hold less than `min_s` of sound."""
        clips = [clip for clip in _clips(audio, spans) if clip.std() > SILENT_RMS]
        if len(clips) * CLIP_S < min_s:
            return None
        batches = (np.stack(clips[first : first + BATCH]) for first in range(0, len(clips), BATCH))
        vectors = np.concatenate([self._encoder.embed(batch) for batch in batches])
        return Voiceprint(self.model, len(clips), tuple(vectors.mean(axis=0).tolist()))


def _clips(audio: Samples, spans: Sequence[Span]) -> Iterator[np.ndarray]:
    """Lay the spans end to end, and take clips from all along them."""
    ends = np.cumsum([span.duration for span in spans])
    total = seconds_in(spans)
    for first in np.linspace(0, total - CLIP_S, min(MAX_CLIPS, int(total / CLIP_S))).tolist():
        pieces = []
        for index in range(np.searchsorted(ends, first, "right"), len(spans)):
            shift = spans[index].end - ends[index]
            piece = Span(max(spans[index].start, first + shift), min(spans[index].end, first + CLIP_S + shift))
            if piece.duration <= 0:
                break
            pieces.append(audio.read(piece))
        yield np.resize(np.concatenate(pieces), CLIP_S * SAMPLE_RATE)  # rounding may leave it a sample short
