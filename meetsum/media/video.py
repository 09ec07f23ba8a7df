"""A recording's pictures, upright and in RGB, at even steps or frame by frame, on the recording's own clock."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from meetsum.media.container import (
    JUMP_S,
    MAX_HOURS,
    MAX_PIXELS,
    Report,
    check_length,
    frames_of,
    horizon_of,
    open_recording,
    origin_of,
    packets_of,
)
from meetsum.media.framing import is_streamed
from meetsum.meeting import Span
from meetsum.progress import Advance, ignore
from meetsum.text import clock

MAX_SIDE = 1920  # larger pictures are shrunk to it
SPARSE_RATE = 20  # frames a second; below it, none can be spared
EARLY_END_S = 5.0
AHEAD = 6  # pictures
SEEK_BACK_S = (0, 5, 30, 300)  # in turn, for a stream without an index may land late


def has_video(path: Path) -> bool:
    with open_recording(path) as container:
        return _stream(container) is not None


def length_of_picture(path: Path) -> float:
    """By its packets, for a file may declare no length, or a wrong one."""
    end_s = 0.0
    with open_recording(path) as container:
        origin_s, horizon_s = origin_of(container), horizon_of(container)
        for packet in packets_of(container, [_stream(container)], Report()):
            if packet.pts is not None and packet.time_base:
                start_s = float(packet.pts * packet.time_base) - origin_s
                if start_s <= max(horizon_s, end_s + JUMP_S):
                    end_s = max(end_s, _end_s(start_s, packet, horizon_s))
    check_length(path, end_s)
    return end_s


@dataclass
class Video:
    path: Path
    step_s: float
    omitted: Sequence[Span] = ()
    notes: list[str] = field(default_factory=list)  # what `pictures` could not use
    _reformatter: VideoReformatter = field(default_factory=VideoReformatter)

    def pictures(self, advance: Advance = ignore) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each step's number with the picture on show then. One that is held comes as the same array."""
        # Decoding runs a little ahead, on the core that would idle while a picture is looked at.
        with closing(self._steps()) as steps, ThreadPoolExecutor(1) as pool:
            coming = deque(pool.submit(next, steps, None) for _ in range(AHEAD))
            while found := coming.popleft().result():
                coming.append(pool.submit(next, steps, None))
                step, picture, declared_s = found
                yield step, picture
                advance(step * self.step_s, declared_s)

    def _steps(self) -> Generator[tuple[int, np.ndarray, float], None, None]:
        report, step = Report(), 0
        with open_recording(self.path) as container:
            stream = _stream(container)
            if stream.codec_context is None or stream.width * stream.height > MAX_PIXELS:
                self.notes.append("The video was not used: its format is unknown, or its picture is larger than 8K.")
                return
            declared_s = (container.duration or 0) / av.time_base
            declared_s = declared_s if 0 < declared_s <= horizon_of(container) and not is_streamed(self.path) else 0
            for frame, until_s in _shown(container, stream, report, is_sparse=True):
                picture = None
                while (time := step * self.step_s) < min(until_s, MAX_HOURS * 3600):
                    if not self._is_omitted(time):
                        picture = upright(frame, stream, self._reformatter) if picture is None else picture
                        yield step, picture, declared_s
                    step += 1
        if not step:
            self.notes.append("The video was not used: it cannot be decoded.")
        elif step * self.step_s < declared_s - EARLY_END_S:
            self.notes.append(f"The picture ends at {clock(step * self.step_s)}; from there only the sound was used.")
        elif report.jump_s is not None:
            self.notes.append(f"The picture's clock jumps at {clock(report.jump_s)}; after that it may be out of step.")
        elif report.damaged:
            self.notes.append("Part of the picture is damaged, and was not used.")

    def picture_at(self, time: float) -> np.ndarray | None:
        """Return what `pictures` gave for this time, or None if it cannot be decoded again."""
        if self._is_omitted(time):
            return None
        with closing(_shown_from(self.path, time, Report(), is_sparse=True)) as shown:
            return next((upright(frame, stream, self._reformatter) for frame, stream, _ in shown), None)

    def _is_omitted(self, time: float) -> bool:
        return any(span.start - self.step_s < time < span.end + self.step_s for span in self.omitted)


