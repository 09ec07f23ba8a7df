"""Tell by a file's outer framing that it is cut or torn, for the formats in which FFmpeg reads on and never says."""

import re
import struct
from pathlib import Path
from typing import BinaryIO

UNKNOWN_SIZE = 2**31 - 2**16  # a recorder that cannot go back to its header writes this or more
HEAD_BYTES = 2**12
TRAILER_BYTES = 2**13  # too few to hold a word
OGG_PAGE_BYTES = 65_307
MATROSKA, SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
ASF, FILE_PROPERTIES = bytes.fromhex("3026b275"), bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
TRANSPORT_PACKET = 188
_MATROSKA_LENGTH = re.compile(rb"\x44\x89[\x84\x88]")


def is_torn(path: Path) -> bool:
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
        if head.startswith(b"RIFF"):
            return size < int.from_bytes(head[4:8], "little") < UNKNOWN_SIZE or _has_stray_sound(file, size, head)
        if head.startswith(b"OggS"):
            return _ends_in_a_page(file, size)
        if head.startswith(MATROSKA):
            return size < _end_of_segment(head)
        if head.startswith(ASF):
            return size < _size_of_asf(head)
        if head[: 3 * TRANSPORT_PACKET : TRANSPORT_PACKET] == b"GGG":
            return size % TRANSPORT_PACKET > 0
        return head[4:8] == b"ftyp" and _ends_in_a_fragment(file, size)


def is_streamed(path: Path) -> bool:
    """Its writer could not go back to the header, so the length that FFmpeg gives is a guess."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(b"RIFF"):
        return not 0 < int.from_bytes(head[4:8], "little") < UNKNOWN_SIZE
    if head.startswith(MATROSKA):
        return not _end_of_segment(head) and not _MATROSKA_LENGTH.search(head)
    return head.startswith(ASF) and not _size_of_asf(head)


def _size_of_asf(head: bytes) -> int:
    return int.from_bytes(head.partition(FILE_PROPERTIES)[2][24:32], "little")


def _has_stray_sound(file: BinaryIO, size: int, head: bytes) -> bool:
    """A recorder that dies leaves sound after the length that it last wrote down."""
    file.seek(12)
    while head[8:12] == b"WAVE" and size - file.tell() > TRAILER_BYTES:
        name, length = struct.unpack("<4sI", file.read(8))
        if name.startswith(b"ID3") or (name == b"data" and not 0 < length < UNKNOWN_SIZE):
            break
        if not _is_name(name) or length > size - file.tell():
            return True
        file.seek(length + length % 2, 1)
    return False


def _end_of_segment(head: bytes) -> int:
    """Return 0 for a live recording, which declares none. The length's leading zeros tell how wide it is."""
    before, _, rest = head.partition(SEGMENT)
    width = 9 - int.from_bytes(rest[:1]).bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(before) + len(SEGMENT) + width + length


def _ends_in_a_page(file: BinaryIO, size: int) -> bool:
    """Not every recorder marks its last page as the last, so any whole one will do."""
    file.seek(max(0, size - OGG_PAGE_BYTES))
    page = file.read().rpartition(b"OggS")[2]
    return len(page) < 23 or len(page) < 23 + page[22] + sum(page[23 : 23 + page[22]])


def _ends_in_a_fragment(file: BinaryIO, size: int) -> bool:
    """A fragmented MP4 declares no length, but each of its boxes does."""
    place, is_fragmented = 0, False
    while place + 16 <= size:
        file.seek(place)
        length, name, long_length = struct.unpack(">I4sQ", file.read(16))
        length = {0: size - place, 1: long_length}.get(length, length)
        if length < 8 or not _is_name(name):
            break
        place, is_fragmented = place + length, is_fragmented or name == b"moof"
    return is_fragmented and place != size


def _is_name(name: bytes) -> bool:
    return name.isascii() and name.decode().isprintable()
