"""Put the pieces of a recording that was stopped and started again end to end, without decoding them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av

from meetsum.errors import InputError
from meetsum.media.container import open_recording
from meetsum.media.video import has_video


@contextmanager
def joined(pieces: Sequence[Path]) -> Iterator[Path]:
    kinds = ["audio", *["video"] * all(map(has_video, pieces))]
    with tempfile.TemporaryDirectory(prefix="meetsum-") as scratch:
        path = Path(scratch, "joined.ts")  # a transport stream may change its picture's size on the way
        with av.open(str(path), "w") as whole:
            streams: dict[str, Any] = {}
            offset_s = 0.0
            for piece in pieces:
                try:
                    with open_recording(piece) as part:
                        own = [getattr(part.streams, kind)[0] for kind in kinds]
                        streams = streams or {stream.type: whole.add_stream_from_template(stream) for stream in own}
                        for packet in (packet for packet in part.demux(*own) if packet.dts is not None):
                            shift = round(offset_s / packet.time_base)
                            packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                            packet.stream = streams[packet.stream.type]
                            whole.mux(packet)
                        offset_s += part.duration / av.time_base + 1  # a breath, so that words do not run together
                except (av.FFmpegError, IndexError, TypeError, ValueError) as error:
                    advice = "Give each piece by itself."
                    raise InputError(
                        f"{piece}: it cannot be joined to the recording's other pieces. {advice}"
                    ) from error
        yield path
