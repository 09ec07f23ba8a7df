"""Open a recording, and get from it all that can be decoded, on a clock that can be believed."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil, inf
from pathlib import Path
from typing import Any

import av

from meetsum.errors import InputError
from meetsum.media.framing import is_streamed
from meetsum.text import clock

MAX_HOURS = 24
MAX_PIXELS = 8192 * 4352
JUMP_S = 1.0  # a larger step in the time stamps is looked into
LOOK_AHEAD = 300  # packets, in which a clock that has strayed comes back
FREE_S, LEAST_BYTES_PER_S = 600, 100  # even a muted call takes more room than this
MUTED_S = 4 * 3600  # but a participant's Opus track takes none while they are muted
LARGEST_FRAME = {"mp3": 2881, "aac": 8191}  # bytes. In a bare stream, what is no frame is tacked on to the next
LIMITS = {"max_pixels": str(MAX_PIXELS)}  # or a decoder takes the memory that a header asks for


@dataclass(kw_only=True)
class Report:
    """What decoding finds out about the file as it goes."""

    declared_s: float | None = None
    slack_s: float = 0.0  # by which a whole file may fall short of that
    is_shared: bool = False  # that length is of sound and picture together
    damaged: bool = False
    jump_s: float | None = None  # where the time stamps were first not believed
    hole_s: float | None = None  # where they first skip some sound
    missing_s: float = 0.0  # in all holes

    def falls_short(self, read_s: float) -> bool:
        return read_s < (self.declared_s or 0) - self.slack_s

    def notes(self, read_s: float, picture_s: float = 0.0) -> tuple[str, ...]:
        """Tell a listener what is lost, and which times are not a player's."""
        notes = []
        if self.hole_s is not None:
            place = f"{clock(ceil(self.missing_s))} of sound, first at {clock(self.hole_s)}"
            notes.append(f"The recording lacks {place}: it was paused or muted there, or is damaged.")
        if self.jump_s is not None:
            place = clock(self.jump_s)
            notes.append(f"The recording's clock jumps at {place}, so later times may differ from a player's.")
        elif self.declared_s and self.falls_short(read_s):
            if not picture_s or self.falls_short(picture_s):
                share = f"{clock(read_s)} of {clock(ceil(self.declared_s))}"
                return (f"The recording is cut short: only {share} could be read.", *notes)
            notes.append(f"The sound ends at {clock(read_s)}, though the picture goes on.")
        return (*["Part of the recording is damaged or cut short, and could not be heard."] * self.damaged, *notes)


def open_recording(path: Path) -> Any:
    try:
        # A playlist in disguise must not make FFmpeg open a network address.
        return av.open(str(path.resolve()), options={"protocol_whitelist": "file", **LIMITS}, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise InputError(
            f"{path}: not a recording or transcript that can be read ({error.strerror}). "
            "If it was still being saved or copied, get the whole file."
        ) from error


def check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{path}: longer than the limit of {MAX_HOURS} hours. Split it first.")


def origin_of(container: Any) -> float:
    return float((container.start_time or 0) / av.time_base)


def room_in(container: Any) -> float:
    """Return the most seconds that a file of this size can be believed to span."""
    is_opus = any(stream.codec_context and stream.codec_context.name == "opus" for stream in container.streams.audio)
    return float((MUTED_S if is_opus else FREE_S) + container.size / LEAST_BYTES_PER_S)


def horizon_of(container: Any) -> float:
    """Return the latest time to which the recording's clock may jump."""
    declared_s = 0 if is_streamed(Path(container.name)) else max(0, container.duration or 0) / av.time_base
    return min(room_in(container), MAX_HOURS * 3600, declared_s + JUMP_S if declared_s else MAX_HOURS * 3600)


def frames_of(container: Any, stream: Any, report: Report) -> Iterator[Any]:
    """Decode all that can be decoded, stepping over damaged packets."""
    stream.codec_context.options = dict(LIMITS)
    for packet in packets_of(container, [stream], report):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            report.damaged = True


def packets_of(container: Any, streams: list[Any], report: Report) -> Iterator[Any]:
    """Yield packets whose times run on. A jump is closed if it leads back, out of the recording, or soon returns."""
    packets, origin_s, horizon_s = _demuxed(container, streams, report), origin_of(container), horizon_of(container)
    ahead: deque[Any] = deque()
    due_s: dict[int, float] = {}
    shift_s = dict.fromkeys((stream.index for stream in streams), 0.0)

    def time_of(packet: Any) -> float | None:
        is_timed = packet.dts is not None and packet.time_base and not packet.is_discard
        return float(packet.dts * packet.time_base) - origin_s if is_timed else None

    def returns(index: int, time: float) -> bool:
        ahead.extend(islice(packets, LOOK_AHEAD - len(ahead)))
        later = (time_of(packet) for packet in ahead if packet.stream.index == index)
        return any(due_s[index] - JUMP_S <= one < time - JUMP_S for one in later if one is not None)

    while (packet := ahead.popleft() if ahead else next(packets, None)) is not None:
        index = packet.stream.index
        if (time := time_of(packet)) is not None:
            due = due_s.setdefault(index, time if time <= horizon_s else 0.0)
            if abs(time + shift_s[index] - due) > JUMP_S:
                is_believed = due - JUMP_S <= time <= max(horizon_s, due + JUMP_S) and not returns(index, time)
                shift_s[index] = 0.0 if is_believed else due - time
                if not is_believed and report.jump_s is None:
                    report.jump_s = max(0.0, due)
            lasts_s = float((packet.duration or 0) * packet.time_base)
            due_s[index] = time + shift_s[index] + (lasts_s if 0 < lasts_s < JUMP_S else 0)
        yield shifted(packet, shift_s[index])


def shifted(packet: Any, seconds: float) -> Any:
    if seconds and packet.time_base:
        ticks = round(seconds / packet.time_base)
        moved = (None if stamp is None else stamp + ticks for stamp in (packet.pts, packet.dts))
        packet.pts, packet.dts = (stamp if stamp is None or abs(stamp) < 2**63 else None for stamp in moved)
    return packet


def _demuxed(container: Any, streams: list[Any], report: Report) -> Iterator[Any]:
    largest = LARGEST_FRAME.get(container.format.name, inf)
    try:
        for packet in container.demux(*streams):
            report.damaged |= packet.is_corrupt and container.format.name != "wav"  # there, any short last one is
            if packet.stream.type == "audio":
                # A table that gives sound no length crowds it all before the start, where it is thrown away.
                is_crowded_out = packet.is_discard and packet.duration == 1 and (packet.pts or 0) < 0
                report.damaged |= is_crowded_out or packet.size > largest
            yield packet
    except (av.FFmpegError, IndexError):  # the latter if damage makes a new stream appear
        report.damaged = True
