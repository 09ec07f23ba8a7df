"""The kinds of value that options take, and what the shell offers for each."""

import datetime
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from meetsum.errors import InputError

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


class Place(click.ParamType):
    """A path. Whether it can be read is the library's to say, and no error of usage."""

    name = "path"

    def __init__(self, offers: str, kind: type = Path, may_be_folder: bool = True) -> None:
        self.offers, self.kind, self.may_be_folder = offers, kind, may_be_folder

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not value:  # as from a shell variable that is not set
            self.fail("the path is empty.", param, ctx)
        if not self.may_be_folder and os.path.isdir(value):  # noqa: PTH112 (a long name is no error)
            raise InputError(f"{value}: this is a folder. Give a file.")
        return self.kind(value)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type=self.offers)]


class _Day(click.ParamType):
    name = "YYYY-MM-DD"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> datetime.date:
        try:
            return datetime.datetime.strptime(str(value), "%Y-%m-%d").date()
        except ValueError:
            self.fail(f"{value!r} is not a day. Write it like 2026-03-02.", param, ctx)


PATH = Place("file")
FILE = Place("file", may_be_folder=False)
FOLDER = Place("dir")
FOLDER_OR_ADDRESS = Place("dir", str)  # a Path would spoil s3://
DAY = _Day()


def offering(
    words: Callable[[], Iterable[str]] = tuple, otherwise: str | None = None, commas: bool = False
) -> Completer:
    """Complete these words, which are not all that is allowed; where none fits, a "file" or a "dir"."""

    def complete(context: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
        before = typed[: typed.rfind(",") + 1] if commas else ""
        fitting = [before + word for word in words() if word not in before.split(",")]
        items = [CompletionItem(word) for word in fitting if word.startswith(typed)]
        return items if items or not otherwise else [CompletionItem(typed, type=otherwise)]

    return complete
