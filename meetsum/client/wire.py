"""What every caller of a server must know: which addresses are this machine, and when to try again."""

import ipaddress
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from meetsum.errors import SettingsError

PASSING = frozenset({408, 429, 500, 502, 503, 504})
_is_unlogged = ContextVar("is_unlogged", default=False)
for _name in ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks"):
    logging.getLogger(_name).addFilter(lambda _: not _is_unlogged.get())


@contextmanager
def unlogged() -> Iterator[None]:
    """httpx logs addresses and headers, which here are secrets. The program's other requests are logged as before."""
    before = _is_unlogged.set(True)
    try:
        yield
    finally:
        _is_unlogged.reset(before)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def open_http(is_local: bool, **options: Any) -> httpx.Client:
    try:  # given a transport, httpx uses no proxy
        return httpx.Client(transport=httpx.HTTPTransport() if is_local else None, **options)
    except (ImportError, OSError, ValueError, httpx.InvalidURL):
        raise SettingsError(
            "the proxy or certificates set in the environment cannot be used. "
            "Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def retry_after_s(response: httpx.Response) -> float:
    """The wait that an answer asks for, in seconds or as a date; 0 if it asks for none."""
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError, OverflowError):
        wait_s = mktime_tz(date) - time.time() if (date := parsedate_tz(value)) else float(value)
        return max(wait_s, 0.0) if math.isfinite(wait_s) else 0.0
    return 0.0
