"""The commands work wherever the user's files lie: under any name, in any locale, and where nothing can be written."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import pytest

from meetsum.engines import store, table
from meetsum.errors import SettingsError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")

TALK = """WEBVTT

00:00.000 --> 00:04.000
<v Jürgen>Guten Morgen, wir müssen heute über das undichte Dach der Bücherei sprechen.

00:04.000 --> 00:09.000
<v Käthe>Ich habe den Dachdecker schon angerufen, und er kommt am Montag mit einem Angebot.
"""
ODD = "-file:ü 会議 совет 🎉 100%25 %d #1 [a-z]*?{x} 'q\" & <b>"
NAMES = {"odd": ODD, "long": "議" * 83, "not UTF-8": os.fsdecode(b"caf\xe9 \xff")}
C_LOCALE = {"LANG": "C", "LC_ALL": "C"}


def run(*arguments, cwd, code=0, prefix=(), **environment):
    command = [*prefix, sys.executable, "-m", "meetsum_cli", *arguments]
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, timeout=300)
    out, errors = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
    assert done.returncode == code and "Traceback" not in errors and "MEETSUM_DEBUG" not in errors, errors
    return out, errors


def target_of(address):
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(address).path)))


def played_by(page):
    (link,) = re.findall(r'<(?:audio|video)[^>]* src="([^"]+)"', page.read_text(encoding="utf-8"))
    return target_of(urljoin(page.as_uri(), html.unescape(link)))


def home_in(folder):
    """Return the environment of a user whose home is this folder, and holds the models."""
    (folder / ".cache/meetsum").mkdir(parents=True)
    store.default_folder().mkdir(parents=True, exist_ok=True)
    (folder / ".cache/meetsum/models").symlink_to(store.default_folder())
    unset = dict.fromkeys(["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "MEETSUM_CACHE", "MEETSUM_PEOPLE"], "")
    return unset | {"HOME": str(folder)}


def export_in(folder, name, encode, sound):
    folder.mkdir(parents=True)
    (folder / f"{name}.vtt").write_text(TALK, encoding="utf-8")
    return encode(folder / f"{name}.wav", sound[:1, :160_000])


@pytest.mark.parametrize(
    ("name", "locale"),
    [*((name, {}) for name in NAMES.values()), (ODD, C_LOCALE)],
    ids=[*NAMES, "LANG=C"],
)
def test_minutes_are_written_rendered_and_found_under_any_name(tmp_path, encode, sample_sound, name, locale):
    root = tmp_path / name
    recording = export_in(root / "in" / name, name, encode, sample_sound)
    home = tmp_path / name.encode(errors="replace").decode() / "home"  # it holds the models
    options = {"cwd": root / "in", "TMPDIR": str(root), **home_in(home), **locale}
    out = root / "archive" / name
    run("summarize", "-o", out, "--", name, **options)
    assert played_by(out / "minutes.html").samefile(recording)
    assert "Jürgen" in (out / "minutes.md").read_text(encoding="utf-8")
    assert list((home / ".cache/meetsum/stages").iterdir())

    run("render", out / "minutes.json", "-o", root / name, "--format", "docx,csv", **options)
    assert played_by(root / name / "minutes.html").samefile(recording)

    found, _ = run("search", "Dachdecker", root / "archive", **options)
    assert "Käthe" in found
    assert target_of(re.search(r"file://\S+", found)[0]).samefile(out / "minutes.html")


def test_a_batch_takes_any_name(tmp_path, encode, sample_sound):
    root = tmp_path / ODD / NAMES["not UTF-8"]
    recordings = {name: export_in(root / "in" / name, name, encode, sample_sound) for name in NAMES.values()}
    run("batch", root / "in", "-o", root / "out", "--workers", "1", cwd=root, TMPDIR=str(root), **C_LOCALE)
    index = root / "out/index.html"
    links = re.findall(r'"([^"#]*minutes\.html)"', index.read_text(encoding="utf-8"))
    pages = {target_of(urljoin(index.as_uri(), html.unescape(link))) for link in links}
    assert {played_by(page) for page in pages} == set(recordings.values())


def test_a_recording_is_heard_under_any_name(tmp_path, encode, sample_sound):
    (root := tmp_path / ODD).mkdir()
    name = ODD + NAMES["not UTF-8"]
    encode(root / f"{name}.mkv", sample_sound[:1, :128_000], codec="flac", picture=True)
    options = {"cwd": root, "TMPDIR": str(root), **home_in(root / "home"), **C_LOCALE}
    run("transcribe", f"--out={name}", f"--models={models_in(root)}", "--asr=tiny", "--", f"{name}.mkv", **options)
    transcript = json.loads((root / name / "transcript.json").read_bytes())
    assert transcript["turns"] and transcript["notes"] == ["The video was not used: it is too dark."]


def test_models_under_a_name_that_their_libraries_cannot_take_are_refused(tmp_path):
    (tmp_path / NAMES["not UTF-8"] / table.SEGMENTATION.name).mkdir(parents=True)
    with pytest.raises(SettingsError, match=r"caf.*UTF-8"):
        store.fetch(table.SEGMENTATION, tmp_path / NAMES["not UTF-8"])


def models_in(folder):
    (models := folder / "models").mkdir()
    for model in (table.SEGMENTATION, table.whisper("tiny")):
        shutil.copytree(store.fetch(model, None), models / model.name, copy_function=os.symlink)
    return models


def test_a_name_too_long_for_the_disk_is_refused_in_one_line(tmp_path):
    (tmp_path / "a.vtt").write_text(TALK, encoding="utf-8")
    for source, out in [("a" * 300, "out"), ("a.vtt", "b" * 300), ("a.vtt", "new/" + "b" * 300)]:
        _, errors = run("transcribe", source, "-o", out, cwd=tmp_path, code=1)
        assert re.fullmatch(r"Error: (new/)?(a{300}|b{300}): .*too long.*\n", errors)


@pytest.fixture(scope="module")
def as_a_user():
    """What to put before a command, so that permissions bind it."""
    if os.geteuid():
        return []
    powers = "-dac_override,-dac_read_search,-fowner"
    prefix = ["setpriv", f"--bounding-set={powers}", f"--inh-caps={powers}"]
    if not shutil.which("setpriv") or subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("root ignores permissions, and setpriv cannot take that power away here")
    return prefix


@contextmanager
def read_only(tree):
    modes = {path: path.stat().st_mode for path in (tree, *tree.rglob("*")) if not path.is_symlink()}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_only_the_output_folder_need_be_writable(tmp_path, encode, sample_sound, as_a_user):
    locked, out = tmp_path / "locked", tmp_path / "out"
    recording, models = export_in(locked / "in/a", "a", encode, sample_sound), models_in(locked)
    options = {"cwd": locked, "prefix": as_a_user, **home_in(locked / "home")}
    with read_only(locked):
        _, errors = run("transcribe", recording, "-o", out / "a", "--asr=tiny", "--models", models, **options)
        assert all(line.endswith("...") for line in errors.splitlines()), errors
        run("batch", "in", "-o", out / "all", "--workers", "1", **options)
    (page,) = (out / "all").rglob("minutes.html")
    assert played_by(page) == recording
    with read_only(locked), read_only(out):
        assert "Käthe" in run("search", "Dachdecker", out / "all", **options)[0]
        run("render", page.with_suffix(".json"), "-o", tmp_path / "copy", **options)


@pytest.mark.parametrize(
    "command",
    [
        "summarize {} -o locked",
        "transcribe {} -o locked/new/deeper",
        "skim {} -o locked/a.m4a --length 5s",
        "redact {} -o locked/a.m4a",
        "redact {} --plan -o locked/plan.toml",
        "batch in -o locked",
    ],
    ids=lambda command: command.partition(" -o")[0].replace(" {}", ""),
)
def test_a_read_only_output_folder_is_refused_at_once(tmp_path, encode, sample_sound, as_a_user, command):
    for name in ("in", "locked"):
        (tmp_path / name).mkdir()
    encode(tmp_path / "in/a.wav", sample_sound[:1, :160_000])
    with read_only(tmp_path / "locked"):
        _, errors = run(*command.format("in/a.wav").split(), cwd=tmp_path, prefix=as_a_user, code=1)
    assert re.fullmatch(r"Error: \S*locked\S*: .*Permission denied.*\n", errors)
    assert "space" not in errors
