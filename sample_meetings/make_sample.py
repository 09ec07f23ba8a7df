"""Speak the sample meeting with Piper, and write its truth: python -m sample_meetings.make_sample"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
import soundfile
from huggingface_hub import hf_hub_download
from scipy import signal

from benchmarks.simulate import Placed, Utterance, trimmed, write_rttm, write_stm
from meetsum.meeting import SAMPLE_RATE

RECORDING = Path(__file__).parent / "library.m4a"
SCRIPT = Path(__file__).parent / "script.txt"


@dataclass(frozen=True)
class Seat:
    voice: str
    side: int  # -1 is left, 1 is right


SEATS = {
    "Helen": Seat("en/en_GB/cori/high/en_GB-cori-high", 0),
    "Marcus": Seat("en/en_US/john/medium/en_US-john-medium", -1),
    "Nina": Seat("en/en_US/ljspeech/medium/en_US-ljspeech-medium", 1),
}
FAR_GAIN, FAR_DELAY_SAMPLES = 0.55, 6  # at the microphone on the other side


def truth(script: list[Placed]) -> dict[str, Any]:
    def at(words: str) -> float:
        [start] = [placed.start for placed in script if words in (placed.utterance.text or "")]
        return round(start, 3)

    def item(text: str, keys: str, said: str, **more: str) -> dict[str, Any]:
        return {"text": text, **more, "keys": [group.split("|") for group in keys.split()], "at": at(said)}

    topics = {
        "Saturday opening hours": "First, the Saturday",
        "Summer reading challenge": "Next, the summer",
        "Late fees": "Third item",
        "The roof": "Last thing",
    }
    refusals = ["not ", "n't", "no ", "reject", "against", "turned down", "ruled out"]
    return {
        "title": "Library staff meeting",
        "date": "2026-05-05",
        "labels": "model-labelled",
        "topics": [{"title": title, "start": at(words)} for title, words in topics.items()],
        "summary": "From June the library will stay open until four on Saturdays, with volunteers on the front desk. "
        "The target of the summer reading challenge drops from six books to four. Bringing back late fees was "
        "rejected. The roof is leaking again, and Helen will write to the council, as it is unclear who pays.",
        "decisions": [
            item("From June the library stays open until four on Saturdays.", "saturday four|4", "that's agreed"),
            item("The reading challenge's target is lowered to four books.", "book four|4", "Let's lower"),
            item("Late fees will not be brought back.", "fee|fine not|n't|reject|against", "not going to bring"),
        ],
        "actions": [
            item("Update the volunteer schedule.", "schedule|rota", "I'll update", owner="Marcus", due="by Friday"),
            item(
                "Design the reading challenge's posters and send them to the schools.",
                "poster",
                "I'll design",
                owner="Nina",
                due="by next Wednesday",
            ),
            item("Write to the council about the roof.", "council", "I'll write", owner="Helen", due="tomorrow"),
            item("Take photos of the roof damage.", "photo", "I'll take", owner="Nina", due="this afternoon"),
        ],
        "problems": [
            item("The roof leaks, and it is not known who pays for the repair.", "roof leak|pay|repair", "is leaking")
        ],
        "next_meeting": item("The next meeting is on 2 June at ten.", "june", "Our next meeting"),
        "traps": [
            {"section": "decisions", "why": "Late fees were turned down.", "keys": [["fee"]], "unless": refusals},
            {"section": "actions", "why": "The maps were already moved.", "keys": [["maps"]], "unless": ["already"]},
        ],
    }


def speak(voice: str, lines: list[str]) -> list[Utterance]:
    """Run Piper as a program of its own, since it is GPL."""
    model, _ = (hf_hub_download("rhasspy/piper-voices", voice + suffix) for suffix in (".onnx", ".onnx.json"))
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "piper", "--model", model, "--output-dir", folder]
        subprocess.run([*command, "--sentence-silence", "0.2"], input="\n".join(lines), encoding="utf-8", check=True)
        takes = [soundfile.read(path) for path in sorted(Path(folder).iterdir(), key=lambda path: int(path.stem))]
    return [
        trimmed(signal.resample_poly(samples, SAMPLE_RATE, rate), line)
        for (samples, rate), line in zip(takes, lines, strict=True)
    ]


def perform(rng: np.random.Generator) -> list[Placed]:
    rows = [line.split(": ", 1) for line in SCRIPT.read_text(encoding="utf-8").splitlines()]
    takes = {name: speak(seat.voice, [text for who, text in rows if who == name]) for name, seat in SEATS.items()}
    script: list[Placed] = []
    for name, _ in rows:
        script.append(Placed((script[-1].end if script else 0) + rng.uniform(0.25, 0.7), name, takes[name].pop(0)))
    return script


def in_stereo(script: list[Placed], rng: np.random.Generator) -> np.ndarray:
    room = rng.normal(0, 3e-4, (2, round((script[-1].end + 1) * SAMPLE_RATE))).astype(np.float32)
    for placed in script:
        for channel, side in zip(room, (-1, 1), strict=True):
            far = SEATS[placed.speaker].side == -side
            first = round(placed.start * SAMPLE_RATE) + far * FAR_DELAY_SAMPLES
            channel[first : first + len(placed.utterance.samples)] += placed.utterance.samples * FAR_GAIN**far
    return room * 0.8 / np.abs(room).max()


def write_aac(channels: np.ndarray, path: Path) -> None:
    layout = "stereo" if len(channels) == 2 else "mono"
    frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    with av.open(path, "w") as container:
        stream = container.add_stream("aac", rate=SAMPLE_RATE, layout=layout)
        stream.bit_rate = 64_000
        container.mux(stream.encode(frame) + stream.encode(None))


def main() -> None:
    rng = np.random.default_rng(0)
    script = perform(rng)
    write_aac(in_stereo(script, rng), RECORDING)
    write_rttm(script, RECORDING.with_suffix(".rttm"))
    write_stm(script, RECORDING.with_suffix(".stm"))
    text = json.dumps(truth(script), indent=1) + "\n"
    RECORDING.with_suffix(".truth.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
