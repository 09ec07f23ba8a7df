"""Names in calls, targets in rooms, and the cost of seeing: python -m benchmarks.vision [--dev] [PART...]"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

import av
import numpy as np

from benchmarks.video import sets
from benchmarks.video.rooms import Room
from meetsum import Settings, focus, identity, speech
from meetsum.engines.faces import Faces
from meetsum.media import Video, load_audio
from meetsum.meeting import Span, Speech
from meetsum.progress import ignore
from meetsum.sight import STEP_S, Sight
from meetsum.vision import watch
from meetsum.vision.highlight import highlights
from meetsum.vision.pose import eye_turn
from meetsum.vision.running import workers
from meetsum.vision.search import OVERLAP, SCALE_RATIO, SMALLEST_WINDOW_PX
from meetsum.vision.shot import Shot
from meetsum.vision.tracking import Tracker
from meetsum.vision.windows import windows

TICK_S = 0.05
RUNS = 3


def seen(path: Path) -> Sight:
    return watch(Video(path, STEP_S).pictures(), None)


def named_rightly(heard: Sequence[Speech], truth: Sequence[Speech]) -> tuple[float, float]:
    """Return the seconds of true speech that bear a right name, and those in which any speech was heard."""
    ticks = np.arange(0, max(span.end for span in truth), TICK_S)

    def active(spans: Sequence[Speech], name: str = "") -> np.ndarray:
        own = [(span.start <= ticks) & (ticks < span.end) for span in spans if span.speaker.startswith(name)]
        return np.any([np.zeros(len(ticks), bool), *own], axis=0)

    right = np.any([active(truth, name) & active(heard, name) for name in {s.speaker for s in truth}], axis=0)
    return TICK_S * right.sum(), TICK_S * (active(truth) & active(heard)).sum()


def names(split: str) -> None:
    totals = np.zeros(3)
    for path, call in sets.galleries(split):
        with load_audio(path) as audio:
            voices = speech.diarize(audio, Settings(), ignore)
        matched = identity.match_faces(voices, seen(path))
        row = np.array([*named_rightly(matched.speech, call.speech), named_rightly(call.speech, call.speech)[0]])
        print(f"{path.stem} {call.style} {matched.signals}: {row[0] / row[1]:.3f}", flush=True)
        totals += row
    print(f"right name: {totals[0] / totals[1]:.3f} of the speech heard, {totals[0] / totals[2]:.3f} of all speech")


def right_targets(sight: Sight, room: Room) -> np.ndarray:
    """For each person and step, say whether the target is right. A face that was lost is wrong."""
    seats = sorted(room.seats, key=lambda name: room.face(name, 0).left)
    longest = sorted(sight.faces, key=lambda face: -len(face.mouth))[: len(seats)]
    people = [face.person for face in sorted(longest, key=lambda face: np.nanmedian(face.place[:, 0]))]
    looks = focus.looks_of(sight.faces, dict(zip(people, seats, strict=False)), room.speech)

    def targets(own: Sequence[Span]) -> Iterator[str | None]:
        for moment in np.arange(0, room.seconds, STEP_S):
            yield next((vars(look)["target"] for look in own if look.start <= moment < look.end), None)

    pairs = (
        pair for name in seats for pair in zip(targets(room.looks[name]), targets(looks.get(name, [])), strict=True)
    )
    return np.array([true == found for true, found in pairs if true])


def targets(split: str) -> None:
    rights = {path.stem: right_targets(seen(path), room) for path, room in sets.rooms(split)}
    print({name: round(float(right.mean()), 3) for name, right in rights.items()})
    print(f"right target: {np.concatenate(list(rights.values())).mean():.3f}")


def speed(_: str) -> None:
    path, call = sets.speed_call()
    jobs = {"decoding every frame": _decode, "decoding what vision needs": _decode_needed, "vision": seen}
    costs = {name: median(_timed(job, path) for _ in range(RUNS)) / call.seconds for name, job in jobs.items()}
    costs["the same models on every frame"] = _timed(_every_frame, path) / call.seconds
    for name, cost in costs.items():
        print(f"{name}: {cost:.4f} s/s")


def _timed(job: Callable[[Path], object], path: Path) -> float:
    start = time.perf_counter()
    job(path)
    return time.perf_counter() - start


def _frames(path: Path, skip: str) -> Iterator[av.VideoFrame]:
    with av.open(path) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.codec_context.skip_frame = "AUTO", skip  # type: ignore[assignment]
        yield from container.decode(stream)


def _decode(path: Path) -> int:
    return sum(1 for _ in _frames(path, "DEFAULT"))


def _decode_needed(path: Path) -> int:
    return sum(1 for _ in _frames(path, "NONREF"))


def _every_frame(path: Path) -> None:
    """A lenient peer: mesh, iris and highlight on each frame, but the detector only each second, and no OCR."""
    models = Faces(None)
    with workers() as spread:
        tracker = Tracker(models, spread)
        for step, frame in enumerate(_frames(path, "DEFAULT")):
            shot = Shot(step, frame.to_ndarray(format="rgb24"))
            if step % 25 == 0:
                tracker.faces = []
                tracker.search(shot, windows(shot.size, SMALLEST_WINDOW_PX, SCALE_RATIO, OVERLAP))
            meshes = spread(lambda face, shot=shot: models.mesh(shot.picture, face.square)[0], tracker.faces)
            list(spread(lambda mesh, shot=shot: eye_turn(models, shot.picture, mesh), list(meshes)))
            highlights(shot)


if __name__ == "__main__":
    parts = {"names": names, "targets": targets, "speed": speed}
    for part in [word for word in sys.argv[1:] if word != "--dev"] or parts:
        parts[part]("dev" if "--dev" in sys.argv else "test")
