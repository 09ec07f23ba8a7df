"""A download on its way: kept beside its place until it is whole, so that a later try can go on from it."""

import re
from pathlib import Path

import httpx

_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|html|head|body)\b", re.IGNORECASE)


class Cut(Exception):
    """Less than the whole file has come."""


class WebPage(Exception):
    """A page, such as one that asks for a passcode, came in place of the file."""


class SideFile:
    def __init__(self, path: Path, size: int | None) -> None:
        self._path, self._size = path, size
        self._bytes, self._version = (path.with_name(f".{path.name}.{end}") for end in ("part", "etag.part"))

    @property
    def length(self) -> int:
        return self._bytes.stat().st_size if self._bytes.exists() else 0

    def headers(self) -> dict[str, str]:
        """Ask for the rest, unless the file has changed meanwhile."""
        headers = {"Accept-Encoding": "identity"}
        if self.length:
            headers["Range"] = f"bytes={self.length}-"
            if self._version.exists() and (version := self._version.read_text(encoding="utf-8")):
                headers["If-Range"] = version
        return headers

    def take(self, response: httpx.Response) -> None:
        """Add an answer with status 200, 206 or 416, and put the file in its place if that makes it whole."""
        if response.headers.get("Content-Type", "").lower().startswith("text/html"):
            raise WebPage
        total = self._begin(response) if response.status_code == 200 else self._resume(response)
        with self._bytes.open("ab") as file:
            for block in response.iter_bytes():
                file.write(block)
        with self._bytes.open("rb") as file:
            is_page = _PAGE.match(file.read(1024))
        if is_page:
            self._drop()
            raise WebPage
        if total is not None and self.length < total:
            raise Cut
        self._bytes.replace(self._path)
        self._drop()

    def _begin(self, response: httpx.Response) -> int | None:
        self._drop()
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if re.fullmatch(r'"[!-~]*"', version := response.headers.get("ETag", "")):
            self._version.write_text(version, encoding="utf-8")
        # httpx itself notices a body that ends before its stated length, which is surer than a listing's size.
        return None if "Content-Length" in response.headers else self._size

    def _resume(self, response: httpx.Response) -> int | None:
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+|\*)", response.headers.get("Content-Range", ""))
        if not span or int(span[1]) != self.length:
            self._drop()
            raise Cut
        return self._size if span[2] == "*" else int(span[2])

    def _drop(self) -> None:
        self._bytes.unlink(missing_ok=True)
        self._version.unlink(missing_ok=True)
