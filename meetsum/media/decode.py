"""A recording's sound as blocks of samples, on the recording's own clock."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from math import inf
from pathlib import Path
from typing import Any

import av
import numpy as np

from meetsum.errors import InputError, SettingsError
from meetsum.media.container import (
    JUMP_S,
    MAX_HOURS,
    Report,
    check_length,
    frames_of,
    horizon_of,
    open_recording,
    origin_of,
    room_in,
)
from meetsum.media.framing import is_streamed, is_torn
from meetsum.media.joining import BREATH_S, JOINED
from meetsum.meeting import SAMPLE_RATE, Span
from meetsum.progress import Advance, ignore
from meetsum.text import parse_time

BLOCK_S = 30
MAX_STREAMS = MAX_CHANNELS = 64
RATES = range(2_000, 768_001)
GAP_S = 0.25  # a smaller step in the time stamps is jitter
OPUS_GAP_S = 0.5  # in silence it may send a packet only every 0.4 s
DRIFT = 0.01  # seconds a second, by which a sound card's clock may fall behind with nothing lost
UNTIMED = ("aac", "mp3")  # bare streams, whose time stamps FFmpeg makes up from the first frame's rate
FROM_ZERO = ("matroska,webm", "ogg")  # whose clocks start late only if their beginning is lost


def audio_blocks(
    path: Path,
    omitted: Sequence[Span] = (),
    report: Report | None = None,
    advance: Advance = ignore,
    rate: int = SAMPLE_RATE,
) -> Iterator[np.ndarray]:
    """Yield float32 (channels, samples) blocks. Several audio streams are mixed; omitted spans are zeros."""
    report, size = report or Report(), BLOCK_S * rate
    with open_recording(path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        if not streams:
            raise InputError(f"{path}: this file has no sound. Give the recording's audio file, or its transcript.")
        if len(streams) > MAX_STREAMS:
            raise InputError(f"{path}: it has {len(streams)} audio streams; the limit is {MAX_STREAMS}.")
        for sound in (stream.codec_context for stream in streams):
            _check_shape(path, sound.sample_rate or SAMPLE_RATE, sound.channels)
        report.declared_s = _declared_s(container, streams)
        report.is_shared = len(streams) < len(container.streams) and not all(stream.duration for stream in streams)
        report.slack_s = inf if is_streamed(path) else _slack_s(container, streams, report.is_shared)
        report.damaged = is_torn(path)
        check_length(path, report.declared_s or 0)
        sources = [_in_blocks(_samples(path, stream.index, report, rate), size) for stream in streams]
    for number, parts in enumerate(zip_longest(*sources)):
        block = parts[0] if len(parts) == 1 else _mix([part for part in parts if part is not None])
        first = number * size
        for span in omitted:
            start, end = np.clip(np.array([span.start, span.end]) * rate - first, 0, size)
            block[:, int(start) : int(np.ceil(end))] = 0
        yield block
        advance((first + block.shape[1]) / rate, report.declared_s or 0)


def length_of_sound(path: Path) -> float | None:
    """Return the length that a file declares, infinite if it declares none; None if it has no sound."""
    with suppress(InputError), open_recording(path) as container:
        streams = [stream for stream in container.streams.audio if stream.codec_context]
        return (_declared_s(container, streams) or inf) if streams else None
    return None


def to_mono(block: np.ndarray) -> np.ndarray:
    if len(block) == 1:
        return block[0]
    mean = block.mean(axis=0)
    power = np.square(block).mean(axis=1)
    # A channel wired the wrong way round would cancel the other.
    return block[power.argmax()] if np.square(mean).mean() < 0.1 * power.mean() / len(block) else mean


def _declared_s(container: Any, streams: list[Any]) -> float | None:
    length_s = max(filter(None, map(_own_length_s, streams)), default=(container.duration or 0) / av.time_base)
    is_absurd = length_s > max(room_in(container), MAX_HOURS * 3600)
    return length_s if length_s > 0 and not is_absurd else None


def _own_length_s(stream: Any) -> float | None:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    with suppress(SettingsError):  # Matroska has it in a tag, which a writer may have copied from a longer file
        return min(parse_time(stream.metadata.get("DURATION", "")), (stream.container.duration or 0) / av.time_base)
    return None


def _slack_s(container: Any, streams: list[Any], is_shared: bool) -> float:
    if container.format.name in UNTIMED and not streams[0].start_time:  # no header: the length is a guess
        return inf
    return max(2.0, DRIFT * (container.duration or 0) / av.time_base) if is_shared else 0.5


def _check_shape(path: Path, rate: int, channels: int) -> None:
    if rate not in RATES or channels > MAX_CHANNELS:
        raise InputError(
            f"{path}: its sound claims {rate:,} samples a second and {channels} channel{'s' * (channels != 1)}; the "
            f"limits are {RATES[0]:,} to {RATES[-1]:,}, and {MAX_CHANNELS}. It may be damaged: get the file again."
        )


def _samples(path: Path, index: int, report: Report, rate: int) -> Iterator[np.ndarray]:
    """Yield (samples, channels), with silence where the time stamps jump, so that times match a player's."""
    with open_recording(path) as container:
        origin_s, horizon_s = origin_of(container), horizon_of(container)
        is_opus = container.streams[index].codec_context.name == "opus"
        least_hole_s = 2 * BREATH_S if path.name == JOINED else OPUS_GAP_S if is_opus else GAP_S
        if container.format.name in FROM_ZERO and origin_s > 2 * GAP_S:
            _note_hole(report, 0.0, origin_s)
        resampler, shape, layout, clock_s, in_step_s = None, None, None, 0.0, 0.0
        for frame in frames_of(container, container.streams[index], report):
            if frame.sample_rate not in RATES or not 0 < frame.layout.nb_channels <= MAX_CHANNELS:
                report.damaged = True
                continue
            layout = layout or frame.layout
            if shape != (frame.format.name, frame.layout.name, frame.sample_rate):  # it can change on the way
                yield from _resampled(resampler, None, report)
                shape = (frame.format.name, frame.layout.name, frame.sample_rate)
                resampler = av.AudioResampler("flt", layout, rate, frame_size=rate // 10)
            time = clock_s if frame.time is None or container.format.name in UNTIMED else frame.time - origin_s
            if time > max(horizon_s, clock_s + JUMP_S):
                time, report.damaged = clock_s, True
            if clock_s - time > 2 * JUMP_S + DRIFT * clock_s and report.jump_s is None:  # the stamps crawl
                report.jump_s = max(0.0, time)
            if (gap_s := time - clock_s) > GAP_S:
                is_drift = gap_s < min(2 * GAP_S, DRIFT * (clock_s - in_step_s))
                if clock_s and gap_s > least_hole_s and not is_drift:  # a late start loses nothing
                    _note_hole(report, clock_s, gap_s)
                yield np.broadcast_to(np.float32(0), (round(gap_s * rate), layout.nb_channels))
                clock_s = in_step_s = time
            clock_s += frame.samples / frame.sample_rate
            check_length(path, clock_s)
            frame.pts = None
            yield from _resampled(resampler, frame, report)
        yield from _resampled(resampler, None, report)


def _note_hole(report: Report, start_s: float, length_s: float) -> None:
    report.hole_s = start_s if report.hole_s is None else report.hole_s
    report.missing_s += length_s


def _resampled(resampler: Any, frame: av.AudioFrame | None, report: Report) -> Iterator[np.ndarray]:
    try:
        for out in resampler.resample(frame) if resampler else ():
            yield out.to_ndarray().reshape(out.samples, -1)
    except av.FFmpegError:
        report.damaged = True


def _in_blocks(pieces: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    held: list[np.ndarray] = []
    room = size
    for piece in pieces:
        while len(piece) >= room:
            yield _joined([*held, piece[:room]])
            held, piece, room = [], piece[room:], size
        held.append(piece)
        room -= len(piece)
    if room < size:
        yield _joined(held)


def _joined(pieces: list[np.ndarray]) -> np.ndarray:
    return np.nan_to_num(np.ascontiguousarray(np.concatenate(pieces).T), copy=False, posinf=0, neginf=0)


def _mix(parts: list[np.ndarray]) -> np.ndarray:
    mixed = np.zeros((1, max(part.shape[1] for part in parts)), np.float32)
    for part in parts:
        mixed[0, : part.shape[1]] += to_mono(part)
    return mixed
