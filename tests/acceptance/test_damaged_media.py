"""Cut and corrupted recordings, read under a cap on memory and time, give the right result, a note or one line.

Each recording tells its own time: the tone rises, and the picture grows brighter. So what is lost or moved shows.
MEETSUM_FUZZ_SEED gives other damage. Run as a program, this file is the capped child.
"""

import json
import os
import random
import re
import struct
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from meetsum import media
from meetsum.cut import Cut
from meetsum.errors import MeetsumError
from meetsum.meeting import Span

resource = pytest.importorskip("resource")

LENGTH_S, RATE, FPS = 6, 16_000, 10
MAX_MEMORY, MAX_FILE, MAX_RESULT_S = 1500 * 2**20, 50 * 2**20, 1800
MAX_CPU_S = 60  # for a file; FFmpeg takes two seconds over each opening of an MP4 whose track's number is negative
FRAGMENTS = {"movflags": "frag_keyframe+empty_moov"}
CLUSTERS = {"cluster_time_limit": "1000"}
KINDS = {  # sound, picture, options
    "a.mp4": ("aac", "libx264", {"movflags": "faststart"}),
    "fragments.mp4": ("aac", "libx264", FRAGMENTS),
    "a.m4a": ("aac", None, {"movflags": "faststart"}),
    "a.mov": ("aac", "mpeg4", {}),
    "a.mkv": ("aac", "libx264", CLUSTERS),
    "a.webm": ("libopus", "libvpx", CLUSTERS),
    "a.ts": ("aac", "libx264", {}),
    "a.mp3": ("libmp3lame", None, {}),
    "a.wav": ("pcm_s16le", None, {}),
    "a.flac": ("flac", None, {}),
    "a.ogg": ("libopus", None, {}),
    "a.wmv": ("wmav2", "wmv2", {}),
    "a.avi": ("libmp3lame", "mpeg4", {}),
}
# Where lengths, rates, channel counts, picture sizes and time stamps follow.
FIELDS = re.compile(
    rb"mvhd|mdhd|tkhd|elst|stts|ctts|mp4a|esds|avcC|avc1|mp4v|tfdt|tfhd|trun|fmt |data|avih|strh|strf|fLaC|Info"
    rb"|OpusHead|\x44\x89|\x2a\xd7\xb1|\x1f\x43\xb6\x75|A_OPUS|A_AAC|V_VP8|V_MPEG|\xa1\xdc\xab\x8c|\x91\x07\xdc\xb7"
)
ABSURD = [0, 1, 100, 0x4000, 0xFFFF, 0x7FFFFFFF, 0xFFFFFFFF]


