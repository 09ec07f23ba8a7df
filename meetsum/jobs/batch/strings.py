"""Text as it is stored."""

import hashlib


def opaque(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="backslashreplace")).hexdigest()[:20]
