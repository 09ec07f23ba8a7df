"""Zoom's files. Content tells the kind; names add the title, the date, the rank and the meeting."""

import re
from contextlib import suppress
from pathlib import Path

from meetsum.plugin import InputError, Part, is_transcript, read_text, text_lines
from meetsum_zoom.files.captions import read_saved_captions, read_vtt
from meetsum_zoom.files.chat import read_chat
from meetsum_zoom.files.headers import is_chat, stamp_of
from meetsum_zoom.files.media import read_media
from meetsum_zoom.files.names import is_cloud, is_local, with_names
from meetsum_zoom.files.timeline import read_timeline

_CHAT_NAME = re.compile(r"meeting.saved.(?:new.)?chat|newchat|^GMT\d{8}-\d{6}.*chat[^.]*\.txt$", re.IGNORECASE)
_MAY_BE_CHAT = re.compile(r"chat(?: ?\(?\d+\)?)?(?:\.txt)?$", re.IGNORECASE)
_VTT_NAME = re.compile(r"\.(?:transcript|cc)(?: ?\(\d+\))?\.vtt$", re.IGNORECASE)
_HTML = re.compile(r"<(?:!doctype html|!--|html|head|body|\?xml)", re.IGNORECASE)
_BOOKKEEPING = ("recording.conf", "zoomver.tag", "playback.m3u")


def read(path: Path) -> Part | None:
    part = _read(path)
    return part and with_names(part, path)


def _read(path: Path) -> Part | None:
    if path.suffix.lower() == ".zoom":
        return _unusable("Zoom has not converted this recording yet. Open it in Zoom once, then try again.", path)
    if path.name.lower() in _BOOKKEEPING:
        return Part()
    is_named_chat = bool(_CHAT_NAME.search(path.name) or (_MAY_BE_CHAT.match(path.name) and is_local(path)))
    if not is_named_chat and not is_transcript(path):
        return read_media(path, _people_in)
    try:
        text = read_text(path)
    except InputError:
        return read_chat("?", path) if is_named_chat else None  # the core refuses it in the same way
    try:
        return _read_text(text, path, is_named_chat)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read_text(text: str, path: Path, is_named_chat: bool) -> Part | None:
    opening = text.lstrip()[:4096]
    is_download = is_cloud(path) or bool(_VTT_NAME.search(path.name))
    if is_download and _HTML.match(opening):
        return _unusable("This is an HTML page, such as Zoom's passcode form. Sign in and download it again.", path)
    if opening.upper().startswith("WEBVTT"):
        return read_vtt(text_lines(text), path) if is_download else None
    if is_named_chat or (_MAY_BE_CHAT.match(path.name) and any(map(stamp_of, text.splitlines()))):
        return read_chat(text, path)
    if re.match(r'\{\s*"', opening):
        if re.search(r'"timeline"\s*:\s*\[', opening):
            return read_timeline(text, path)
        return Part() if is_download or re.search(r'"magic_number"\s*:', opening) else None
    if is_chat(text):
        return read_chat(text, path)
    if is_download and path.suffix.lower() == ".vtt":
        return read_vtt(text_lines(text), path)
    return read_saved_captions(text, path)


def _unusable(reason: str, path: Path) -> Part:
    return Part(alone=reason, notes=(f"{path.name} was left out. {reason}",))


def _people_in(folder: Path) -> set[str]:
    """Who speaks in the folder's captions or writes in its chat."""
    people: set[str | None] = set()
    for path in folder.glob("*"):
        if path.suffix.lower() in (".txt", ".vtt") and is_transcript(path):
            with suppress(InputError):
                part = _read(path) or Part()
                people.update([turn.speaker for turn in part.turns], [message.speaker for message in part.chat])
    return {name for name in people if name}
