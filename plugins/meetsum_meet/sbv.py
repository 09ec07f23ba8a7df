"""SubViewer files. Meet's own hold the typed chat; those from Drive or YouTube hold captions."""

import re
from collections.abc import Sequence
from itertools import pairwise

from meetsum.plugin import ChatMessage, Part, parse_captions, seconds, turns_of

MESSAGE_S = 3.0  # Meet shows every message for this long
CHAT_ALONE = "This is the chat of a Meet call, not its speech. Put it in a folder with the transcript or recording."

_TIME = r"\d{1,3}:\d\d:\d\d\.\d{1,3}"
_TIMING = re.compile(rf"({_TIME}) ?, ?({_TIME})")
_CUT_TIMING = re.compile(r"\d\d?:\d\d:[\d:.,]*")
_MESSAGE = re.compile(r"(?P<name>[^:]{1,100}):(?!//)(?P<words>.*)")
_VOICE = re.compile(r"\((.{1,100})\)")

Block = tuple[str, str, list[str]]  # start, end, lines


def read_sbv(lines: Sequence[str], name: str) -> Part | None:
    lines = list(filter(None, lines))
    if not any(map(_TIMING.fullmatch, lines[:3])):
        return None
    if _CUT_TIMING.fullmatch(lines[-1]) and len(lines) > 1:
        lines.pop()
    timings = {place: match for place, line in enumerate(lines) if (match := _TIMING.fullmatch(line))}
    blocks = [
        (timings[place][1], timings[place][2], lines[place + 1 : following])
        for place, following in pairwise([*timings, len(lines)])
        if following > place + 1
    ]
    return _chat(blocks) if _is_chat(blocks, name) else _captions(blocks)


def _is_chat(blocks: Sequence[Block], name: str) -> bool:
    named = sum(bool(_MESSAGE.fullmatch(body[0])) for _, _, body in blocks)
    even = sum(abs(seconds(end) - seconds(start) - MESSAGE_S) < 0.002 for start, end, _ in blocks)
    is_called_chat = re.search(r"(?:^|- )chat\b[^-]*$", name, re.IGNORECASE)
    return 2 * named > len(blocks) and (even > 0.8 * len(blocks) or bool(is_called_chat))


def _chat(blocks: Sequence[Block]) -> Part:
    messages = []
    for start, _, (first, *rest) in blocks:
        match = _MESSAGE.fullmatch(first)
        if text := " ".join([match["words"] if match else first, *rest]).strip():
            messages.append(ChatMessage("", match["name"].strip() if match else None, seconds(start), text))
    return Part(chat=tuple(messages), alone=CHAT_ALONE)


def _captions(blocks: Sequence[Block]) -> Part:
    # Captions taken out of a recording give the speaker in brackets, on a line above the words.
    has_voices = 2 * sum(len(body) > 1 and bool(_VOICE.fullmatch(body[0])) for _, _, body in blocks) > len(blocks)
    lines = []
    for start, end, body in blocks:
        spoken = [line.replace("<", "&lt;").replace("[br]", " ") for line in body]
        voiced = [f"<v {match[1]}>" if has_voices and (match := _VOICE.fullmatch(line)) else line for line in spoken]
        lines += [f"{start} --> {end}", *voiced, ""]
    return Part(turns=turns_of(parse_captions(lines).cues))
