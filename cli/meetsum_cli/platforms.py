"""meetsum NAME sync, and meetsum NAME check, for each installed platform."""

import copy
import datetime
from typing import TYPE_CHECKING, Any

import click

from meetsum_cli.config import config_option
from meetsum_cli.display import log_lines, say
from meetsum_cli.options import (
    dry_run_option,
)
from meetsum_cli.pages import Group, command, option, with_options
from meetsum_cli.syncing import SCOPE_OPTIONS, SYNC_OPTIONS, library_option, scopes_from, sync_from
from meetsum_cli.values import DAY

if TYPE_CHECKING:
    from meetsum.jobs import Report


def platform_group(name: str) -> Group:
    text = f"""Fetch and summarise meetings from {name.title()}.

    \b
    Examples:
      meetsum {name} check --user ana@example.com
      meetsum {name} sync -o library --user ana@example.com
    """
    commands = [copy.copy(each) for each in (check, sync)]
    for each in commands:
        each.help = (each.help or "").replace("PLATFORM", name)
    return Group(name, commands=commands, help=text)


def _platform() -> list[str]:
    parent = click.get_current_context().parent
    return [str(parent and parent.command.name)]


@command()
@with_options(library_option, *SCOPE_OPTIONS)
@option("--since", type=DAY, show_default="7 days before the last", help="The first day, in UTC.")
@option("--until", type=DAY, show_default="today", help="The last day, in UTC.")
@option(
    "--wait",
    type=click.IntRange(0),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait for files that are not ready.",
)
@dry_run_option
@with_options(*SYNC_OPTIONS)
def sync(since: datetime.date | None, until: datetime.date | None, wait: int, dry_run: bool, **given: Any) -> None:
    """Download new meetings, write their minutes, and deliver them.

    The exit code is 1 if something has failed or is uncertain, or if a user or group could not be found or listed.

    \b
    Examples:
      meetsum PLATFORM sync -o library --user ana@example.com --since 2026-03-01 --dry-run
      meetsum PLATFORM sync -o library --group Sales --exclude "1:1" --deliver smtp --retain 90
    """
    from meetsum.jobs import recent_days

    work, days = sync_from(_platform(), **given), recent_days(since, until)
    if dry_run:
        for line in work.preview(days):
            say(line)
        _show_unlisted(work.report)
        click.get_current_context().exit(1 if work.report.unlisted else 0)
    with log_lines():
        report = work.run(days, wait)
    code = _show(report)
    work.library.queue.mark_reported(job for job in report.unfinished if job.state != "waiting")
    click.get_current_context().exit(code)


def _show(report: "Report") -> int:
    """A failure sets the exit code once, so that one silent meeting does not raise an alarm every night."""
    from meetsum.jobs import describe_job

    news = [job for job in report.unfinished if not job.is_reported]
    for job in news:
        say(describe_job(job))
    _show_unlisted(report)
    states = [job.state for job in news]
    counts = [f"{report.counts[what]} {what}" for what in ("summarised", "delivered", "excluded", "erased")]
    counts += [f"{states.count(state)} {state}" for state in ("waiting", "failed", "uncertain")]
    say(", ".join(counts) + ".")
    if earlier := len(report.unfinished) - len(news):
        say(f"{earlier} failed or uncertain from earlier runs: see 'meetsum jobs' and 'meetsum retry'.")
    return 1 if set(states) - {"waiting"} or report.unlisted else 0


def _show_unlisted(report: "Report") -> None:
    """A cause that many share, such as a wrong secret, is told once."""
    from meetsum.jobs import explain

    names: dict[str, list[str]] = {}
    for name, error in report.unlisted:
        names.setdefault(explain(error), []).append(name)
    for cause, (first, *others) in names.items():
        say(f"unlisted  {first}{f' and {len(others)} more' if others else ''}: {cause}")


@command()
@with_options(*SCOPE_OPTIONS, config_option)
def check(users: tuple[str, ...], groups: tuple[str, ...]) -> None:
    """Try the secrets, scopes and policies that sync needs.

    It says what to change. The exit code is 1 if any is wrong.

    \b
    Examples:
      meetsum PLATFORM check --user ana@example.com
    """
    [scope] = scopes_from(_platform(), users, groups)
    is_fine = True
    for finding in scope.platform.check(scope.users, scope.groups):
        say(f"{'ok' if finding.is_fine else 'FAILED':<8}{finding.text}")
        is_fine &= finding.is_fine
    click.get_current_context().exit(0 if is_fine else 1)
