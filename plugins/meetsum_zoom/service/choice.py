"""Choose the files of a recording that the minutes use, once they are all there."""

import os
from datetime import UTC, datetime, timedelta

from meetsum.plugin import NotNow, ServiceError, SettingsError
from meetsum_zoom.service.records import File, Recording

WAIT_VARIABLE = "MEETSUM_ZOOM_TRANSCRIPT_WAIT"
TRANSCRIPT_WAIT_MIN = 120
PROCESSING_LIMIT = timedelta(days=2)
MIN_POLL_S, MAX_POLL_S = 300.0, 3600.0
# Best first: slides matter most, then everybody's face. Burnt-in captions hide name tags.
_VIEWS = {
    "shared_screen_with_gallery_view": "_gallery",
    "shared_screen_with_speaker_view": "",
    "shared_screen_with_speaker_view(CC)": "",
    "gallery_view": "_gvo",
    "active_speaker": "_avo",
    "speaker_view": "_avo",
    "shared_screen": "_as",
}
_ENDINGS = {
    "MP4": ".mp4",
    "M4A": ".m4a",
    "TRANSCRIPT": ".transcript.vtt",
    "CC": ".cc.vtt",
    "CHAT": "newChat.txt",
    "TIMELINE": ".json",
}
_MEDIA, WORDS = ("MP4", "M4A"), ("TRANSCRIPT", "CC")


def choose_files(recording: Recording) -> dict[datetime, list[File]]:
    """Give the files of each stretch by its start, or raise `NotNow` while more may come."""
    listed = [
        file
        for file in recording.recording_files
        if file.file_type in (*_ENDINGS, "") and "interpretation" not in file.recording_type  # "": being processed
    ]
    ready = [file for file in listed if file.is_ready and file.file_type and file.file_size != 0]
    _wait_for_more(recording, listed, ready)
    return {start: _best(files) for start, files in _stretches(recording, ready).items()}


def ending_of(file: File) -> str:
    return (_VIEWS.get(file.recording_type, "") if file.file_type == "MP4" else "") + _ENDINGS[file.file_type]


def transcript_wait() -> timedelta:
    minutes = os.environ.get(WAIT_VARIABLE, "").strip() or str(TRANSCRIPT_WAIT_MIN)
    if not (minutes.isdecimal() and len(minutes) < 5 and int(minutes) <= 1440):
        raise SettingsError(f"{WAIT_VARIABLE}: give whole minutes, from 0 to 1440.")
    return timedelta(minutes=int(minutes))


def _wait_for_more(recording: Recording, listed: list[File], ready: list[File]) -> None:
    planned_end = recording.start_time + timedelta(minutes=recording.duration)
    age = datetime.now(UTC) - max((file.recording_end for file in listed if file.recording_end), default=planned_end)
    poll_s = min(max(age.total_seconds() / 4, MIN_POLL_S), MAX_POLL_S)  # the queue allows only so many tries
    has_speech = any(file.file_type in _MEDIA + WORDS for file in ready)
    is_processing = any(not file.is_ready and file.file_type != "TRANSCRIPT" for file in listed)
    if (is_processing or not has_speech) and age < PROCESSING_LIMIT:
        raise NotNow("Zoom: it is still processing the recording. Try again later.", poll_s)
    if not has_speech:
        raise ServiceError("Zoom: the recording has no video, sound or transcript. Look at it on Zoom's website.")
    left_s = (transcript_wait() - age).total_seconds()
    lacking = [part for part in _stretches(recording, ready).values() if all(f.file_type != "TRANSCRIPT" for f in part)]
    if lacking and left_s > 0:
        message = f"Zoom: it has made no transcript yet. In {left_s / 60:.0f} min the minutes go ahead without one."
        raise NotNow(message, min(left_s, poll_s))


def _stretches(recording: Recording, files: list[File]) -> dict[datetime, list[File]]:
    """A recording that was stopped and started again has a set of files for each stretch."""
    leading = next(filter(None, ([f for f in files if f.file_type == kind] for kind in _MEDIA + WORDS)))
    starts = sorted({file.recording_start or recording.start_time for file in leading})
    parts: dict[datetime, list[File]] = {}
    for file in files:
        own = file.recording_start or recording.start_time
        parts.setdefault(min((abs(start - own), start) for start in starts)[1], []).append(file)
    return parts


def _best(files: list[File]) -> list[File]:
    rivals = ([file for file in files if file.file_type in kinds] for kinds in (_MEDIA, WORDS, ["CHAT"], ["TIMELINE"]))
    return [min(each, key=_rank) for each in rivals if each]


def _rank(file: File) -> tuple[int, int]:
    views = [*_VIEWS, file.recording_type]
    return list(_ENDINGS).index(file.file_type), views.index(file.recording_type)
