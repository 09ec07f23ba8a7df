"""Who spoke when: the diarization error rate."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from meetsum.evaluation.scores import Scores, library, share
from meetsum.meeting import Speech


def diarization_errors(reference: Sequence[Speech], found: Sequence[Speech]) -> Scores:
    """Score with no collar and with overlap, under the best pairing of speakers."""
    metric = library("pyannote.metrics.diarization").DiarizationErrorRate(collar=0.0, skip_overlap=False)
    core = library("pyannote.core")
    whole = core.Timeline([core.Segment(0, max((speech.end for speech in (*reference, *found)), default=0))])
    seconds = metric(_annotation(reference), _annotation(found), uem=whole, detailed=True)
    errors = {
        "missed_s": seconds["missed detection"],
        "false_alarm_s": seconds["false alarm"],
        "confusion_s": seconds["confusion"],
    }
    return {
        "der": share(sum(errors.values()), seconds["total"]),
        **{name: round(value, 3) for name, value in errors.items()},
        "speech_s": round(seconds["total"], 3),
        "speakers": len({speech.speaker for speech in reference}),
        "speakers_found": len({speech.speaker for speech in found}),
    }


def _annotation(stretches: Sequence[Speech]) -> Any:
    core = library("pyannote.core")
    annotation = core.Annotation()
    for speech in stretches:
        annotation[core.Segment(speech.start, speech.end), speech.speaker] = speech.speaker
    return annotation.support()  # or a speaker who overlaps themselves would count twice
