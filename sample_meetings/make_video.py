"""Draw the sample meeting's video for its sound: python -m sample_meetings.make_video"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import av
import numpy as np

from benchmarks.video.calls import Call, Webcam, film_call
from benchmarks.video.drawing import Size
from benchmarks.video.heads import HAIRS, SHIRTS, SKINS, Appearance
from benchmarks.video.recording import Film, record
from benchmarks.video.rooms import Room, film_room
from benchmarks.video.scenery import Camera
from benchmarks.video.slides import Share
from meetsum.evaluation import read_rttm
from meetsum.meeting import Speech
from meetsum.sight import SCREEN, TABLE, Look

SOUND = Path(__file__).parent / "library.m4a"
FPS = 15
SEATS = {"Marcus": (-0.68, 1.23, 1.86), "Helen": (0.0, 1.2, 2.08), "Nina": (0.68, 1.19, 1.86)}
APPEARANCES = {
    "Marcus": Appearance(SKINS[3], HAIRS[0], SHIRTS[0]),
    "Helen": Appearance(SKINS[0], HAIRS[2], SHIRTS[2], 9),
    "Nina": Appearance(SKINS[1], HAIRS[0], SHIRTS[3], 11),
}
# For each line of the script, the initials of those whom its speaker looks at, one after the other.
ADDRESSED = "NM H H NM H H M N NM H MN H H N MN H NM H M M H N H H MN H MN H H MN".split()
# Each slide is shared from the start of one line to the end of another, counted from 0.
SLIDES = (
    (
        4,
        7,
        "Saturday opening hours",
        (
            "Survey: 200 replies",
            "Most want us open later",
            "Today we close at 1 pm",
            "Proposal: open until 4 pm from June",
        ),
    ),
    (
        11,
        14,
        "Summer reading challenge",
        (
            "Last year 90 children signed up",
            "Only half of them finished",
            "Six books was too many",
            "Proposal: a target of four books",
        ),
    ),
)


def looks_of(name: str, speech: Sequence[Speech], shares: Sequence[Share], rng: np.random.Generator) -> list[Look]:
    """Speakers look at whom they address; listeners at the speaker, the slide or, now and then, their notes."""
    by_initial = {other[0]: other for other in SEATS}
    turns: list[tuple[float, str]] = []
    for said, addressed in zip(speech, ADDRESSED, strict=True):
        if said.speaker == name:
            step_s = said.duration / len(addressed)
            turns += [(said.start + i * step_s, by_initial[initial]) for i, initial in enumerate(addressed)]
            continue
        shared = any(share.overlap(said) for share in shares)
        turns.append((said.start + rng.uniform(0.2, 0.5), SCREEN if shared else said.speaker))
        if said.duration > 4.5 and rng.random() < 0.4:
            glance = said.start + rng.uniform(1.5, said.duration - 3)
            turns += [(glance, TABLE), (glance + 1.5, said.speaker)]
    ends = [time for time, _ in turns[1:]] + [np.inf]
    return [Look(start, end, target) for (start, target), end in zip(turns, ends, strict=True)]


def library() -> tuple[Room, Call]:
    """Return the sample's truth: the room, and the call that is seen while a slide is shared."""
    speech, rng = read_rttm(SOUND.with_suffix(".rttm")), np.random.default_rng(0)
    with av.open(str(SOUND)) as file:
        seconds = (file.duration or 0) / av.time_base
    shares = [
        Share(speech[first].start - 0.3, speech[last].end + 0.3, title, bullets)
        for first, last, title, bullets in SLIDES
    ]
    looks = {name: looks_of(name, speech, shares, rng) for name in SEATS}
    camera = Camera((0, 1.34, 0), (0, 1.08, 2), 57)
    room = Room(
        SEATS, looks, speech, seconds, camera, sound=SOUND, labels=True, appearances=APPEARANCES, head_share=(0.55, 0.6)
    )
    return room, Call(speech, list(SEATS), seconds, "teams", sound=SOUND, shares=shares)


def film_library(room: Room, call: Call) -> Film:
    def webcam(name: str) -> Webcam:
        @cache
        def close_up(size: Size) -> Film:
            return film_room(room, room.close_camera(name, size), name)

        return lambda time, _, size: close_up(size)(time)

    wide, shared = film_room(room), film_call(call, {name: webcam(name) for name in SEATS})
    return lambda time: shared(time) if call.share(time) else wide(time)


if __name__ == "__main__":
    room, call = library()
    print(record(SOUND.with_suffix(".mp4"), film_library(room, call), room.seconds, FPS, SOUND, crf=26))
