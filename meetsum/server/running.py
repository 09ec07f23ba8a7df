"""Check the settings, listen, and run until stopped."""

import asyncio
import datetime
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import uvicorn

from meetsum.errors import NotNow, SettingsError
from meetsum.jobs import Sync
from meetsum.server.upkeep import Upkeep
from meetsum.server.webhooks import make_app

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 500


def serve(sync: Sync, host: str, port: int, public_url: str | None = None, since: datetime.date | None = None) -> None:
    upkeep = Upkeep(sync, public_url and _checked(public_url), since)

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        upkeep.start()
        yield
        await asyncio.to_thread(upkeep.stop)

    with _listen(host, port) as listener:
        sync.library.queue.recover()
        for scope in sync.scopes:
            try:
                scope.resolve()
            except NotNow as error:  # a wrong secret ends the start; an outage does not
                log.warning("%s: %s", scope.platform.name, error)
        unknown = [error for scope in sync.scopes for _, error in scope.unknown]
        if unknown and all(scope.ids == frozenset() for scope in sync.scopes):  # there is nobody to serve
            raise unknown[0]
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        for scope in sync.scopes:
            log.info("Listening at %s/webhooks/%s", address, scope.platform.name)
        config = uvicorn.Config(
            make_app(sync, upkeep.renew_soon, lifespan),
            log_level="warning",
            access_log=False,  # a query string may hold a token
            server_header=False,
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
        )
        try:
            uvicorn.Server(config).run([listener])
        finally:
            sync.rest()


def _checked(url: str) -> str:
    parts = urlsplit(url)
    is_private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in ("127.0.0.1", "localhost"))
    if not is_private or not parts.hostname or parts.query or parts.fragment or "/webhooks/" in parts.path:
        raise SettingsError("--public-url: give the https address that comes before /webhooks/, with no query.")
    return url.rstrip("/")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingsError(
            f"{host}:{port}: cannot listen here ({error.strerror}). Change --host or --port."
        ) from error
