"""A writer that asks an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import hashlib
import math
import os
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from multiprocessing import TimeoutError as StillWaiting
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import httpx

from meetsum.characters import printable
from meetsum.client import PASSING, is_loopback, open_http, retry_after_s
from meetsum.errors import ModelError, SettingsError
from meetsum.progress import Advance, ignore
from meetsum.writing.instructions import (
    Instruction,
    fitted,
    instruction_for,
    read_answer,
    read_translation,
    says_yes,
    shortened,
    translation_of,
)
from meetsum.writing.requests import Answer, Question, Request

KEY_VARIABLE = "MEETSUM_WRITER_KEY"
PARALLEL = 4
ATTEMPTS = 5
FIRST_WAIT_S = 1.0
MAX_WAIT_S = 120.0
CONNECT_TIMEOUT_S = 10.0
ANSWER_TIMEOUT_S = 300.0  # a server may first have to load its model
USUAL_CONTEXT = 4096  # Ollama's smallest default; past it, Ollama cuts a prompt without saying so
_OVERFLOW = re.compile(r"context[ _](size|length|window)|maximum model length", re.IGNORECASE)
# Worth having, but not every server takes them.
_EXTRAS: dict[str, dict[str, Any]] = {
    "logprobs": {"logprobs": True, "top_logprobs": 5},
    "reasoning_effort": {"reasoning_effort": "none"},
    "chat_template_kwargs": {"chat_template_kwargs": {"enable_thinking": False}},
}
Asked = TypeVar("Asked")
Reply = tuple[str, float | None]  # what was written, and the probability of its "yes" if the server tells


class ServerWriter:
    multilingual = True
    reads_passages = True
    is_tuned = False

    def __init__(self, url: str, model: str | None) -> None:
        self._api, self._named = _api_address(url), model
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise SettingsError(f"{KEY_VARIABLE}: it holds a space or a character that no key has. Set it again.")
        self._unwanted: frozenset[str] = frozenset()  # what this server has shown that it cannot take

    @property
    def label(self) -> str:
        """Name the model, asking the server if need be, but not the address: minutes are sent on."""
        model = self._named or self._served[0]
        name = re.split(r"[\\/]", model)[-1]
        return f"{name}@server-{hashlib.sha256(f'{self._api} {model}'.encode()).hexdigest()[:12]}"

    def write(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        replies = self._each(self._ask, requests, advance)
        return [read_answer(request.task, *reply) for request, reply in zip(requests, replies, strict=True)]

    def judge(self, questions: Sequence[Question]) -> list[float]:
        return [float(says_yes(text)) if yes is None else yes for text, yes in self._each(self._ask, questions)]

    def translate(self, lines: Sequence[str], language: str) -> list[str]:
        replies = self._each(self._complete, [translation_of(line, language) for line in lines])
        return [read_translation(text, line) for line, (text, _) in zip(lines, replies, strict=True)]

    @cached_property
    def _served(self) -> tuple[str, int]:
        """The model's name and its context, in tokens."""
        with _Connection(self._api, self._key) as connection:
            try:
                listed = _by(connection.call(f"{self._api}/models").get("data"), "id")
            except _Refusal:
                if not self._named:
                    raise
                listed = {}
            if not self._named and len(listed) != 1:
                raise connection.error(f"it serves {', '.join(listed) or 'no model'}", "Name one with --writer.")
            model = self._named or next(iter(listed))
            context = listed.get(model, {}).get("max_model_len")  # vLLM
            root = self._api.removesuffix("/v1")
            with suppress(ModelError, LookupError, TypeError):  # llama.cpp
                context = context or connection.call(f"{root}/props", tries=1)["default_generation_settings"]["n_ctx"]
            with suppress(ModelError, LookupError):  # Ollama, for a model that is loaded
                running = {} if context else _by(connection.call(f"{root}/api/ps", tries=1)["models"], "name")
                context = context or (running.get(model) or running[f"{model}:latest"])["context_length"]
        return model, context if isinstance(context, int) and context > 0 else USUAL_CONTEXT

    def _each(
        self, ask: Callable[["_Connection", Asked], Reply], jobs: Sequence[Asked], advance: Advance = ignore
    ) -> list[Reply]:
        if not jobs:
            return []
        _ = self._served  # once, before the threads need it
        replies: dict[int, Reply] = {}
        # Unlike an executor, this pool does not wait for its threads, so Ctrl-C need not wait for the server.
        with _Connection(self._api, self._key) as connection, ThreadPool(PARALLEL) as pool:
            done = pool.imap_unordered(lambda index: (index, ask(connection, jobs[index])), range(len(jobs)))
            while len(replies) < len(jobs):
                with suppress(StillWaiting):  # on Windows, only a wait that ends lets Ctrl-C through
                    replies.update([done.next(timeout=0.2)])
                    advance(len(replies), len(jobs))
        return [replies[index] for index in range(len(jobs))]

    def _ask(self, connection: "_Connection", asked: Request | Question) -> Reply:
        asked = fitted(asked, self._served[1], connection.name)
        while True:
            try:
                return self._complete(connection, instruction_for(asked))
            except _Overflow:
                asked = shortened(asked, connection.name)

    def _complete(self, connection: "_Connection", instruction: Instruction) -> Reply:
        while True:  # each further round leaves out more, so there are few
            unwanted = self._unwanted
            try:
                reply = connection.call(f"{self._api}/chat/completions", self._body(instruction, unwanted))
                choice = reply["choices"][0]
                message = dict(choice["message"])
            except _Refusal as refusal:
                left = {*_EXTRAS, "system"} - unwanted
                if refusal.status not in (400, 422) or not left:
                    raise
                self._unwanted |= {name for name in left if name in refusal.said.lower()} or left
                continue
            except (LookupError, TypeError, ValueError):
                raise connection.error("its reply is not a chat completion") from None
            thought = message.get("reasoning") or message.get("reasoning_content")
            if not (thought and choice.get("finish_reason") == "length") or "max_tokens" in unwanted:
                return str(message.get("content") or ""), None if thought else _probability_of_yes(choice)
            self._unwanted |= {"max_tokens"}  # it thinks whatever it is told, and needs room to finish

    def _body(self, instruction: Instruction, unwanted: frozenset[str]) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": instruction.schema}
        optional = {**_EXTRAS, "max_tokens": {"max_tokens": instruction.answer_tokens}}
        return {
            "model": self._served[0],
            "messages": instruction.messages("system" not in unwanted),
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema},
            **{key: value for name, part in optional.items() if name not in unwanted for key, value in part.items()},
        }


