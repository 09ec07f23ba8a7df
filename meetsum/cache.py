"""Results of slow stages: words and times, never a voiceprint.

Each is encrypted with a key that comes from what it was made from, so it tells nothing once its source has gone.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from meetsum.errors import OutputError

MAX_BYTES = 500 * 2**20
SUFFIX = ".meetsum-stage"  # nothing else in the folder is ever deleted
_UNSEALED = "[0-9a-f]" * 64 + SUFFIX  # as meetsum 0.4.0 named its entries, which are plain text
_BLOCK_BYTES = 2**20
_NONCE_BYTES = 12
Result = TypeVar("Result")
Shelf = tuple[object, ...]  # labels, by which results can be deleted together


def folder() -> Path:
    return Path(os.environ.get("MEETSUM_CACHE") or user_cache_path("meetsum", appauthor=False) / "stages")


def remembered(key: object, kind: Any, compute: Callable[[], Result], shelf: Shelf = ()) -> Result:
    """Return the stored result of type `kind`, or compute and store it. A cache that fails costs only time."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM
    from pydantic import TypeAdapter

    secret = _hashed([_code(), key])
    adapter, cipher = TypeAdapter(kind), AESGCM(secret)
    path = folder() / (_prefix(shelf) + hashlib.sha256(secret).hexdigest()[:32] + SUFFIX)
    with suppress(OSError, ValueError, InvalidTag):
        sealed = path.read_bytes()
        stored: Result = adapter.validate_json(cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None))
        os.utime(path)
        return stored
    _shred_all(folder().glob(_UNSEALED))
    result, nonce = compute(), os.urandom(_NONCE_BYTES)
    with suppress(OSError):
        _store(path, nonce + cipher.encrypt(nonce, adapter.dump_json(result), None))
        _trim()
    return result


def keep_only(shelf: Shelf) -> None:
    """Overwrite and delete the results on the shelves that differ from this one in their last label."""
    near, own = folder().glob(f"{_prefix(shelf[:-1])}*{SUFFIX}"), _prefix(shelf)
    _shred_all(path for path in near if not path.name.startswith(own))
    _shred_all(folder().glob(_UNSEALED))


def digest(path: Path, salt: bytes = b"") -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(salt)).hexdigest()


def entries() -> list[Path]:
    return list(folder().glob(f"*{SUFFIX}"))


def clear() -> int:
    """Overwrite and delete every result, half-written ones and search indexes too."""
    found = entries()
    try:
        for path in [*found, *folder().glob(f"*{SUFFIX}-*")]:  # SQLite keeps a journal beside an index
            shred(path)
    except OSError as error:
        raise OutputError(f"{error.filename or folder()}: cannot delete it ({error.strerror}).") from error
    return len(found)


def shred(path: Path) -> None:
    """Overwrite a file with zeros, then delete it. What a link points to is not ours, and stays."""
    if path.is_file() and not path.is_symlink():
        with suppress(FileNotFoundError), path.open("r+b") as file:
            for left in range(os.fstat(file.fileno()).st_size, 0, -_BLOCK_BYTES):
                file.write(bytes(min(left, _BLOCK_BYTES)))
            file.flush()
            os.fsync(file.fileno())  # or the zeros would be dropped with the file, unwritten
    path.unlink(missing_ok=True)


def _shred_all(paths: Iterable[Path]) -> None:
    with suppress(OSError):
        for path in paths:
            with suppress(OSError):
                shred(path)


def _hashed(value: object) -> bytes:
    return hashlib.sha256(json.dumps(value, default=repr).encode()).digest()


def _prefix(shelf: Shelf) -> str:
    return "".join(f"{_hashed(shelf[:depth]).hex()[:12]}-" for depth in range(1, len(shelf) + 1))


@cache
def _code() -> str:
    """Any change to meetsum may change a result, so none outlives the code that made it."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _store(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(SUFFIX, dir=path.parent)  # readable by this user alone
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(name).replace(path)
    finally:
        shred(Path(name))


def _trim() -> None:
    """Drop what was used longest ago."""
    total = 0
    for path, status in sorted(((path, path.stat()) for path in entries()), key=lambda pair: -pair[1].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES:
            shred(path)
