"""An archive of short meetings, a writer that needs no model, and a cluster and an S3 server on loopback."""

import json
import logging
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import fields
from pathlib import Path

import psutil

from meetsum.errors import InputError
from meetsum.minutes import Action, Minutes

MEETSUM = [sys.executable, "-m", "meetsum_cli"]
ROOT = Path(__file__).parents[2]
# German is only quoted, so no large model loads.
WORDS = """Rechnung Kunde Vertrag Lager Drucker Urlaub Messe Angebot Werkstatt Fahrplan Haushalt Umzug Schulung
Zeugnis Garten Kantine Heizung Fenster Versand Einkauf Prüfung Bericht Spende Konzert Bühne Ofen Brücke Hafen Wetter
Insel Schule Bibliothek Apotheke Kirche Museum Zeitung Flughafen Bahnhof Wohnung Küche Keller Dach Treppe""".split()


def vtt(seed, cues=4, more=""):
    words = random.Random(seed).sample(WORDS, len(WORDS))
    lines = ["WEBVTT", ""]
    for n in range(cues):
        said = ", ".join(words[(3 * n + k) % len(words)] for k in range(3))
        lines += [f"00:{n // 6:02}:{n % 6}0.000 --> 00:{n // 6:02}:{n % 6}8.000"]
        lines += [f"{('Ana Ruiz', 'Ben Okoro')[n % 2]}: Wir brauchen {said}{more}.", ""]
    return "\n".join(lines)


def fill(folder, files):
    """A number stands for a transcript of its own."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = vtt(content) if isinstance(content, int) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def results(out):
    """Every file and folder but the state."""
    paths = (path for path in out.rglob("*") if ".meetsum-batch" not in path.parts)
    return {path.relative_to(out).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def summarize(source, settings, progress):
    """In place of the models. A word in the transcript says what goes wrong."""
    from meetsum.pipeline.source import opened
    from meetsum.transcripts import without

    with opened(source) as found:
        meeting = without(found.meeting, settings.left_out)
    said = " ".join(turn.text for turn in meeting.turns)
    if "stumm" in said:
        raise InputError(f"{source}: Nobody speaks.")
    if "Absturz" in said:
        os._exit(9)
    while "Stillstand" in said:
        progress("Decoding", 1, 2)
        time.sleep(0.05)
    if "langsam" in said:
        time.sleep(0.4)
    given = {field.name: getattr(meeting, field.name) for field in fields(meeting)}
    given |= {"title": settings.title or meeting.title, "redacted": bool(settings.redact)}
    return Minutes(**given, actions=tuple(Action(text=turn.text, evidence=(turn.id,)) for turn in meeting.turns[:1]))


def until(is_so, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for each in [process, *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def started(*command, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": ROOT} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                kill_tree(process)


@contextmanager
def scheduler(folder):
    file, where = folder / "scheduler.json", ["--host", "127.0.0.1", "--port", "0"]
    quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def address():
        with suppress(OSError, ValueError):
            return json.loads(file.read_text(encoding="utf-8"))["address"]

    with started(sys.executable, "-m", "dask", "scheduler", *where, *quiet, "--scheduler-file", file) as process:
        process.address = until(address)
        yield process


def dask_worker(address, *options):
    where = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    return started(sys.executable, "-m", "dask", "worker", address, "--nthreads", "1", *where, *options)


@contextmanager
def s3_server(monkeypatch):
    """Yield a client. This process and its children know only this server, and made-up keys."""
    import s3fs

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy-secret", "AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull, "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }  # fmt: skip
    for name, value in environment.items():
        monkeypatch.setenv(name, value)

    def is_listening():
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    with started(sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)):
        until(is_listening)
        s3fs.S3FileSystem.clear_instance_cache()
        yield s3fs.S3FileSystem(endpoint_url=environment["AWS_ENDPOINT_URL"], use_listings_cache=False)


def download(progress):
    logging.getLogger("meetsum.engines.store").info("Fetching a model", extra={"is_download": True})
    time.sleep(0.7)
    return "fetched"


def download_and_hang(progress):
    download(progress)
    progress("Decoding", 0, 1)
    time.sleep(60)
