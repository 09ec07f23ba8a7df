"""Hear a meeting from each person's own microphone: who speaks is known, and overlapping words are all heard."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from meetsum.engines.segmentation import FIRST_FRAME_SAMPLE, FRAME_SAMPLES, WINDOW_FRAMES, WINDOW_SAMPLES, Segmenter
from meetsum.meeting import SAMPLE_RATE, Samples, Span, Speech, Turn, Word, merge_spans
from meetsum.progress import Advance, ignore
from meetsum.settings import Settings
from meetsum.spans import spans_where
from meetsum.speech.packing import pack
from meetsum.speech.recognition import Recognition, recognise
from meetsum.speech.timeline import MAX_PAUSE_S
from meetsum.speech.turns import make_turns

STEP_S = 0.02
READ_S = 60
APART_S = 10.0  # between tracks laid end to end
SILENCE_DB = -65.0
ABOVE_FLOOR_DB = 6.0
BELOW_VOICES_DB = 35.0  # a track that never comes nearer to the others holds no voice of its own
BLEED_DB, BLEED_LIKENESS = 8.0, 0.7
MIN_SPEECH_S = 0.2


class _EndToEnd:
    """All tracks as one recording, so that their speech can share the recogniser's windows."""

    def __init__(self, tracks: Sequence[Samples]) -> None:
        self.tracks, self.length = tracks, max(track.duration for track in tracks) + APART_S
        self.duration = self.length * len(tracks)

    def locate(self, span: Span) -> tuple[int, Span]:
        index = min(len(self.tracks) - 1, int((span.start + APART_S / 2) // self.length))
        start, end = (round(max(0.0, time - index * self.length), 3) for time in (span.start, span.end))
        return index, Span(start, end)

    def read(self, span: Span) -> np.ndarray:
        index, place = self.locate(span)
        return self.tracks[index].read(Span(place.start, place.start + span.duration))


def hear_microphones(
    tracks: Sequence[Samples], names: Sequence[str], settings: Settings, advance: Advance = ignore
) -> tuple[list[Turn], list[Speech], str | None]:
    """Return the turns, who spoke when, and the language."""
    joined, segmenter = _EndToEnd(tracks), Segmenter(settings.models)
    levels = np.array([_levels(track, joined.length) for track in tracks])
    spans = [
        Span(span.start + index * joined.length, span.end + index * joined.length)
        for index, track in enumerate(tracks)
        for span in _voiced(track, _own_sound(levels, index), segmenter)
        if not _is_bleed(levels, index, span)
    ]
    heard: Recognition = recognise(joined, spans, settings, advance)
    speech = [Speech(place.start, place.end, names[index]) for index, place in map(joined.locate, spans)]
    words: dict[str, list[Word]] = {name: [] for name in names}
    for word in heard.words:
        index, place = joined.locate(word)
        words[names[index]].append(replace(word, start=place.start, end=place.end))
    turns = [
        turn
        for name, own in words.items()
        for turn in make_turns(sorted(own, key=lambda word: word.start), [s for s in speech if s.speaker == name])
    ]
    turns = [replace(turn, id=f"t{n}") for n, turn in enumerate(sorted(turns, key=lambda turn: turn.start), 1)]
    return turns, sorted(span for span in speech if words[span.speaker]), heard.language


def _levels(track: Samples, duration: float) -> np.ndarray:
    blocks = (track.read(Span(start, start + READ_S)) for start in range(0, int(duration) + 1, READ_S))
    power = np.concatenate([np.square(block).reshape(-1, round(STEP_S * SAMPLE_RATE)).mean(axis=1) for block in blocks])
    return 10 * np.log10(power + 1e-10)


def _own_sound(levels: np.ndarray, index: int) -> list[Span]:
    """Find where a track is not silent, which spares the model most of it."""
    voices_db = np.quantile(levels.max(axis=0), 0.99)
    least = max(SILENCE_DB, voices_db - BELOW_VOICES_DB, np.quantile(levels[index], 0.05) + ABOVE_FLOOR_DB)
    return _spans(levels[index] > least, STEP_S)


def _voiced(track: Samples, sounds: list[Span], segmenter: Segmenter) -> list[Span]:
    """Leave out typing, music and breath."""
    found = []
    for window in pack(sounds, track, WINDOW_SAMPLES / SAMPLE_RATE):
        samples = window.read(track)[:WINDOW_SAMPLES]
        activity = segmenter.activity(np.pad(samples, (0, WINDOW_SAMPLES - len(samples)))[None])[0].sum(axis=1)
        speaking = np.repeat(activity[:WINDOW_FRAMES] > 0.5, FRAME_SAMPLES)
        speaking = np.pad(speaking, (FIRST_FRAME_SAMPLE, WINDOW_SAMPLES), mode="edge")
        first = 0
        for piece in window.pieces:
            own = speaking[first : (first := first + round(piece.duration * SAMPLE_RATE))]
            found += [Span(piece.start + s.start, piece.start + s.end) for s in _spans(own, 1 / SAMPLE_RATE)]
    return merge_spans(found, MAX_PAUSE_S)


def _is_bleed(levels: np.ndarray, index: int, span: Span) -> bool:
    """Two people in one room are each heard, fainter but in step, on the other's microphone."""
    during = levels[:, int(span.start / STEP_S) : round(span.end / STEP_S)]
    own = during[index]
    louder = during[np.quantile(during, 0.9, axis=1) > np.quantile(own, 0.9) + BLEED_DB]
    return any(own.std() and np.corrcoef(own, other)[0, 1] > BLEED_LIKENESS for other in louder)


def _spans(marks: np.ndarray, step_s: float) -> list[Span]:
    spans = merge_spans(spans_where(marks, step_s), MAX_PAUSE_S)
    return [span for span in spans if span.duration >= MIN_SPEECH_S]
