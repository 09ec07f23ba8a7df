"""Find the stretches in which only a spared person is heard. No other sample of the recording is used."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from meetsum.engines.segmentation import FIRST_FRAME_SAMPLE, FRAME_SAMPLES, WINDOW_SAMPLES, Segmenter
from meetsum.meeting import SAMPLE_RATE, Meeting, Samples, Span
from meetsum.spans import Timeline, middle, padded, pieces

Hides = Callable[[str | None], bool]

MARGIN_S = 0.2  # kept from any other voice
WORD_EDGE_S = 0.15  # word times clip the quiet ends
MAX_PAUSE_S = 0.5
MIN_STRETCH_S = 0.3
MAX_OTHER_VOICE = 0.015  # as a probability; a quiet "yeah" under a louder voice gets little more
PIECE_S = 6.0  # judged at once, in the middle of the segmenter's ten seconds


def speech_by_speaker(meeting: Meeting) -> dict[str | None, Timeline]:
    """Take all that speaks for a person being heard: their voice, and their words."""
    spans: dict[str | None, list[Span]] = defaultdict(list)
    for speech in meeting.speech:
        spans[speech.speaker].append(speech)
    for turn in meeting.turns:
        spans[turn.speaker] += turn.words or [turn]
    return {speaker: Timeline(own, MAX_PAUSE_S) for speaker, own in spans.items()}


def spared_stretches(meeting: Meeting, hides: Hides) -> dict[str | None, Timeline]:
    """Speech in which no word was recognised cannot be searched for names, so it is not spared."""
    if not meeting.timed:
        return {}
    heard = speech_by_speaker(meeting)
    hidden = padded((span for speaker, own in heard.items() if hides(speaker) for span in own), MARGIN_S)
    stretches = {}
    for speaker in (speaker for speaker in heard if not hides(speaker)):
        said = (span for turn in meeting.turns if turn.speaker == speaker for span in turn.words or [turn])
        own = padded(Timeline(said, MAX_PAUSE_S), WORD_EDGE_S)
        if voiced := [speech for speech in meeting.speech if speech.speaker == speaker]:
            own &= padded(voiced, WORD_EDGE_S)
        stretches[speaker] = own - hidden
    return stretches


def other_voices(audio: Samples, stretches: Mapping[str | None, Timeline], segmenter: Segmenter) -> Timeline:
    """Listen for what the transcript does not know of: a laugh or a "mhm" from someone else."""
    found = Timeline()
    for speaker, own in stretches.items():
        spared_too = Timeline(span for other, spans in stretches.items() if other != speaker for span in spans)
        heard = (other for span in own for piece in pieces(span, PIECE_S) for other in _others(audio, piece, segmenter))
        found |= Timeline(heard) - spared_too
    return padded(found, MARGIN_S)


def _others(audio: Samples, piece: Span, segmenter: Segmenter) -> Iterator[Span]:
    window_s = WINDOW_SAMPLES / SAMPLE_RATE
    start = max(0.0, min(middle(piece) - window_s / 2, audio.duration - window_s))  # silence past the end misleads it
    activity = segmenter.activity(audio.read(Span(start, start + window_s))[None])[0]
    times = start + (FIRST_FRAME_SAMPLE + FRAME_SAMPLES * np.arange(len(activity))) / SAMPLE_RATE
    inside = (piece.start <= times) & (times <= piece.end)
    others = np.delete(activity, activity[inside].sum(axis=0).argmax(), axis=1).max(axis=1)
    for time in times[inside & (others > MAX_OTHER_VOICE)].tolist():
        yield Span(time, time + FRAME_SAMPLES / SAMPLE_RATE)
