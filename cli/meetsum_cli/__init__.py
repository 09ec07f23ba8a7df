"""The meetsum command."""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

import click

from meetsum.errors import MeetsumError, SettingsError
from meetsum.hooks import hooks
from meetsum_cli.ask import ask
from meetsum_cli.batch import batch
from meetsum_cli.cache import cache
from meetsum_cli.completion import completion
from meetsum_cli.display import say
from meetsum_cli.evaluate import evaluate
from meetsum_cli.library import erase, jobs, retry
from meetsum_cli.models import models
from meetsum_cli.pages import Group
from meetsum_cli.people import people
from meetsum_cli.platforms import platform_group
from meetsum_cli.redact import redact
from meetsum_cli.render import render
from meetsum_cli.search import search
from meetsum_cli.serve import serve
from meetsum_cli.skim import skim
from meetsum_cli.summarize import summarize
from meetsum_cli.syncing import installed_platforms
from meetsum_cli.transcribe import transcribe

_AUTOMATION = "Review and automate"


@click.group("meetsum", cls=Group)
@click.version_option(package_name="meetsum")
def cli() -> None:
    """Turn a meeting recording or transcript into minutes, on this machine.

    \b
    Examples:
      meetsum summarize meeting.mp4 -o minutes
      meetsum summarize --help
    """


cli.add_section("Write minutes", [summarize, transcribe, batch, render])
cli.add_section("Search and share", [ask, search, skim, redact])
cli.add_section(_AUTOMATION, [serve])
cli.add_section("Look after the library that sync and serve fill", [jobs, retry, erase])
cli.add_section("Set up and check", [models, people, cache, completion, evaluate])


def add_plugins() -> None:
    cli.add_section(_AUTOMATION, map(platform_group, sorted(installed_platforms())))
    hooks().add_commands(cli=cli)


def main() -> None:
    """Run a command, and turn whatever goes wrong into one line and an exit code."""
    gc.set_threshold(100_000)  # at the usual 700, a second goes on searching libraries as they load
    stops = _catch_stops()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name outside the terminal's encoding must not fail finished work
    try:
        add_plugins()
        sys.exit(cli(prog_name="meetsum", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(_usage_line(error), error.exit_code)
    except (Exception, KeyboardInterrupt) as error:
        if stops or isinstance(error, click.Abort | KeyboardInterrupt):
            say("Interrupted. No file was left half written.", err=True)
            os._exit(130)  # without waiting for a model's threads to finish their batch
        if os.environ.get("MEETSUM_DEBUG"):
            raise
        if isinstance(error, MeetsumError):
            _fail(str(error), 2 if isinstance(error, SettingsError) else 1)
        _fail(f"{type(error).__name__}: {error} (set MEETSUM_DEBUG=1 for details)", 1)
    finally:
        gc.freeze()  # or Python would search the models' libraries for garbage on its way out


def _catch_stops() -> list[int]:
    """Being told to end must unwind as Ctrl-C does, or an unchecked copy would stay in the output folder.

    Return the list of signals that come: a library that is loading turns the interruption into an error of its own.
    """
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        raise KeyboardInterrupt

    for number in (getattr(signal, name, signal.SIGTERM) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")):
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup has its own wish
            signal.signal(number, stop)
    return caught


def _usage_line(error: click.ClickException) -> str:
    """Word click's errors as the library's are: the thing, the cause, and what to do."""
    line, context = error.format_message(), getattr(error, "ctx", None)
    if type(error) is click.BadParameter and (param := error.param):
        line = f"{param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name}: {error.message}"
    line += "." * (not line.endswith((".", "?", "?)")))
    return f"{line} See '{context.command_path} --help'." if context else line


def _fail(cause: str, code: int) -> NoReturn:
    say(f"Error: {' '.join(cause.split())}", err=True)
    sys.exit(code)
