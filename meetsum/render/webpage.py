"""minutes.html: one file that needs no network, with the minutes beside their evidence."""

import base64
import hashlib
import os
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from meetsum.meeting import ChatMessage, Turn
from meetsum.minutes import Minutes
from meetsum.render.outline import outline_of
from meetsum.text import clock

# What browsers can play. The page hides the player if this one cannot.
_PLAYERS = {
    **dict.fromkeys((".mp4", ".m4v", ".mov", ".mkv", ".webm", ".ogv"), "video"),
    **dict.fromkeys((".m4a", ".mp3", ".wav", ".flac", ".ogg", ".oga", ".opus", ".aac", ".mka", ".weba"), "audio"),
}


def to_html(minutes: Minutes, folder: Path, source: Path | None) -> str:
    """Render the page as it will be saved in `folder`, from where it finds the recording."""
    style, script = _asset("minutes.css"), _asset("minutes.js")
    player = _PLAYERS.get(source.suffix.lower()) if source else None
    entries: list[Turn | ChatMessage] = [*minutes.turns, *minutes.chat]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(_asset("minutes.html")).render(
        minutes=minutes,
        outline=outline_of(minutes),
        entries=sorted(entries, key=lambda entry: entry.start),
        chat_ids={message.id for message in minutes.chat},
        player=player,
        recording=_relative_url(source, folder) if source and player else None,
        clock=clock,
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; media-src 'self' file:; base-uri 'none'; form-action 'none'",
    )


def _asset(name: str) -> str:
    return (files("meetsum.render") / "page" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _relative_url(source: Path, folder: Path) -> str | None:
    try:
        relative = Path(os.path.relpath(source.parent.resolve() / source.name, folder.resolve()))
    except ValueError:  # on another Windows drive
        return None
    return quote(os.fsencode(relative.as_posix()))
