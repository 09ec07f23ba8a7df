"""The app's token, and the addresses that may see it."""

import os
import re
import threading
import time
from typing import TypeVar

import httpx
from pydantic import ValidationError

from meetsum.plugin import Client, NotNow, ServiceError, SettingsError, secret
from meetsum_zoom.service.records import Grant, Record, Refusal

SECRETS = ("ZOOM_ACCOUNT_ID", "ZOOM_CLIENT_ID", "ZOOM_CLIENT_SECRET")
EXPIRY_MARGIN_S = 60
_ZOOM_HOST = re.compile(r"(.+\.)?(zoom\.us|zoomgov\.com)")
Read = TypeVar("Read", bound=Record)


class Access:
    def __init__(self) -> None:
        self.api = _address("MEETSUM_ZOOM_API_URL", "https://api.zoom.us/v2")
        self._token_url = _address("MEETSUM_ZOOM_TOKEN_URL", "https://zoom.us/oauth/token")
        self._client, self._lock = Client("Zoom"), threading.Lock()
        self._good_until = 0.0

    def grant(self, is_renewal: bool = False) -> Grant:
        with self._lock:
            if is_renewal or time.time() >= self._good_until:
                self._grant = self._sign_in()
                self._good_until = time.time() + self._grant.expires_in - EXPIRY_MARGIN_S
            return self._grant

    def forget(self) -> None:
        self._good_until = 0.0

    def trusts(self, url: httpx.URL) -> bool:
        """Zoom's storage is under its own domain too, and is known by the signature that stands in for a token."""
        is_api = (url.scheme, url.netloc) == (self.api.scheme, self.api.netloc)
        is_zoom = url.scheme == "https" and bool(_ZOOM_HOST.fullmatch(url.host))
        return (is_api or is_zoom) and not any(name.lower().endswith("signature") for name in url.params)

    def _sign_in(self) -> Grant:
        account, client, password = map(secret, SECRETS)
        form = {"grant_type": "account_credentials", "account_id": account}
        response = self._client.request("POST", self._token_url, data=form, auth=(client, password))
        if response.is_success:
            return read(Grant, response)
        error = refusal_in(response).error
        cause = error if re.fullmatch(r"(invalid|unsupported|unauthorized)_[a-z_]+", error) else response.status_code
        raise ServiceError(
            f"Zoom: it refuses to sign the app in ({cause}). "
            f"Check {', '.join(SECRETS)}, and that it is an activated Server-to-Server OAuth app."
        )


def read(kind: type[Read], response: httpx.Response) -> Read:
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise NotNow("Zoom: its answer cannot be read. If this lasts, check its addresses and any proxy.") from None


def refusal_in(response: httpx.Response) -> Refusal:
    try:
        return read(Refusal, response)
    except NotNow:
        return Refusal()


def _address(variable: str, usual: str) -> httpx.URL:
    try:
        return httpx.URL(os.environ.get(variable, "").strip().rstrip("/") or usual)
    except httpx.InvalidURL:
        raise SettingsError(f"{variable}: it is not an address. The usual one is {usual}.") from None