def every_frame(path: Path, spans: Sequence[Span], report: Report | None = None) -> Iterator[tuple[Span, Any, Any]]:
    """Yield each frame that is on show within the spans: when, itself, and its stream."""
    for span in spans:
        start = span.start
        with closing(_shown_from(path, span.start, report or Report(), is_sparse=False)) as shown:
            for frame, stream, when in shown:
                start = max(start, when.start)
                if start >= span.end:
                    break
                if when.end > start:  # a damaged stream's clock may step back
                    yield Span(start, min(when.end, span.end)), frame, stream
                    start = when.end


def every_picture(path: Path, spans: Sequence[Span]) -> Iterator[tuple[float, np.ndarray]]:
    """Yield the very times and pictures that `write_recording` hands to its painter."""
    reformatter = VideoReformatter()
    for when, frame, stream in every_frame(path, spans):
        yield when.start, upright(frame, stream, reformatter)


def upright(frame: Any, stream: Any, reformatter: VideoReformatter) -> np.ndarray:
    picture = reformatter.reformat(frame, *shown_size(frame, stream), "rgb24").to_ndarray()
    return np.ascontiguousarray(np.rot90(picture, round(frame.rotation / 90)))


def shown_size(frame: Any, stream: Any) -> tuple[int, int]:
    """In square pixels, before any turning."""
    width, height = frame.width * float(stream.sample_aspect_ratio or 1), frame.height
    scale = min(1, MAX_SIDE / max(width, height))
    return max(16, round(width * scale)), max(16, round(height * scale))


def _shown_from(
    path: Path, time: float, report: Report, is_sparse: bool
) -> Generator[tuple[Any, Any, Span], None, None]:
    """Yield the frame on show at this time, and all after it."""
    for start_s in [*(time - back_s for back_s in SEEK_BACK_S if time > back_s), 0]:
        with open_recording(path) as container, suppress(av.FFmpegError):
            stream, has_landed = _stream(container), not start_s
            if stream.codec_context is None:
                return
            if start_s:
                container.seek(round(start_s * av.time_base) + (container.start_time or 0))
            for frame, until_s in _shown(container, stream, report, is_sparse):
                has_landed = has_landed or _time(frame, container) <= time
                if not has_landed:
                    break
                if time < until_s:
                    yield frame, stream, Span(_time(frame, container), until_s)
            if has_landed:
                return


def _stream(container: Any) -> Any:
    moving = [one for one in container.streams.video if not one.disposition & av.stream.Disposition.attached_pic]
    return next(iter(moving), None)


def _time(frame: Any, container: Any) -> float:
    return float(frame.time or 0) - origin_of(container)


def _end_s(start_s: float, last: Any, horizon_s: float) -> float:
    """Return when a frame or packet that nothing follows ends."""
    end_s = start_s + float(max(1, last.duration or 1) * (last.time_base or 0))
    return end_s if end_s <= max(horizon_s, start_s + JUMP_S) else start_s + JUMP_S


def _shown(container: Any, stream: Any, report: Report, is_sparse: bool) -> Iterator[tuple[Any, float]]:
    """Yield each frame with the time at which the next replaces it."""
    stream.thread_type = "AUTO"
    if is_sparse and (stream.average_rate or 0) >= SPARSE_RATE:
        stream.codec_context.skip_frame = "NONREF"
    held, held_s, horizon_s = None, 0.0, horizon_of(container)
    for frame in frames_of(container, stream, report):
        time = _time(frame, container)
        is_astray = time > max(horizon_s, held_s + JUMP_S)
        report.damaged |= frame.is_corrupt or is_astray or (held is not None and time < held_s - JUMP_S)
        if is_astray:
            continue
        if held is not None:
            yield held, time
        held, held_s = frame, time
    if held is not None:
        yield held, _end_s(held_s, held, horizon_s)
