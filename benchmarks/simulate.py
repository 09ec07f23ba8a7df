"""Build simulated meetings, with their truth, from recordings of single speakers.

Each voice has only a minute or two of speech, so a long meeting repeats its sentences.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from meetsum.meeting import SAMPLE_RATE, Span, merge_spans

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WORK = Path(__file__).resolve().parent / "work"
SIMULATED = WORK / "simulated"

FIRST_TEST_SEED = 1000  # lower seeds draw on the dev voices
FRAME_S = 0.02
PAUSE_S = 0.3
MARGIN_S = 0.06  # of sound kept around each phrase, for the quiet ends of words
SPEECH_RMS = 0.04


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: np.ndarray
    phrases: tuple[Span, ...]  # where the voice is heard
    text: str | None  # None for a fragment, whose words are unknown

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLE_RATE


@dataclass(frozen=True)
class Placed:
    start: float
    speaker: str
    utterance: Utterance

    @property
    def end(self) -> float:
        return self.start + self.utterance.duration


def simulate(seed: int, people: int, minutes: float, folder: Path, whole_utterances: bool = False) -> Path:
    """Write a meeting as FLAC beside its .rttm, and return the FLAC's path.

    With `whole_utterances` no short replies are cut from sentences, so every word is known and an .stm is written.
    """
    rng = np.random.default_rng(seed)
    script = conversation(seed, people, minutes, whole_utterances, rng)
    path = folder / f"seed{seed:04}_{people}people.flac"
    folder.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, mix(script, minutes * 60, rng), SAMPLE_RATE, subtype="PCM_16")
    write_rttm(script, path.with_suffix(".rttm"))
    write_rttm(script, path.with_suffix(".words.rttm"), split_at_pauses=True)
    if whole_utterances:
        write_stm(script, path.with_suffix(".stm"))
    return path


def conversation(
    seed: int, people: int, minutes: float, whole_utterances: bool, rng: np.random.Generator
) -> list[Placed]:
    voices = {voice.name: _read_voice(voice) for voice in choose_voices(seed, people, rng)}
    return _converse(voices, minutes * 60, whole_utterances, rng)


def choose_voices(seed: int, people: int, rng: np.random.Generator) -> list[Path]:
    """Draw from the seed's half of the voices: read sentences first, spelled words to fill up."""
    half = int(seed >= FIRST_TEST_SEED)
    chosen: list[Path] = []
    for corpus in ("libri", "an4"):
        voices = sorted((DATA / "audio" / "voices").glob(f"{corpus}_*"))[half::2]
        chosen += [voices[index] for index in rng.permutation(len(voices))]
    if not 2 <= people <= len(chosen):
        raise ValueError(f"Cannot seat {people} people: it takes at least 2, and {DATA} offers {len(chosen)} voices.")
    return chosen[:people]


