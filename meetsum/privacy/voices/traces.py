"""Search a written recording for what should be gone: samples of the source, hidden voices, and names."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from meetsum.cut import Cut
from meetsum.engines.voices import VoiceEncoder
from meetsum.meeting import SAMPLE_RATE, Meeting, Samples, Span, Word
from meetsum.privacy.voices.sparing import Hides, speech_by_speaker
from meetsum.privacy.voices.words import text_of
from meetsum.progress import Advance, ignore
from meetsum.spans import Timeline, padded, pieces, spans_where

FRAME_S, SILENCE_RMS = 0.02, 10 ** (-70 / 20)
COPY_S = 0.4
COPY_BAND_HZ = (200, 4000)
MAX_DELAY_S = 0.08  # that a codec adds
MIN_COPY = 0.2  # over `COPY_S`; unrelated sounds reach about half of this
MIN_UNEXPLAINED = 0.5  # of `MIN_COPY`: by so much a copy agrees better than the synthetic voice that was laid there
CLIP_S = 1.6
MAX_REFERENCE_CLIPS, MIN_REFERENCE_CLIPS = 40, 3
MAX_UNLIKE, MIN_LEAD = 2.5, 0.5  # in standard deviations of a voice's likeness to itself
MIN_SPREAD = 0.03  # a few clips may agree by chance
BATCH_CLIPS = 32
MAX_HEARINGS, MIN_UNHEARD_S = 4, 1.0
REPAIR_MARGIN_S = 0.25


class Played:
    """A written recording, read by the source's clock."""

    def __init__(self, written: Samples, cut: Cut) -> None:
        self._written, self._cut, self.timeline = written, cut, Timeline(cut.spans)
        self.duration = cut.spans[-1].end

    def read(self, span: Span) -> np.ndarray:
        samples = np.zeros(round(span.duration * SAMPLE_RATE), np.float32)
        for part in self.timeline.within(span):
            start, first = self._cut.placed(part.start), round((part.start - span.start) * SAMPLE_RATE)
            found = self._written.read(Span(start, start + part.duration))[: len(samples) - first]
            samples[first : first + len(found)] = found
        return samples


