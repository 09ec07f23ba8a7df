"""Recordings: which view a video shows, and whose microphone a track holds. Nothing is decoded here."""

import os
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from meetsum.plugin import InputError, Part, read_text
from meetsum_zoom.files.names import folder_of, is_among_tracks, is_cloud, is_local

# Screen with gallery; screen with speaker (no tag); gallery; speaker; screen.
VIEW_RANKS = {"gallery": 6, "": 5, "gvo": 4, "avo": 3, "as": 2}
SOUND_RANK = 1

_SOUND = (".m4a", ".mp3", ".wav", ".flac", ".ogg")
_VIDEO = (".mp4", ".mov", ".m4v", ".mkv", ".webm")
_VIEW = re.compile(r"_(gallery|gvo|avo|as)(?:_\d+x\d+|\b)")
_MIXED = re.compile(r"(?:video|audio)(?P<piece>\d)(?P<number>\d{8,})|zoom_(?P<old>\d+)|audio_only(?:_(?P<more>\d))?")
_TRACK = re.compile(r"audio_only_\d+_(?P<old>.+)|audio(?P<name>.*\D)(?P<digits>\d{10,})", re.IGNORECASE)
_PREFIXES = ("Mc", "Mac", "De", "Di", "Du", "La", "Le", "Fitz", "i")


def read_media(path: Path, people_in: Callable[[Path], set[str]]) -> Part | None:
    if path.suffix.lower() not in _SOUND + _VIDEO:
        return None
    mixed = _MIXED.fullmatch(path.stem.lower())
    if is_among_tracks(path) or (not mixed and _TRACK.fullmatch(path.stem)):
        return _track(path, people_in)
    if not (mixed or is_cloud(path) or is_local(path)):
        return None
    view = _VIEW.search(path.stem.lower())
    rank = SOUND_RANK if path.suffix.lower() in _SOUND else VIEW_RANKS[view[1] if view else ""]
    later = (int(mixed["piece"] or 1) - 1 or int(mixed["old"] or mixed["more"] or 0)) if mixed else 0
    return Part(recording=path, rank=rank, piece=max(0, later))


def _track(path: Path, people_in: Callable[[Path], set[str]]) -> Part:
    stem, folder = unicodedata.normalize("NFC", path.stem), folder_of(path)
    tracks = [other.stem for other in path.parent.glob("*") if _TRACK.fullmatch(other.stem)]
    ending = _ending(folder, tracks)
    track = _TRACK.fullmatch(stem)
    if ending and stem.endswith(ending):
        name = _without_index(stem[len("audio") : -len(ending)], len(tracks))
    elif ending and stem.endswith(ending[1:]) and any(folder.glob(f"video{stem[-len(ending) :]}.*")):
        return Part(alone="This track is of a later piece. Give that piece's video instead.")
    else:
        name = (track["old"] or track["name"]) if track else re.sub(r"^audio(?=[A-Z])", "", stem)
    known = {_letters(person): person for person in sorted(people_in(folder))}
    return Part(recording=path, speaker=known.get(_letters(name)) or _spaced(name) or stem)


def _ending(folder: Path, tracks: list[str]) -> str:
    """Find the "1<number>" that every file of the recording ends in: names can end in digits too."""
    with suppress(InputError):
        if number := re.search(r'"magic_number"\s*:\s*"?(\d+)', read_text(folder / "recording.conf")):
            return f"1{number[1]}"
    for path in sorted(folder.glob("*")):
        if (mixed := _MIXED.fullmatch(path.stem.lower())) and mixed["number"]:
            return f"1{mixed['number']}"
    shared = os.path.commonprefix([track[::-1] for track in tracks])[::-1]  # noqa: RUF071 (these are not paths)
    return shared if re.fullmatch(r"1\d{8,10}", shared) else ""


def _without_index(name: str, tracks: int) -> str:
    two = re.search(r"[1-9]\d$", name)
    return name[:-2] if two and (int(two[0]) <= tracks or name.endswith("0")) else re.sub(r"\d$", "", name)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _spaced(name: str) -> str:
    """Part "AnaMcNeil" where a capital follows a small letter, but not inside McNeil or iPhone."""
    if " " in name:
        return name.strip()
    words = [""]
    for letter in name.replace("_", " "):
        starts_word = (letter.isupper() and words[-1][-1:].islower() and words[-1] not in _PREFIXES) or letter == "("
        words += [letter] if starts_word else [words.pop() + letter]
    return " ".join(re.sub(r"(['’]s)i (?=P(?:hone|ad))", r"\1 i", " ".join(words)).split())
