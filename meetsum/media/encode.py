"""Write a new recording from pixels and samples alone, so that no other stream and no tag of the source is in it."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from meetsum.cut import Cut
from meetsum.errors import InputError, OutputError, SettingsError
from meetsum.media.video import every_frame, shown_size, upright
from meetsum.meeting import SAMPLE_RATE, Chapter, Samples, Span
from meetsum.progress import Advance, ignore

HOLD_S = 0.5  # by which picture and sound often differ in length
Painter = Callable[[float, np.ndarray], None]  # given a time in the source, it changes that RGB picture in place

WITH_PICTURE = {".mp4": "aac", ".mov": "aac", ".mkv": "aac"}
SOUND_ONLY = {".m4a": "aac", ".mp3": "libmp3lame", ".wav": "pcm_s16le", ".flac": "flac"}
TICK = Fraction(1, 90_000)
PIECE_S = 1.0
FADE_S = 0.01  # at a join, against a click
BT_601 = 6  # FFmpeg's number for the matrix with which it turns RGB into YUV


@dataclass(frozen=True, kw_only=True)
class Programme:
    cut: Cut
    picture: Path | None = None
    paint: Painter | None = None
    sound: Samples | None = None  # on the source's clock
    rate: int = SAMPLE_RATE  # of `sound`
    chapters: Sequence[Chapter] = ()  # on the played clock
    comment: str = ""


def holds_picture(target: Path) -> bool:
    """Also refuse a kind of file that cannot be written."""
    if target.suffix.lower() not in WITH_PICTURE | SOUND_ONLY:
        video, sound = ", ".join(WITH_PICTURE), ", ".join(SOUND_ONLY)
        raise SettingsError(f"{target}: give a file name that ends in {video}, or for sound alone in {sound}.")
    return target.suffix.lower() in WITH_PICTURE


def write_recording(target: Path, programme: Programme, advance: Advance = ignore) -> None:
    """Each frame keeps its own time. The target's suffix sets the format."""
    options = {"fflags": "+bitexact"} | ({"movflags": "+faststart"} if target.suffix.lower() != ".mkv" else {})
    try:
        with av.open(str(target.resolve()), "w", container_options=options) as file:
            file.metadata.update({"comment": programme.comment} if programme.comment else {})
            parts = [_pictures(file, programme.picture, programme)] if programme.picture else []
            if programme.sound:
                codec = (WITH_PICTURE | SOUND_ONLY)[target.suffix.lower()]
                parts += [_sounds(file.add_stream(codec, programme.rate, layout="mono"), programme.sound, programme)]
            file.set_chapters([_chapter(number, chapter) for number, chapter in enumerate(programme.chapters, 1)])
            for time, stream, frame in heapq.merge(*parts, key=lambda entry: entry[0]):
                file.mux(stream.encode(frame))
                advance(time, programme.cut.duration)
    except av.FFmpegError as error:
        raise OutputError(f"{target.name}: it cannot be written ({error.strerror}). Check the free space.") from error


def _pictures(file: Any, path: Path, programme: Programme) -> Iterator[tuple[float, Any, Any]]:
    """The stream is added at once, for all must be there before the first packet."""
    frames, to_rgb, to_yuv = every_frame(path, programme.cut.spans), VideoReformatter(), VideoReformatter()
    if (first := next(frames, None)) is None:
        raise InputError(f"{path}: its picture cannot be decoded. Write the sound alone, to a .m4a file.")
    _, frame, source = first
    turned = round(frame.rotation / 90) % 2
    width, height = (side + side % 2 for side in shown_size(frame, source)[:: -1 if turned else 1])
    rate = source.average_rate if 1 / 3600 <= (source.average_rate or 0) <= 1000 else 25
    stream = file.add_stream("libx264", rate, {"preset": "veryfast", "crf": "23", "bf": "0"})
    stream.width, stream.height, stream.pix_fmt, stream.thread_type = width, height, "yuv420p", "AUTO"
    stream.time_base = stream.codec_context.time_base = TICK
    stream.codec_context.colorspace = BT_601
    step, end = round(1 / rate / TICK), round(programme.cut.duration / TICK)

    def stamped(picture: np.ndarray, tick: int, duration: int) -> Any:
        made = to_yuv.reformat(av.VideoFrame.from_numpy_buffer(picture, "rgb24"), width, height, "yuv420p")
        made.pts, made.time_base, made.duration = tick, TICK, duration
        return made

    def blank(tick: int) -> tuple[float, Any, Any]:
        picture, time = np.zeros((height, width, 3), np.uint8), float(tick * TICK)
        if programme.paint:
            programme.paint(programme.cut.in_source(time), picture)
        return time, stream, stamped(picture, tick, step)

    def painted() -> Iterator[tuple[float, Any, Any]]:
        # Where the picture starts late or ends early, the nearest frame is held. A painted one is shown at its own
        # time only, for it is checked and repaired by that time; so there the picture is black.
        last_tick, is_held, made = -1, not programme.paint, None
        for when, frame, source in chain([first], frames):
            time = 0.0 if is_held and made is None else programme.cut.placed(when.start)
            if (tick := round(time / TICK)) <= last_tick:
                continue
            if made is None and time > HOLD_S:
                yield blank(0)
            picture = upright(frame, source, to_rgb)
            if programme.paint:
                programme.paint(when.start, picture)
            made, last_tick = stamped(picture, tick, round(when.duration / TICK)), tick
            yield time, stream, made
        if made is not None and (end - (over := last_tick + max(1, made.duration))) * TICK > HOLD_S:
            last = max(over + 1, end - step)
            if is_held:
                made.pts, made.time_base, made.duration = last, TICK, step
                yield float(last * TICK), stream, made
            else:
                yield from map(blank, (over, last))
        yield programme.cut.duration, stream, None

    return painted()


def _sounds(stream: Any, sound: Samples, programme: Programme) -> Iterator[tuple[float, Any, Any]]:
    cut, rate, written = programme.cut, programme.rate, 0
    for span in cut.spans:
        for start in np.arange(span.start, span.end, PIECE_S).tolist():
            piece = Span(start, min(start + PIECE_S, span.end))
            count = round(cut.placed(piece.end) * rate) - written  # so that rounding never adds up
            if count <= 0:
                continue
            times = start + np.arange(count) / rate
            gain = np.clip(np.minimum(times - span.start, span.end - times) / FADE_S, 0, 1)
            samples = np.resize(sound.read(Span(start, start + count / rate)), count) * gain
            frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1).astype(np.float32)[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = rate, written, Fraction(1, rate)
            yield written / rate, stream, frame
            written += count
    yield cut.duration, stream, None


def _chapter(number: int, chapter: Chapter) -> Any:
    times = {"start": round(chapter.start * 1000), "end": round(chapter.end * 1000), "time_base": Fraction(1, 1000)}
    return {"id": number, **times, "metadata": {"title": chapter.title}}
