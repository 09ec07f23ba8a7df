"""Train the gaze network on simulated rooms, driven by AMI's focus labels: python -m training.gaze"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from safetensors.torch import save_file

from benchmarks.ami_focus import watched_meetings
from meetsum.engines import gaze
from meetsum.focus.seating import FACE_HEIGHT_M, direction, in_space
from meetsum.sight import AWAY, SCREEN, TABLE, Look

HELD_OUT = ("IS1008", "TS3005", "ES2008")  # their labels drive the rendered dev and test rooms
ROOMS, STEPS_PER_PERSON, BATCHES, WIDTH = 5000, 48, 6000, 64
THINGS = [SCREEN, TABLE, AWAY]


def seats(count: int, rng: np.random.Generator) -> np.ndarray:
    """Seat people at a long table, at a round one, or side by side; in metres from a camera that looks at them."""
    kind, near = rng.integers(3), rng.uniform(1.0, 2.4)
    if kind == 0:
        half, gap = rng.uniform(0.55, 1.2), rng.uniform(0.65, 1.0)
        places = [(side * half, near + row * gap) for row in range(4) for side in (-1, 1)][: count + 1]
        places += [(0.0, places[-1][1] + 0.7)]
        x, z = np.array(places)[rng.permutation(len(places))[:count]].T
    elif kind == 1:
        radius = rng.uniform(0.7, 1.1) + 0.06 * count
        angles = np.linspace(-1, 1, count) * rng.uniform(0.7, 1.9) + rng.normal(0, 0.12, count)
        x, z = radius * np.sin(angles), near + radius * (np.cos(angles) + 0.4)
    else:
        x = (np.arange(count) - (count - 1) / 2) * rng.uniform(0.55, 1.1)
        z = near + 0.25 * count + x * rng.normal(0, 0.1)
    jitter = rng.normal(0, (0.08, 0.05, 0.1), (count, 3))
    return np.column_stack([x + rng.normal(0, 0.2), np.full(count, rng.uniform(-0.9, 0.3)), z]) + jitter


def as_filmed(places: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """Return the places as meetsum would estimate them, not knowing the lens, its tilt or the size of a face."""
    tilt = np.arctan2(places[:, 1].mean(), places[:, 2].mean()) + rng.normal(0, 0.06)
    y, z = (places[:, 1:] @ [[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]]).T
    focal = 0.5 / np.tan(np.radians(rng.uniform(50, 105)) / 2)
    heights = FACE_HEIGHT_M * rng.normal(1, 0.05, len(places))
    return [in_space(place) for place in (np.array([places[:, 0], -y, heights]) * focal / z).T]


def targets(looks: Sequence[Look], others: int, rng: np.random.Generator) -> np.ndarray:
    """Draw moments from three minutes of one real person's looks."""
    start = rng.uniform(0, looks[-1].end - 180)
    found = np.searchsorted([look.end for look in looks], start + rng.uniform(0, 180, STEPS_PER_PERSON))
    people = sorted({look.target for look in looks} - set(THINGS))
    shares = np.array_split(rng.permutation(max(others, len(people))) % others, len(people))
    return np.array(
        [
            THINGS.index(target) if target in THINGS else gaze.THINGS + rng.choice(shares[people.index(target)])
            for target in (looks[index].target for index in found)
        ]
    )


def angles(aims: np.ndarray, body: float, has_eyes: bool, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Turn true directions of gaze into the head pose and eye direction that the mesh would read."""
    count, share, reach = len(aims), rng.uniform(0.45, 1.0), rng.uniform(45, 90)
    head = (body, 0) + (aims - (body, 0)) * (share + rng.normal(0, rng.uniform(0.02, 0.1), (count, 1)))
    head[:, 0] = reach * np.tanh(head[:, 0] / reach) if rng.random() < 0.6 else head[:, 0]  # necks turn only so far
    read = head * rng.uniform(0.65, 1.0) + rng.normal(0, (3, 7)) + rng.normal(0, rng.uniform(1, 5), (count, 2))
    eyes = (
        read
        + (aims - head).clip(-35, 35) * rng.uniform(0.3, 1.0)
        + rng.normal(0, (4, 6))
        + rng.normal(0, 7, (count, 2))
    )
    eyes[(abs(read[:, 0]) > 35) | (rng.random(count) < 0.1) | (not has_eyes)] = np.nan
    read[abs(head[:, 0]) > 85] = np.nan
    return np.column_stack([np.zeros(count), read[:, 1], read[:, 0]]), eyes


def room(count: int, scripts: list[list[Look]], rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    places = seats(count, rng)
    filmed, screen, has_eyes = as_filmed(places, rng), rng.normal((0, 0.1, 0), (0.35, 0.25, 0.1)), rng.random() < 0.4
    for me, place in enumerate(places):
        others = [other for other in range(count) if other != me]
        wanted = targets(scripts[rng.integers(len(scripts))], len(others), rng)
        middle = direction(place, places.mean(axis=0) * (1, 1, rng.uniform(0.3, 0.8)))
        aims = np.array([direction(place, spot)[:2] for spot in (screen, screen, screen, *places[others])])[wanted]
        down = np.column_stack([rng.normal(middle[0] * rng.random(), 12, len(aims)), rng.normal(-42, 9, len(aims))])
        elsewhere = rng.uniform((-90, -15), (90, 35), (len(aims), 2))
        aims = np.where(wanted[:, None] == 1, down, np.where(wanted[:, None] == 2, elsewhere, aims))
        pose, eyes = angles(
            aims + rng.normal(0, 2, aims.shape), middle[0] * rng.choice([0, rng.random()]), has_eyes, rng
        )
        if (seen := np.isfinite(pose[:, 2])).sum() > 10:
            directions = np.array([direction(filmed[me], filmed[other]) for other in others])
            yield gaze.features(pose[seen], eyes[seen], directions), wanted[seen]


def main() -> None:
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    meetings = [meeting for meeting in watched_meetings() if not meeting.path.stem.startswith(HELD_OUT)]
    scripts = [looks for meeting in meetings for looks in meeting.looks.values()]
    sets = []
    for count in (2, 3, 4, 4, 5, 6, 8):
        people = [pair for _ in range(ROOMS // count // 2) for pair in room(count, scripts, rng)]
        sets.append([torch.from_numpy(np.concatenate(part)) for part in zip(*people, strict=True)])
    inputs = {"first": sets[0][0].shape[2], "second": WIDTH, "own": WIDTH, "all": WIDTH, "out": WIDTH}
    weights = {}
    for name, size in inputs.items():
        width = 1 if name == "out" else WIDTH
        weights[f"{name}.weight"] = (torch.randn(size, width) / size**0.5).requires_grad_()
        weights[f"{name}.bias"] = torch.zeros(width, requires_grad=True)
    optimizer = torch.optim.AdamW(weights.values())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=BATCHES)
    for batch in range(BATCHES):
        features, wanted = sets[batch % len(sets)]
        rows = torch.randint(len(wanted), (512,))
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(gaze.scores(weights, features[rows]), wanted[rows]).backward()
        optimizer.step()
        schedule.step()
    save_file({name: tensor.detach() for name, tensor in weights.items()}, gaze.FILE)
    print([round((gaze.scores(weights, x[:9999]).argmax(1) == y[:9999]).float().mean().item(), 2) for x, y in sets])


if __name__ == "__main__":
    main()
