"""Put the pieces of a recording that was stopped and started again end to end, without decoding them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av

from meetsum.errors import InputError
from meetsum.media.container import JUMP_S, Report, horizon_of, open_recording, origin_of, packets_of, shifted
from meetsum.media.framing import is_torn
from meetsum.media.video import has_video

JOINED = "meetsum-joined.ts"  # a transport stream may change its picture's size on the way
BREATH_S = 1.0  # between pieces, so that words do not run together


@contextmanager
def joined(pieces: Sequence[Path]) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Give the whole, and notes on what its pieces lack."""
    kinds = ["audio", *["video"] * all(map(has_video, pieces))]
    with tempfile.TemporaryDirectory(prefix="meetsum-") as scratch:
        path = Path(scratch, JOINED)
        streams: dict[str, Any] = {}
        piece, offset_s, notes = pieces[0], 0.0, list[str]()
        try:
            with av.open(str(path), "w") as whole:
                for piece in pieces:
                    with open_recording(piece) as part:
                        own = [getattr(part.streams, kind)[0] for kind in kinds]
                        streams = streams or {stream.type: whole.add_stream_from_template(stream) for stream in own}
                        declared_s = (part.duration or 0) / av.time_base
                        report = Report(declared_s=declared_s, slack_s=2 * BREATH_S, damaged=is_torn(piece))
                        length_s = _copy(part, packets_of(part, own, report), offset_s, whole, streams, report)
                    offset_s += length_s + BREATH_S
                    notes += [f"{piece.name}: {note}" for note in report.notes(length_s)]
        except (av.FFmpegError, IndexError, ValueError) as error:
            advice = "Give each piece by itself."
            raise InputError(f"{piece}: it cannot be joined to the recording's other pieces. {advice}") from error
        try:
            yield path, tuple(notes)
        except InputError as error:  # the user has never heard of our file
            error.args = (str(error).replace(str(path), str(pieces[0])),)
            raise


def _copy(
    part: Any, packets: Iterator[Any], offset_s: float, whole: Any, streams: dict[str, Any], report: Report
) -> float:
    """Return the length of what was copied."""
    end_s, origin_s, horizon_s = 0.0, origin_of(part), horizon_of(part)
    for packet in packets:
        if packet.dts is None or packet.pts is None:
            continue
        if (time := float(packet.pts * packet.time_base) - origin_s) > max(horizon_s, end_s + JUMP_S):
            report.damaged = True
            continue
        end_s = max(end_s, time + min(JUMP_S, float((packet.duration or 0) * packet.time_base)))
        shifted(packet, offset_s - origin_s).stream = streams[packet.stream.type]
        whole.mux(packet)
    return end_s
