"""The videos that vision is measured on, each with its truth. Build the dev ones: python -m benchmarks.video.sets"""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.ami_focus import THINGS
from benchmarks.simulate import DATA, FIRST_TEST_SEED, WORK, simulate
from benchmarks.video.calls import STYLES, Call, film_call
from benchmarks.video.recording import record
from benchmarks.video.rooms import Room, film_room, seating
from benchmarks.video.scenery import Camera
from benchmarks.video.slides import Share
from meetsum.evaluation import read_rttm
from meetsum.meeting import Span, Speech
from meetsum.sight import Look

VIDEOS = WORK / "video"
FIRST_SEEDS = {"dev": 100, "test": FIRST_TEST_SEED + 200}
NAMES = {  # the font has no accented letters
    "dev": "Priya Raman, Jan van der Berg, Chen Wei, Amara Okafor, Sean O'Neill, Fatima al-Sayed, Lucia de la Cruz, "
    "Tom Baker, Yuki Tanaka, Anne-Marie Roux, Dmitri Volkov, Kwame Mensah, Ingrid, Nguyen Thi Lan",
    "test": "Rahul Iyer, Ursula von Stein, Li Na, Chidi Eze, Fiona McAllister, Omar bin Rashid, Paulo dos Santos, "
    "Jill Hill, Min-jun Park, Giulia D'Amico, Olga Kowalska, Leilani Kealoha, Mateo, Ayse Yilmaz",
}
SUFFIXES = (" (she/her)", " | Northwind", " (Guest)", " (they/them)", " - Acme Ltd")
SLIDES = {
    "dev": (
        ("Quarterly roadmap", ("Ship the Kestrel importer", "Retire the old billing service", "Hire two testers")),
        ("Support backlog", ("412 open tickets", "Median reply in 9 hours", "Most concern exports")),
    ),
    "test": (
        ("Warehouse move", ("Lease ends in October", "Three sites visited", "Tilbury is the cheapest")),
        ("Safety audit", ("17 findings, 2 serious", "Forklift training is overdue", "Next visit in March")),
    ),
}
# For each room: the AMI meeting, its seating, and the camera's height and field of view.
ROOMS = {
    "dev": (
        ("IS1008a", "arc", 1.35, 66),
        ("IS1008b", "u", 1.7, 78),
        ("IS1008c", "v", 1.15, 72),
        ("IS1008d", "row", 1.5, 64),
    ),
    "test": (
        ("TS3005a", "v", 1.8, 80),
        ("ES2008a", "arc", 1.1, 74),
        ("TS3005a", "row", 1.25, 70),
        ("ES2008a", "u", 1.45, 68),
    ),
}


def galleries(split: str) -> list[tuple[Path, Call]]:
    made = []
    for index, people in enumerate(range(2, 10)):
        call = _call(split, FIRST_SEEDS[split] + index, people, 90)
        call = replace(
            call,
            style=list(STYLES)[(index + (split == "test")) % 3],
            layout="speaker" if people == 3 else "gallery",
            highlight=people not in (4, 6),
            cameras_off=call.names[1:2] if people in (5, 8, 9) else (),
            present=_comings_and_goings(call) if people in (5, 6, 7, 9) else {},
            shares=_shares(split, 40, 64, "right" if people == 5 else "top") if people in (2, 5) else (),
        )
        made.append(_recorded(VIDEOS / split / f"call_{people}people.mp4", call))
    return made


def speed_call() -> tuple[Path, Call]:
    call = _call("dev", 200, 4, 120)  # the seed picks clips that move
    shares = _shares("dev", 60, 90, "right")
    return _recorded(VIDEOS / "speed.mp4", replace(call, size=(1920, 1080), fps=25, noise=3, shares=shares))


def rooms(split: str) -> list[tuple[Path, Room]]:
    made = []
    for index, (meeting, shape, height, field_deg) in enumerate(ROOMS[split]):
        names = NAMES[split].split(", ")[3 * index :][:4]
        start = 300 + 120 * index + 180 * (split == "test")
        looks, speech = _ami_stretch(meeting, Span(start, start + 60), names)
        room = Room(
            seating(shape, names),
            looks,
            speech,
            60,
            Camera((0, height, 0), (0, 1.2, 2.4), field_deg),
            screen=((0, 0.7, -0.6, 0)[index], 1.6, -0.1),
            labels=index % 2 == 0,
            stands={names[2]: 45} if index == 1 else {},
            seed=FIRST_SEEDS[split] + index,
        )
        path = VIDEOS / split / f"room_{shape}.mp4"
        made.append((path if path.exists() else record(path, film_room(room), room.seconds, room.fps), room))
    return made


def _recorded(path: Path, call: Call) -> tuple[Path, Call]:
    return path if path.exists() else record(path, film_call(call), call.seconds, call.fps, call.sound), call


def _call(split: str, seed: int, people: int, seconds: int) -> Call:
    folder, rng = VIDEOS / "sound" / str(seed), np.random.default_rng(seed)
    sound = next(folder.glob("*.flac"), None) or simulate(seed, people, seconds / 60, folder)
    heard = read_rttm(sound.with_suffix(".rttm"))
    names = rng.permutation(NAMES[split].split(", "))[:people].tolist()
    name_of = dict(zip(sorted({said.speaker for said in heard}), names, strict=False))  # some may never speak
    return Call(
        [replace(said, speaker=name_of[said.speaker]) for said in heard],
        names,
        seconds,
        sound=sound,
        faces="real",
        suffixes={name: str(rng.choice(SUFFIXES)) for name in names[1::3]},
        muted=names[2::3],
        seed=seed,
    )


def _comings_and_goings(call: Call) -> dict[str, Span]:
    """The last to be heard joins just before that, and the first to fall silent leaves just after."""
    spoken = {name: spans for name in call.names if (spans := [s for s in call.speech if s.speaker == name])}
    joins, late = max((min(spans).start, name) for name, spans in spoken.items())
    leaves, early = min((max(spans).end, name) for name, spans in spoken.items() if name != late)
    return {late: Span(max(0, joins - 4), call.seconds), early: Span(0, min(call.seconds, leaves + 4))}


def _shares(split: str, start: float, end: float, strip: str) -> tuple[Share, ...]:
    (first, second), middle = SLIDES[split], (start + end) / 2
    return Share(start, middle, *first, builds=True, strip=strip), Share(middle, end, *second, dark=True, strip=strip)


def _ami_stretch(meeting: str, stretch: Span, names: list[str]) -> tuple[dict[str, list[Look]], list[Speech]]:
    corpus = json.loads((DATA / "ami" / f"{meeting}.json").read_text(encoding="utf-8"))
    known = dict(zip(sorted(corpus["focus"]), names, strict=True)) | THINGS

    def within(rows: list[tuple[float, float, str]]) -> list[tuple[float, float, str]]:
        return [
            (max(0, start - stretch.start), min(end, stretch.end) - stretch.start, known[label])
            for start, end, label in rows
            if stretch.overlap(Span(start, end))
        ]

    looks = {known[who]: [Look(*row) for row in within(rows)] for who, rows in corpus["focus"].items()}
    said = [(one["start"], one["end"], one["speaker"]) for one in corpus["utterances"]]
    return looks, [Speech(*row) for row in within(said)]


if __name__ == "__main__":
    print(*(path for path, _ in [*galleries("dev"), *rooms("dev"), speed_call()]), sep="\n")