class _Refusal(ModelError):
    def __init__(self, message: str, status: int, said: str) -> None:
        super().__init__(message)
        self.status, self.said = status, said


class _Overflow(ModelError):
    """The prompt does not fit the server's context."""


class _Connection:
    """JSON over HTTP, with retries. It follows no redirect, so the key and the meeting go to one address only."""

    def __init__(self, api: str, key: str) -> None:
        url = httpx.URL(api)
        self.name, self._key, self._closed = f"{url.scheme}://{url.netloc.decode()}", key, threading.Event()
        try:
            self._client = open_http(
                is_loopback(url.host),
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx.Timeout(ANSWER_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
            )
        except SettingsError as error:
            raise ModelError(f"{self.name}: {error}") from None

    def __enter__(self) -> "_Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._client.close()

    def error(self, cause: str, advice: str = "Check --writer-url, --writer and the server's log.") -> ModelError:
        cause = " ".join((cause.replace(self._key, "[key]") if self._key else cause).split())
        return ModelError(f"{self.name}: {printable(cause, '')[:600].rstrip('.')}. {advice}")

    def call(self, url: str, body: dict[str, Any] | None = None, tries: int = ATTEMPTS) -> dict[str, Any]:
        attempt = 0
        while True:
            wait_s = FIRST_WAIT_S * 2**attempt
            attempt += 1
            try:
                response = self._client.request("GET" if body is None else "POST", url, json=body)
                return self._read(response)
            except _Refusal as refusal:
                if refusal.status not in PASSING:
                    raise
                failure: ModelError = refusal
                wait_s = max(wait_s, retry_after_s(response))
            except httpx.ReadTimeout:
                failure = self.error(f"no answer within {ANSWER_TIMEOUT_S:g} s", "Serve a smaller model.")
                tries = min(tries, 2)
            except httpx.RequestError as error:
                failure = self.error(f"cannot reach it ({error})", "Start the server, or check --writer-url.")
            if wait_s > MAX_WAIT_S:
                raise self.error(f"it is busy, and asks for a wait of {wait_s:.0f} s", "Try again then.")
            if attempt >= tries or self._closed.wait(wait_s):
                raise failure

    def _read(self, response: httpx.Response) -> dict[str, Any]:
        status = response.status_code
        if response.is_success:
            try:
                return dict(response.json())
            except (ValueError, TypeError):
                said = "its reply is not JSON"
        elif status in (401, 403):
            raise self.error(f"it refuses access (HTTP {status})", f"Set {KEY_VARIABLE} to its key.")
        elif status < 400:
            raise self.error("it redirects, and redirects are not followed", "Give --writer-url the final address.")
        else:
            said = f"HTTP {status}, {_complaint(response)}"
        message = str(self.error(said))
        raise _Overflow(message) if status == 413 or _OVERFLOW.search(said) else _Refusal(message, status, said)


def _api_address(url: str) -> str:
    """The messages do not repeat the address, which may hold a password."""
    try:
        address = httpx.URL(url.strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or not 0 <= (address.port or 0) < 2**16:
        raise SettingsError("--writer-url: give the server's address, such as http://localhost:11434/v1.")
    if address.userinfo or address.query:
        raise SettingsError(f"--writer-url: leave out the password or query, and put any key in {KEY_VARIABLE}.")
    path = address.path.rstrip("/").removesuffix("/chat/completions")
    return str(address.copy_with(path=path or "/v1", query=None, fragment=None))


def _by(records: Any, key: str) -> dict[str, dict[str, Any]]:
    listed = records if isinstance(records, list) else []
    return {str(record[key]): record for record in listed if isinstance(record, dict) and key in record}


def _complaint(response: httpx.Response) -> str:
    with suppress(ValueError, LookupError, TypeError):
        return str(response.json()["error"]["message"])
    return response.text


def _probability_of_yes(choice: dict[str, Any]) -> float | None:
    """Weigh "yes" against "no" at the first token that is either."""
    with suppress(LookupError, TypeError, AttributeError, ArithmeticError):
        for place in choice["logprobs"]["content"]:
            if place["token"].strip(' ":') in ("yes", "no"):
                rivals = [(rival["token"].strip(' ":'), math.exp(rival["logprob"])) for rival in place["top_logprobs"]]
                yes, no = (sum(chance for token, chance in rivals if token == word) for word in ("yes", "no"))
                return yes / (yes + no)
    return None
