"""HTTP for plugins: retries, tokens and downloads, with no secret in a message or a log."""

from meetsum.client.calls import Client, secret
from meetsum.client.wire import PASSING, is_loopback, open_http, retry_after_s

__all__ = ["PASSING", "Client", "is_loopback", "open_http", "retry_after_s", "secret"]
