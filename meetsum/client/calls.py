"""Requests to a service. Messages name the service and never the address, which may itself be a secret."""

import os
import random
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx

from meetsum.client.side_file import Cut, SideFile, WebPage
from meetsum.client.wire import PASSING, is_loopback, open_http, retry_after_s, unlogged
from meetsum.errors import NotNow, OutputError, ServiceError, SettingsError, Uncertain

ATTEMPTS = 5
FIRST_WAIT_S = 0.25
MAX_WAIT_S = 30.0  # a longer wait is the queue's to keep
MAX_REDIRECTS = 10
TIMEOUT = httpx.Timeout(60.0, connect=10.0)
_UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
Result = TypeVar("Result")


def secret(name: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise SettingsError(f"{name} is not set. Put it in the environment.")
    return value


class _Busy(NotNow):
    """Worth trying again within this call."""


class Client:
    """`token(is_renewal)` gives a bearer token, which goes only to addresses that `trusts` accepts."""

    def __init__(
        self,
        service: str,
        token: Callable[[bool], str] | None = None,
        trusts: Callable[[httpx.URL], bool] = lambda _: False,
    ) -> None:
        self._service, self._token, self._trusts = service, token, trusts
        self._pools: dict[bool, httpx.Client] = {}

    def request(self, method: str, url: str | httpx.URL, **options: Any) -> httpx.Response:
        """Make a request that is safe to repeat. Raise `NotNow` on giving up; return any other answer, 4xx too."""

        def ask() -> httpx.Response:
            with self._answer(method, url, options) as response:
                self._refuse_if_busy(response)
                response.read()
                return response

        return self._retried(ask)

    def download(self, url: str | httpx.URL, path: Path, size: int | None = None, **options: Any) -> None:
        """Fetch a file, unless it is there. `size` tells a cut file from a whole one where the server does not."""
        side = SideFile(path, size)

        def fetch() -> None:
            headers = {**options.get("headers", {}), **side.headers()}
            with self._answer("GET", url, {**options, "headers": headers}) as response:
                self._refuse_if_busy(response)
                status = response.status_code
                if status in (200, 206, 416):
                    return side.take(response)
                cause = f"{self._service}: it does not give {path.name} (HTTP {status})."
                if status in (202, 401, 404) or (status == 403 and response.history):  # a signed address expires
                    raise NotNow(f"{cause} It may not be ready; try again later.")
                raise ServiceError(f"{cause} Check that the app may download it.")

        try:
            if not path.exists():
                self._retried(fetch, lambda: side.length)
        except WebPage:
            raise NotNow(
                f"{self._service}: it sent a web page in place of {path.name}. "
                "If this lasts, check whether a passcode or a setting bars downloads."
            ) from None
        except OSError as error:
            raise OutputError(f"{path}: cannot write it ({error.strerror}). Check the folder and its space.") from None

    def send_once(self, method: str, url: str | httpx.URL, **options: Any) -> httpx.Response:
        """Send a message. Raise `NotNow` if it surely did not arrive, and `Uncertain` if it may have."""
        # A kept connection that the server drops would look like a broken line, so none is kept for the next message.
        headers = {**options.get("headers", {}), "Connection": "close"}
        try:
            with self._answer(method, url, {**options, "headers": headers}) as response:
                if response.status_code in (408, 429, 503):
                    self._refuse_if_busy(response)
                if response.status_code < 500:
                    response.read()
                    return response
                cause = f"HTTP {response.status_code}"
        except _UNSENT as error:
            raise self._unreachable(error) from None
        except httpx.RequestError as error:
            cause = type(error).__name__
        raise Uncertain(f"{self._service}: the message may or may not have arrived ({cause}). Look before resending.")

    def _retried(self, attempt: Callable[[], Result], progress: Callable[[], int] = lambda: 0) -> Result:
        failures, furthest = 0, progress()
        while True:
            try:
                return attempt()
            except _Busy as busy:
                failure = busy
            except Cut:
                failure = _Busy(f"{self._service}: a download keeps ending early. Try again later.")
            except httpx.RequestError as error:
                failure = self._unreachable(error)
            if progress() > furthest:  # a long download may be cut any number of times
                failures, furthest = 0, progress()
            failures += 1
            if failures >= ATTEMPTS or (failure.wait_s or 0) > MAX_WAIT_S:
                raise NotNow(str(failure), failure.wait_s)
            time.sleep(max(failure.wait_s or 0, FIRST_WAIT_S * 2**failures * random.uniform(0.25, 0.5)))

    @contextmanager
    def _answer(self, method: str, url: str | httpx.URL, options: dict[str, Any]) -> Iterator[httpx.Response]:
        """Give the answer with its body unread, after one more try if the token is refused."""
        address = self._checked(url)
        with unlogged():
            response = self._follow(method, address, options, is_renewal=False)
            if response.status_code == 401 and self._token and self._trusts(response.url):
                response.close()
                response = self._follow(method, address, options, is_renewal=True)
            with closing(response):
                yield response

    def _follow(self, method: str, url: httpx.URL, options: dict[str, Any], is_renewal: bool) -> httpx.Response:
        """Only a GET follows redirects: a body is for the address that it was given."""
        options = dict(options)
        auth = options.pop("auth", None)
        request = self._pool(url).build_request(method, url, **options)
        history: list[httpx.Response] = []
        while len(history) <= MAX_REDIRECTS:
            if self._token and self._trusts(request.url):
                request.headers["Authorization"] = f"Bearer {self._token(is_renewal)}"
                is_renewal = False
            response = self._pool(request.url).send(request, auth=auth, stream=True)
            response.history = list(history)
            if request.method != "GET" or not response.next_request:
                return response
            response.close()
            history.append(response)
            request, auth = response.next_request, None
            request.headers.pop("Authorization", None)
            if is_loopback(self._checked(request.url).host) and not is_loopback(url.host):
                raise ServiceError(f"{self._service}: it redirects to this machine, which is not followed.")
        raise ServiceError(f"{self._service}: it redirects without end. Check its address and any proxy.")

    def _pool(self, url: httpx.URL) -> httpx.Client:
        is_local = is_loopback(url.host)
        if not (pool := self._pools.get(is_local)):
            pool = self._pools[is_local] = open_http(is_local, timeout=TIMEOUT)
            weakref.finalize(self, pool.close)
        return pool

    def _checked(self, url: str | httpx.URL) -> httpx.URL:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL:
            address = httpx.URL()
        is_safe = address.scheme == "https" or (address.scheme == "http" and is_loopback(address.host))
        if not (is_safe and address.host and 0 <= (address.port or 0) < 2**16):
            raise SettingsError(f"{self._service}: an address is not a valid https:// one. Check those set for it.")
        return address

    def _refuse_if_busy(self, response: httpx.Response) -> None:
        if response.status_code in PASSING:
            wait_s = retry_after_s(response)
            when = f"in {wait_s:.0f} s" if wait_s >= 1 else "later"
            raise _Busy(f"{self._service}: it is busy (HTTP {response.status_code}). Try again {when}.", wait_s or None)

    def _unreachable(self, error: httpx.RequestError) -> _Busy:
        cause = "its certificate is not trusted" if "CERTIFICATE_VERIFY" in str(error) else type(error).__name__
        return _Busy(f"{self._service}: cannot reach it ({cause}). Check the network, the proxy and SSL_CERT_FILE.")