def sounding(output: Played) -> Timeline:
    found, size = [], round(FRAME_S * SAMPLE_RATE)
    for piece in (piece for span in output.timeline for piece in pieces(span, 60)):
        samples = output.read(piece)
        loud = samples[: len(samples) // size * size].reshape(-1, size).std(axis=1) > SILENCE_RMS
        found += spans_where(loud, FRAME_S, piece.start)
    return Timeline(found, 0.3) & output.timeline


def voices_left(
    output: Samples, sounds: Timeline, source: Samples, synthetic: Samples, meeting: Meeting, hides: Hides,
    encoder: VoiceEncoder, advance: Advance = ignore,
) -> Timeline:  # fmt: skip
    """The voiceprints made here live only in memory, and only during this call."""
    heard, is_copy = speech_by_speaker(meeting), partial(_is_copy, output, source, synthetic)
    hidden = Timeline(span for speaker, own in heard.items() if hides(speaker) for span in own)
    allowed = padded((span for speaker, own in heard.items() if not hides(speaker) for span in own), 0.25) - hidden
    parts = [pieces(span, COPY_S / 2) for span in sounds - allowed]
    overlapping = (Span(a.start, b.end) for some in parts for a, b in zip(some, some[1:] or some, strict=False))
    copies = Timeline(filter(is_copy, overlapping))
    clips = [*_clips(sounds, CLIP_S / 2), *(span for span in sounds if CLIP_S / 2 <= span.duration <= CLIP_S)]
    # A synthetic voice may resemble someone by chance, which gives nobody away.
    clips = [clip for clip in clips if any(map(is_copy, pieces(clip, COPY_S)))]
    matches = _matches(output, clips, source, heard, hides, encoder, advance)
    return padded([*copies, *matches], REPAIR_MARGIN_S)


def all_words(sounds: Timeline, recognise: Callable[[Sequence[Span]], Sequence[Word]]) -> list[Word]:
    """A small recogniser often stops after a sentence or two, so what it passes over is given to it again."""
    words: list[Word] = []
    for _ in range(MAX_HEARINGS):
        found = recognise(sounds.spans) if sounds.spans else []
        words += found
        sounds = Timeline(span for span in sounds - padded(found, 0.3) if found and span.duration > MIN_UNHEARD_S)
    return sorted(words, key=lambda word: word.start)


def names_heard(words: Sequence[Word], leaks: Callable[[str], list[tuple[int, int]]]) -> Timeline:
    edges = [0, *accumulate(len(word.text) for word in words)]
    found = (words[bisect_right(edges, first) - 1 : bisect_left(edges, last)] for first, last in leaks(text_of(words)))
    return padded((word for name in found for word in name), REPAIR_MARGIN_S)


def _is_copy(output: Samples, source: Samples, synthetic: Samples, piece: Span) -> bool:
    """A source that is itself synthetic agrees with the new voices, though none of its samples is in them."""
    if piece.duration < COPY_S / 4:
        return False
    least, found = MIN_COPY * (COPY_S / piece.duration) ** 0.5, _agreement(output, source, piece)
    return found > least and found > _agreement(synthetic, source, piece) + MIN_UNEXPLAINED * least


def _agreement(output: Samples, source: Samples, piece: Span) -> float:
    """Correlate the phases alone (GCC-PHAT): two voices at one pitch do not agree in them, while a copy does."""
    from scipy import fft  # it keeps to 32 bits

    size, reach = SAMPLE_RATE // 2, round(MAX_DELAY_S * SAMPLE_RATE)
    low, high = (hertz * size // SAMPLE_RATE for hertz in COPY_BAND_HZ)
    both = np.stack([sound.read(piece) for sound in (output, source)])
    made, real = fft.rfft(both * np.hanning(both.shape[1]).astype(np.float32), size)[:, low + 1 : high]
    phases = np.zeros(size // 2 + 1, np.complex64)
    phases[low + 1 : high] = (cross := made * real.conj()) / (np.abs(cross) + 1e-12)
    agreement = np.abs(fft.irfft(phases, size))
    return float(max(agreement[:reach].max(), agreement[-reach:].max())) * size / (2 * len(cross))


def _matches(
    output: Samples, clips: list[Span], source: Samples, heard: dict[str | None, Timeline], hides: Hides,
    encoder: VoiceEncoder, advance: Advance,
) -> Iterator[Span]:  # fmt: skip
    """Find real sound that is as like a hidden voice as its own clips are, and less like any spared one."""
    if not clips:
        return
    real = {}
    for speaker, own in heard.items():
        alone = own - Timeline(span for other, spans in heard.items() if other != speaker for span in spans)
        if len(references := _some(_clips(alone, CLIP_S))) >= MIN_REFERENCE_CLIPS:
            real[speaker] = _embedded(source, references, encoder)
    vectors = _embedded(output, clips, encoder, advance)
    spared = np.max([vectors @ _centre(one) for speaker, one in real.items() if not hides(speaker)] or [-1.0], axis=0)
    for voice in (one for speaker, one in real.items() if hides(speaker)):
        usual = np.sum(voice * _unit(voice.sum(axis=0) - voice), axis=1)  # each clip against the rest
        spread = max(usual.std(), MIN_SPREAD)
        least = np.maximum(usual.mean() - MAX_UNLIKE * spread, spared + MIN_LEAD * spread)
        yield from (clips[index] for index in np.flatnonzero(vectors @ _centre(voice) > least))


def _clips(timeline: Timeline, step_s: float) -> list[Span]:
    starts = (np.arange(span.start, span.end - CLIP_S, step_s).tolist() for span in timeline)
    return [Span(start, start + CLIP_S) for some in starts for start in some]


def _some(clips: list[Span]) -> list[Span]:
    return clips[:: len(clips) // MAX_REFERENCE_CLIPS + 1]


def _embedded(sound: Samples, clips: list[Span], encoder: VoiceEncoder, advance: Advance = ignore) -> np.ndarray:
    vectors: list[np.ndarray] = []
    for first in range(0, len(clips), BATCH_CLIPS):
        some = clips[first : first + BATCH_CLIPS]
        batch = [np.resize(sound.read(clip), round(CLIP_S * SAMPLE_RATE)) for clip in some]
        vectors += list(encoder.embed(np.stack(batch)))
        advance(len(vectors), len(clips))
    return np.array(vectors)


def _centre(vectors: np.ndarray) -> np.ndarray:
    return _unit(vectors.mean(axis=0))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