def record(path, jump=lambda kind, time: 0):
    """`jump` gives the seconds that are added to a packet's time stamps."""
    codec, picture_codec, options = KINDS[path.name]
    with av.open(str(path), "w", container_options=options | {"fflags": "+bitexact"}) as file:
        sound = file.add_stream(codec, RATE, layout="mono", bit_rate=32_000)
        picture = picture_codec and file.add_stream(picture_codec, FPS, {"g": "10"}, width=64, height=48)

        def write(stream, frame):
            for packet in stream.encode(frame):
                shift = round(jump(stream.type, packet.dts * packet.time_base) / packet.time_base)
                packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                file.mux(packet)

        for number in range(LENGTH_S * FPS):
            times = number / FPS + np.arange(RATE // FPS) / RATE
            tone = 0.3 * np.sin(2 * np.pi * (400 + 200 * times) * times)
            frame = av.AudioFrame.from_ndarray(tone.astype(np.float32)[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = RATE, number * len(times), Fraction(1, RATE)
            write(sound, frame)
            if picture:
                frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 4 * number, np.uint8))
                frame.pts, frame.time_base = number, Fraction(1, FPS)
                write(picture, frame)
        for stream in filter(None, (sound, picture)):
            write(stream, None)
    return path.read_bytes()


def damaged(path, chance):
    """Yield what was done, and the bytes."""
    whole = record(path)

    def patched(*changes):
        content = bytearray(whole)
        for place, patch in changes:
            content[place : place + len(patch)] = patch
        return bytes(content[: len(whole)])

    yield "whole", whole
    for end in [3, 30, 300, len(whole) - 1, *chance.sample(range(len(whole)), 8)]:
        yield f"cut-{end}", whole[:end]
    for size in (16, 512, 512, 4096, 4096, len(whole) // 3):
        yield f"zeroed-{size}-{(place := chance.randrange(len(whole)))}", patched((place, bytes(size)))
    header = max(0, whole.find(b"moov"))
    for number in range(12):
        places = range(header, header + 600) if number % 2 else range(len(whole))
        changes = [(place, chance.randbytes(1)) for place in chance.sample(places, chance.choice([1, 4, 30]))]
        yield f"flipped-{number}", patched(*changes)
    fields = [found.end() for found in FIELDS.finditer(whole)] or range(0, len(whole), 188)
    for _ in range(24):
        place, value, form = chance.choice(fields) + chance.randrange(32), chance.choice(ABSURD), chance.choice("<>")
        yield (
            f"absurd-{place}-{value}-{ord(form)}",
            patched((place, struct.pack(form + "I", value).strip(b"\0") or bytes(4))),
        )
    if path.suffix not in (".mp3", ".wav", ".flac", ".avi"):  # these have no time stamps
        for kinds, seconds in [("audio video", 20), ("audio video", 10 * 3600), ("audio", 30_000), ("video", 30_000)]:
            with suppress(av.FFmpegError):
                content = record(path, lambda kind, time: seconds * (kind in kinds and time > 3))  # noqa: B023
                yield f"jump-{kinds}-{seconds}", content


def sound_of(path):
    """Return the length, the seconds of the source that are not heard at their time, and the notes."""
    with media.load_audio(path) as audio:
        spectra = abs(np.fft.rfft(audio.read(Span(0, LENGTH_S)).reshape(-1, RATE // 10)))
        told = (10 * spectra.argmax(axis=1) - 400) / 400
        wrong_s = float((abs(told - np.arange(0.05, LENGTH_S, 0.1)) > 0.3).sum() / 10)
        return {"length_s": audio.duration, "wrong_s": wrong_s, "notes": audio.notes}


def picture_of(path):
    if not media.has_video(path):
        return None
    video = media.Video(path, 0.5)
    told = {step / 2: picture.mean() / 4 / FPS for step, picture in video.pictures()}
    video.picture_at(4)
    wrong_s = sum(abs(told.get(step / 2, -1) - step / 2) > 0.6 for step in range(2 * LENGTH_S)) / 2
    return {"length_s": max(told, default=0), "wrong_s": float(wrong_s), "notes": video.notes}


def copy_of(path):
    with media.load_audio(path) as audio:
        picture = path if media.has_video(path) else None
        length_s = max(audio.duration, media.length_of_picture(path) if picture else 0)
        cut = Cut.without([Span(1, 2), Span(5, 1e9)], length_s)
        programme = media.Programme(cut=cut, picture=picture, sound=audio, paint=lambda time, picture: None)
        media.write_recording(path.with_name("copy.mp4"), programme)
    return {"length_s": length_s}


def joining_of(path):
    media.length_of_sound(path)
    if path.suffix == ".mp4":
        with media.joined([path, path]) as (whole, _), media.load_audio(whole) as audio:
            return {"length_s": audio.duration / 2}
    return None


def cap(cpu_s, memory=MAX_MEMORY):
    limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_FSIZE: MAX_FILE, resource.RLIMIT_CORE: 0}
    for kind, limit in (limits | {resource.RLIMIT_CPU: round(cpu_s)}).items():
        resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def read_all(paths):
    for path in paths:
        cap(sum(os.times()[:2]) + MAX_CPU_S)
        results = {}
        for read in (sound_of, picture_of, copy_of, joining_of):
            try:
                results[read.__name__] = read(path) or {}
            except MeetsumError as error:
                results[read.__name__] = {"refusal": str(error)}
            except Exception as error:
                results[read.__name__] = {"crash": repr(error)}
        print(json.dumps(results), flush=True)


def outcomes(paths):
    """Yield each file's results. A file that kills the child is told of, and a new child goes on."""
    while paths:
        done = subprocess.run([sys.executable, __file__, *paths], capture_output=True, text=True, timeout=300)
        lines = done.stdout.splitlines()
        yield from map(json.loads, lines)
        if done.returncode:
            yield {"child": {"crash": f"exit {done.returncode}: {done.stderr[-200:]}"}}
        paths = paths[len(lines) + 1 :]


def fault_in(path, reader, result):
    if "crash" in result or result.get("length_s", 0) > MAX_RESULT_S:
        return True
    if path.stem == "whole":
        return bool(result.get("refusal") or result.get("notes") or result.get("wrong_s", 0) > 0.2)
    if "refusal" in result:
        return "\n" in result["refusal"] or not result["refusal"].startswith(str(path))
    if path.suffix == ".wav" and path.stem.startswith("zeroed"):  # which is how silence is written
        return False
    # A picture may be held for any time, and no codec checks its pixels: only the sound can be held to its times.
    return reader == "sound_of" and result["wrong_s"] > 1 and not result["notes"]


@pytest.mark.parametrize("name", KINDS)
def test_damage_is_survived_and_told_of(tmp_path, name):
    chance = random.Random(name + os.environ.get("MEETSUM_FUZZ_SEED", ""))
    files = {tmp_path / f"{how}{Path(name).suffix}": content for how, content in damaged(tmp_path / name, chance)}
    for path, content in files.items():
        path.write_bytes(content)
    faults = [
        f"{path.name}: {reader}: {result}"
        for path, results in zip(files, outcomes(list(files)), strict=True)
        for reader, result in results.items()
        if fault_in(path, reader, result)
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("name", "harm", "code"),
    [
        ("a.mp3", lambda whole: whole[: len(whole) * 2 // 3], 0),
        ("a.ogg", lambda whole: whole[: len(whole) // 2] + bytes(500) + whole[len(whole) // 2 + 500 :], 0),
        ("a.m4a", lambda whole: whole[: len(whole) // 2], 1),
        ("a.wav", lambda whole: whole[:24] + struct.pack("<I", 3) + whole[28:], 1),
        ("a.wav", lambda whole: whole[:22] + struct.pack("<H", 500) + whole[24:], 1),
    ],
    ids=["cut", "zeroed", "no index", "3 Hz", "500 channels"],
)
def test_the_command_gives_a_note_or_one_line(tmp_path, encode, sample_sound, name, harm, code):
    path = encode(tmp_path / name, sample_sound[:1, : 12 * RATE], codec=KINDS[name][0])
    path.write_bytes(harm(path.read_bytes()))
    command = [sys.executable, "-m", "meetsum_cli", "transcribe", path, "-o", tmp_path / "out", "--asr", "tiny"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, preexec_fn=lambda: cap(120, 4 * 2**30))
    assert done.returncode == code, done.stderr
    if code:
        assert done.stderr.startswith(f"Error: {path}: ") and done.stderr.count("\n") == 1
    else:
        assert "damaged" in done.stderr or "cut short" in done.stderr


if __name__ == "__main__":
    read_all(map(Path, sys.argv[1:]))
