"""How commands and options are declared, so that every help page reads alike."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import reduce
from typing import Any

import click

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

FORMER_SPELLINGS = {"no-focus": "no-attention", "focus-of-attention": "attention"}
_SPELLINGS = FORMER_SPELLINGS | {"summarise": "summarize", "organizations": "organisations"}
_CONTEXT = {
    "help_option_names": ["-h", "--help"],
    "max_content_width": 100,
    "token_normalize_func": lambda word: _SPELLINGS.get(word, word),
}
_FEW_OPTIONS = 12  # so few need no headings


class Section(StrEnum):
    OWN = "Options"
    MINUTES = "Minutes"
    MEETING = "The meeting"
    PARTS = "Leaving parts out"
    VIDEO = "Video"
    HIDING = "Redaction"
    MODELS = "Speed and models"
    GENERAL = "General"


class Option(click.Option):
    """With `in_file=False`, meetsum.toml does not set it: there, its name belongs to another command."""

    def __init__(self, *names: Any, section: Section = Section.OWN, in_file: bool = True, **traits: Any) -> None:
        super().__init__(*names, **traits)
        self.section, self.in_file = section, in_file
        if isinstance(self.type, click.Choice):
            self.metavar = "|".join(self.type.choices)

    def get_help_extra(self, ctx: click.Context) -> Any:
        extra = super().get_help_extra(ctx)
        extra.pop("range", None)  # "0<=x<=65535" helps nobody
        if self.multiple:
            extra["range"] = "repeatable"
        if self.secondary_opts:
            extra["default"] = "on" if self.default else "off"
        elif isinstance(self.show_default, str):  # click would put it in brackets
            extra["default"] = self.show_default
        return extra


class Command(click.Command):
    def __init__(self, *names: Any, **traits: Any) -> None:
        super().__init__(*names, **traits)
        self.context_settings.update(_CONTEXT)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        options.sort(key=lambda option: list(Section).index(_section_of(option)))
        rows = ((_section_of(option), option.get_help_record(ctx)) for option in options)
        _write(formatter, ((title if len(options) > _FEW_OPTIONS else Section.OWN, row) for title, row in rows if row))


class Group(Command, click.Group):
    """Its commands are listed as they were added. Called alone, it runs `default`, or shows its help."""

    command_class = Command

    def __init__(self, *names: Any, default: str | None = None, **traits: Any) -> None:
        super().__init__(*names, **traits)
        self.default = default
        self.headings: dict[str, str] = {}

    def add_section(self, heading: str, commands: Iterable[click.Command]) -> None:
        for each in commands:
            self.add_command(each)
            self.headings[str(each.name)] = heading

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if args or not self.default or ctx.resilient_parsing else [self.default])

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if not ctx.resilient_parsing and args[0] not in self.commands and (meant := self._meant(ctx, args[0])):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {' or '.join(meant)}?")
        return super().resolve_command(ctx, args)

    def _meant(self, ctx: click.Context, word: str) -> list[str]:
        """A word is missing before it. Misspellings are left to click."""
        if "summarize" in self.commands and any(mark in word for mark in "./\\"):
            return [f"'{ctx.command_path} summarize {word}'"]
        above = [name for name, below in self.commands.items() if word in getattr(below, "commands", ())]
        return [f"'{ctx.command_path} {name} {word}'" for name in above]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        other = "From plugins" if self.headings else "Commands"
        shown = [(name, each) for name, each in self.commands.items() if not each.hidden]
        _write(
            formatter, ((self.headings.get(name, other), (name, each.get_short_help_str(99))) for name, each in shown)
        )
        super().format_options(ctx, formatter)


def command(name: str | None = None) -> Callable[[Callable[..., None]], Command]:
    return click.command(name, cls=Command)


def option(*names: str, **traits: Any) -> Decorator:
    return click.option(*names, cls=Option, **traits)


def with_options(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda decorated, decorate: decorate(decorated), reversed(options), function)


def _section_of(option: click.Option) -> Section:
    return getattr(option, "section", Section.GENERAL)


def _write(formatter: click.HelpFormatter, rows: Iterable[tuple[str, tuple[str, str]]]) -> None:
    """Write each heading's rows, with one column for the whole page."""
    rows = list(rows)
    width = max((len(term) for _, (term, _) in rows), default=0)
    for heading in dict.fromkeys(heading for heading, _ in rows):
        with formatter.section(heading):
            formatter.write_dl([(term.ljust(width), text) for own, (term, text) in rows if own == heading], width)
