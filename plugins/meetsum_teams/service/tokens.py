"""The app's access tokens, from MSAL. They live in memory only."""

import os
import re
from functools import cached_property, partial
from types import SimpleNamespace

import msal

from meetsum.plugin import Client, NotNow, ServiceError, SettingsError, secret

_WRONG_TENANT = "Microsoft knows no such tenant. Check TEAMS_TENANT_ID."
_CAUSES = {
    90002: _WRONG_TENANT,
    700016: "The tenant has no app with this id. Check TEAMS_CLIENT_ID and TEAMS_TENANT_ID.",
    7000215: "The client secret is wrong. Set TEAMS_CLIENT_SECRET to the secret's value, not its id.",
    7000222: "The client secret has expired. Make a new one, and set TEAMS_CLIENT_SECRET.",
}


def address(variable: str, default: str) -> str:
    url = (os.environ.get(variable) or default).rstrip("/")
    if not re.fullmatch(r"https://[\w.-]+(?::\d{1,5})?", url, re.ASCII):
        raise SettingsError(f"{variable} must be https:// and a host alone, such as {default}.")
    return url


def credentials() -> tuple[str, str, str]:
    tenant, app, password = map(secret, ("TEAMS_TENANT_ID", "TEAMS_CLIENT_ID", "TEAMS_CLIENT_SECRET"))
    if not re.fullmatch(r"\w[\w.-]*", tenant, re.ASCII):
        raise SettingsError("TEAMS_TENANT_ID must be the directory's id, or a domain like contoso.onmicrosoft.com.")
    return tenant, app, password


class Tokens:
    def __init__(self, resource: str) -> None:
        self._scope = f"{resource}/.default"

    def __call__(self, is_renewal: bool) -> str:
        if is_renewal:
            self._app.remove_tokens_for_client()
        try:
            answer = self._app.acquire_token_for_client([self._scope])
        except ValueError:
            raise NotNow("Teams: signing in failed. The answer is not Microsoft's; check any proxy.") from None
        if "access_token" in answer:
            return answer["access_token"]
        # The description is left out: it can quote what was sent.
        code = (answer.get("error_codes") or [0])[0]
        cause = _CAUSES.get(code, "Check TEAMS_TENANT_ID, TEAMS_CLIENT_ID and TEAMS_CLIENT_SECRET.")
        raise ServiceError(f"Teams: signing in failed (AADSTS{code}). {cause}")

    @cached_property
    def _app(self) -> msal.ConfidentialClientApplication:
        tenant, app, password = credentials()
        login = address("MEETSUM_TEAMS_LOGIN_URL", "https://login.microsoftonline.com")
        request = Client("Microsoft sign-in").request
        try:
            return msal.ConfidentialClientApplication(
                app,
                password,
                authority=f"{login}/{tenant}",
                instance_discovery=False,  # with the next, keeps MSAL from asking any other host
                azure_region=False,
                http_client=SimpleNamespace(get=partial(request, "GET"), post=partial(request, "POST")),
            )
        except (ValueError, KeyError):
            raise ServiceError(f"Teams: signing in failed. {_WRONG_TENANT}") from None
