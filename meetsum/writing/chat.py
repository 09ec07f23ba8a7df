"""A writer that prompts a chat model on this machine."""

import hashlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from meetsum.engines.device import loaded
from meetsum.engines.store import fetch
from meetsum.engines.table import chat_model
from meetsum.errors import ModelError
from meetsum.progress import Advance, ignore
from meetsum.writing.instructions import (
    Instruction,
    fitted,
    instruction_for,
    read_answer,
    read_translation,
    translation_of,
)
from meetsum.writing.requests import Answer, Question, Request

if TYPE_CHECKING:
    from meetsum.engines.chat import ChatModel


class ChatWriter:
    multilingual = True
    reads_passages = True
    is_tuned = False

    def __init__(self, name: str, models: Path | None) -> None:
        """`name` is a folder, or else a hub repository."""
        self._name, self._models = name, models
        folder = Path(name).expanduser()
        self._folder = folder.resolve() if name and folder.is_dir() else None
        if not self._folder and not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
            raise ModelError(
                f"--writer {name}: not a folder, nor a hub repository such as Qwen/Qwen3-8B. "
                "For a server's model, add --writer-url."
            )

    @property
    def label(self) -> str:
        """A folder's label changes with its files, and does not tell where it is."""
        if not self._folder:
            return chat_model(self._name).label
        files = [(path.name, path.stat()) for path in sorted(self._folder.iterdir()) if path.is_file()]
        stamps = repr([(name, stat.st_size, stat.st_mtime_ns) for name, stat in files])
        return f"{self._folder.name}@{hashlib.sha256(stamps.encode()).hexdigest()[:12]}"

    @cached_property
    def _model(self) -> "ChatModel":
        from meetsum.engines.chat import ChatModel

        return loaded(ChatModel, self._folder or fetch(chat_model(self._name), self._models))

    def write(self, requests: Sequence[Request], advance: Advance) -> list[Answer]:
        written = self._answer(self._instructions(requests), advance)
        return [read_answer(request.task, *answer) for request, answer in zip(requests, written, strict=True)]

    def judge(self, questions: Sequence[Question]) -> list[float]:
        return [yes for _, yes in self._answer(self._instructions(questions), continued=False)]

    def translate(self, lines: Sequence[str], language: str) -> list[str]:
        written = self._answer([translation_of(line, language) for line in lines])
        return [read_translation(text, line) for line, (text, _) in zip(lines, written, strict=True)]

    def _instructions(self, asked: Sequence[Request | Question]) -> list[Instruction]:
        return [instruction_for(fitted(one, self._model.context, self._name)) for one in asked]

    def _answer(
        self, instructions: Sequence[Instruction], advance: Advance = ignore, continued: bool = True
    ) -> list[tuple[str, float]]:
        if not instructions:
            return []
        from meetsum.engines.chat import Prompt

        prompts = [Prompt(each.messages(self._model.system_role), each.lines) for each in instructions]
        (opening,) = {each.opening for each in instructions}
        max_tokens = max(each.answer_tokens for each in instructions) if continued else 0
        return self._model.answer(prompts, opening, max_tokens, advance)