def trimmed(samples: np.ndarray, text: str) -> Utterance:
    """Find the phrases of a clean recording, silence all else and set a standard level."""
    voice_band = signal.sosfiltfilt(signal.butter(4, 120, "highpass", fs=SAMPLE_RATE, output="sos"), samples)
    frame = round(FRAME_S * SAMPLE_RATE)
    power = np.square(voice_band[: len(samples) // frame * frame]).reshape(-1, frame).mean(axis=1)
    level_db = 10 * np.log10(power + 1e-12)
    floor_db, peak_db = np.percentile(level_db, [5, 95])
    loud = np.flatnonzero(level_db > max(floor_db + min(10, (peak_db - floor_db) / 3), peak_db - 32))
    joined = merge_spans((Span(index * FRAME_S, (index + 1) * FRAME_S) for index in loud), PAUSE_S)
    phrases = [phrase for phrase in joined if phrase.duration > 0.11]  # not clicks
    return _cut(samples * SPEECH_RMS / np.sqrt(power[loud].mean()), phrases, text)


def write_rttm(script: list[Placed], path: Path, split_at_pauses: bool = False) -> None:
    """Mark each sentence from its first sound to its last, as AMI's segments do; or, stricter, only its phrases."""
    name = path.name.partition(".")[0]
    rows: list[tuple[Span, str]] = []
    for speaker in {placed.speaker for placed in script}:
        phrases = [
            Span(placed.start + phrase.start, placed.start + phrase.end)
            for placed in script
            if placed.speaker == speaker
            for phrase in merge_spans(placed.utterance.phrases, 0 if split_at_pauses else placed.utterance.duration)
        ]
        rows += [(span, speaker) for span in merge_spans(phrases, PAUSE_S)]
    lines = [
        f"SPEAKER {name} 1 {span.start:.3f} {span.duration:.3f} <NA> <NA> {speaker} <NA> <NA>\n"
        for span, speaker in sorted(rows)
    ]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def write_stm(script: list[Placed], path: Path) -> None:
    lines = [f"{path.stem} 1 {p.speaker} {p.start:.3f} {p.end:.3f} {p.utterance.text}\n" for p in script]
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def _read_voice(folder: Path) -> list[Utterance]:
    rows = (line.split("\t") for line in (folder / "transcripts.tsv").read_text(encoding="utf-8").splitlines())
    return [trimmed(soundfile.read(folder / f"{name}.flac")[0], text.lower()) for name, text in rows]


def _cut(samples: np.ndarray, phrases: list[Span], text: str | None) -> Utterance:
    # Fading out the pauses keeps each source's own hiss from giving its speaker away.
    times = np.arange(len(samples)) / SAMPLE_RATE
    gain = np.zeros(len(samples))
    for phrase in phrases:
        outside_s = np.maximum(phrase.start - times, times - phrase.end)
        gain = np.maximum(gain, np.clip(2 - 2 * outside_s / MARGIN_S, 0, 1))
    start = max(0.0, phrases[0].start - MARGIN_S)
    kept = (samples * gain)[round(start * SAMPLE_RATE) : round((phrases[-1].end + MARGIN_S) * SAMPLE_RATE)]
    return Utterance(kept.astype(np.float32), tuple(Span(p.start - start, p.end - start) for p in phrases), text)


def _short_reply(utterance: Utterance, rng: np.random.Generator) -> Utterance:
    phrase = utterance.phrases[rng.integers(len(utterance.phrases))]
    return _cut(utterance.samples, [Span(phrase.start, min(phrase.end, phrase.start + rng.uniform(0.4, 1.6)))], None)


def _shuffled_forever(utterances: list[Utterance], rng: np.random.Generator) -> Iterator[Utterance]:
    while True:
        yield from (utterances[index] for index in rng.permutation(len(utterances)))


def _converse(
    voices: dict[str, list[Utterance]], duration_s: float, whole_utterances: bool, rng: np.random.Generator
) -> list[Placed]:
    """Let people take turns, cut in early and murmur while others talk."""
    names = list(voices)
    supply = {name: _shuffled_forever(utterances, rng) for name, utterances in voices.items()}
    eagerness = dict(zip(names, rng.permutation(np.geomspace(1, 4, len(names))), strict=True))
    busy_until = dict.fromkeys(names, 0.0)
    script: list[Placed] = []

    def anyone_but(speaker: str) -> str:
        others = [name for name in names if name != speaker]
        odds = np.array([eagerness[name] for name in others])
        return str(rng.choice(others, p=odds / odds.sum()))

    def say(speaker: str, utterance: Utterance, earliest: float) -> float:
        placed = Placed(max(earliest, busy_until[speaker]), speaker, utterance)
        if placed.end < duration_s:
            script.append(placed)
        busy_until[speaker] = placed.end
        return placed.end

    opening_round = names.copy()  # so that everyone is heard
    speaker, now = "", 0.5
    while now < duration_s:
        may_be_short = not (opening_round or whole_utterances)
        speaker = opening_round.pop() if opening_round else anyone_but(speaker)
        start = now
        if may_be_short and rng.random() < 0.3:
            now = say(speaker, _short_reply(next(supply[speaker]), rng), now)
        else:
            wanted_s = min(45.0, rng.lognormal(np.log(2.5 * np.sqrt(eagerness[speaker])), 0.9))
            now = say(speaker, next(supply[speaker]), now)
            while now - start < wanted_s:
                now = say(speaker, next(supply[speaker]), now + rng.uniform(0.15, 0.7))
            for _ in range(0 if whole_utterances else rng.poisson((now - start) / 20)):
                listener = anyone_but(speaker)
                say(listener, _short_reply(next(supply[listener]), rng), rng.uniform(start, now))
        cut_in_s = min(rng.uniform(0.3, 3.5 if whole_utterances else 2.0), (now - start) / 2)
        now += -cut_in_s if rng.random() < 0.4 else rng.gamma(2, 0.25)
    return sorted(script, key=lambda placed: placed.start)


def _room_response(rt60_s: float, rng: np.random.Generator) -> np.ndarray:
    """Model one seat: the direct sound, then a diffuse tail that dies away by 60 dB in `rt60_s`."""
    times = np.arange(round(rt60_s * SAMPLE_RATE)) / SAMPLE_RATE
    tail = rng.standard_normal(len(times)) * 10 ** (-3 * times / rt60_s) * (times > rng.uniform(0.003, 0.01))
    tail = signal.lfilter([1], [1, -0.5], tail)  # walls and air take more of the high notes
    response = tail / np.linalg.norm(tail) * 10 ** (-rng.uniform(4, 12) / 20)
    response[0] = 1
    return response / np.linalg.norm(response)


def mix(script: list[Placed], duration_s: float, rng: np.random.Generator) -> np.ndarray:
    rt60_s = rng.uniform(0.2, 0.5)
    seats = {
        speaker: _room_response(rt60_s, rng) * 10 ** (rng.uniform(-5, 5) / 20)
        for speaker in sorted({placed.speaker for placed in script})
    }
    room = np.zeros(round(duration_s * SAMPLE_RATE), np.float32)
    for placed in script:
        heard = signal.fftconvolve(placed.utterance.samples, seats[placed.speaker]) * 10 ** (rng.uniform(-2, 2) / 20)
        stretch = room[round(placed.start * SAMPLE_RATE) :][: len(heard)]
        stretch += heard[: len(stretch)]
    noises = sorted((DATA / "audio" / "noise").glob("*.ogg"))
    recorded, rate = soundfile.read(noises[rng.integers(len(noises))], dtype="float32", always_2d=True)
    noise = signal.resample_poly(recorded[:, 0], SAMPLE_RATE, rate)
    room += np.resize(noise, len(room)) * (room.std() / noise.std() * 10 ** (-rng.uniform(15, 25) / 20))
    return room / max(1.0, np.abs(room).max() / 0.95)


def simulate_test_set() -> list[Path]:
    """Write three 20-minute meetings."""
    return [
        simulate(FIRST_TEST_SEED + index, people, 20, SIMULATED / "test", whole_utterances=index == 0)
        for index, people in enumerate([4, 2, 8])
    ]


def simulate_dev_set() -> list[Path]:
    return [
        simulate(seed, people, 6, SIMULATED / "dev", whole_utterances=seed == 1)
        for seed, people in enumerate([2, 4, 8, 2, 4, 8])
    ]


if __name__ == "__main__":
    print(*simulate_dev_set(), *simulate_test_set(), sep="\n")
