"""Requests to Microsoft Graph: its address, its pages and the shape of its answers."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from meetsum.plugin import Client, NotNow, ServiceError
from meetsum_teams.service.refusals import Need, refusal
from meetsum_teams.service.tokens import Tokens, address


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


R = TypeVar("R", bound=Record)


class Page(Record, Generic[R]):
    value: list[R]
    next_link: str | None = Field(None, alias="@odata.nextLink")


def segment(name: str) -> str:
    """Make an id one step of a path, whatever it holds."""
    return quote(name, safe="=@").replace("..", "%2E%2E") if name.strip(".") else "%20"


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


class Graph:
    def __init__(self) -> None:
        self._root = address("MEETSUM_GRAPH_URL", "https://graph.microsoft.com")
        self.token = Tokens(self._root)
        self.client = Client("Teams", self.token, self._is_own)

    def url(self, path: str) -> str:
        return f"{self._root}/v1.0/{path}"

    def ask(self, method: str, path: str, need: Need, allow: tuple[int, ...] = (), **options: Any) -> httpx.Response:
        response = self.client.request(method, self.url(path), **options)
        if not response.is_success and response.status_code not in allow:
            raise refusal(response, need)
        return response

    def one(self, path: str, kind: type[R], need: Need) -> R:
        return _parsed(self.ask("GET", path, need), kind, need)

    def every(self, path: str, kind: type[R], need: Need, ends_in_404: bool = False, **options: Any) -> Iterator[R]:
        response, seen = self.ask("GET", path, need, **options), set()
        while True:
            page = _parsed(response, Page[kind], need)  # type: ignore[valid-type]
            yield from page.value
            if not (link := page.next_link):
                return
            if link in seen or not link.lower().startswith(f"{self._root.lower()}/"):
                raise ServiceError(f"Teams: cannot {need.aim}. Its next page is a repeat, or is not at {self._root}.")
            seen.add(link)
            response = self.client.request("GET", link)
            if response.status_code == 404 and ends_in_404:
                return
            if not response.is_success:
                raise refusal(response, need)

    def _is_own(self, url: httpx.URL) -> bool:
        root = httpx.URL(self._root)
        return (url.scheme, url.netloc) == (root.scheme, root.netloc)


def _parsed(response: httpx.Response, kind: type[R], need: Need) -> R:
    try:
        return kind.model_validate_json(response.content)
    except ValidationError:
        raise NotNow(f"Teams: cannot {need.aim}. The answer is not Graph's; a proxy may be in the way.") from None
