"""Read a minutes.json that a person may have changed, and see which exports lie beside it."""

import base64
from pathlib import Path

from meetsum.errors import InputError
from meetsum.minutes import Minutes
from meetsum.render.folder import read_digests
from meetsum.render.formats import FORMATS
from meetsum.stored import from_json
from meetsum.text import read_text

_RENUMBER = '"cover" and each topic\'s "frame" count the frames from 0: lower those after a removed one.'


def read_minutes(path: Path) -> Minutes:
    text = read_text(path)
    try:
        minutes = from_json(text, advice="Correct it there.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(minutes, Minutes):
        raise InputError(f"{path}: This is a transcript. Make minutes of it with 'meetsum summarize'.")
    for place, frame in enumerate(minutes.frames):
        try:
            base64.b64decode(frame.jpeg)
        except ValueError as error:
            advice = f"Restore it, or remove the frame. {_RENUMBER}"
            raise InputError(f"{path}: frames.{place}.jpeg is not Base64. {advice}") from error
    for shown in (minutes.cover, *(topic.frame for topic in minutes.topics)):
        if minutes.frames and shown is not None and not 0 <= shown < len(minutes.frames):
            raise InputError(f"{path}: There is no frame {shown}. {_RENUMBER}")
    return minutes


def formats_in(folder: Path) -> list[str]:
    """Return the formats that we wrote here, and that are still here."""
    ours = read_digests(folder)
    return [name for name, file in FORMATS.items() if file in ours and (folder / file).is_file()]
