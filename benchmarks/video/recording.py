"""Write frames as H.264, beside an unchanged copy of a sound."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

Film = Callable[[float], np.ndarray]  # the picture at a time
KEY_FRAME_S = 4


def record(path: Path, film: Film, seconds: float, fps: int, sound: Path | None = None, crf: int = 23) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with av.open(str(unfinished), "w", "mp4", {"movflags": "faststart"}) as file:
        options = {"preset": "veryfast", "crf": str(crf), "bf": "3", "g": str(KEY_FRAME_S * fps)}
        video = file.add_stream("libx264", fps, options)
        video.thread_count = 2  # left to itself, x264 gives other pixels on another number of cores
        video.height, video.width = film(0).shape[:2]
        packets: deque[av.Packet] = deque()
        if sound:
            with av.open(str(sound)) as source:
                audio = file.add_stream_from_template(source.streams.audio[0])
                packets.extend(packet for packet in source.demux(audio=0) if packet.size)
            for packet in packets:
                packet.stream = audio
        for index in range(round(seconds * fps)):
            file.mux(video.encode(av.VideoFrame.from_ndarray(film(index / fps), "rgb24")))
            while packets and (packets[0].pts or 0) * packets[0].time_base <= index / fps:
                file.mux(packets.popleft())
        file.mux([*video.encode(), *packets])
    return unfinished.replace(path)
