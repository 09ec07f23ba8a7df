"""meetsum NAME sync, and meetsum NAME check, for each installed platform."""

import datetime
from typing import TYPE_CHECKING, Any

import click

from meetsum_cli.config import config_option
from meetsum_cli.display import log_lines
from meetsum_cli.options import with_options
from meetsum_cli.syncing import SCOPE_OPTIONS, SYNC_OPTIONS, day_option, library_option, scopes_from, sync_from

if TYPE_CHECKING:
    from meetsum.jobs import Report


def platform_group(name: str) -> click.Group:
    return click.Group(name, [sync, check], help=f"Fetch and summarise meetings from {name.title()}.")


def _platform() -> list[str]:
    parent = click.get_current_context().parent
    return [str(parent and parent.command.name)]


@click.command()
@with_options(library_option, *SCOPE_OPTIONS)
@day_option("--since", "The first day, in UTC.  [default: 7 days before the last]")
@day_option("--until", "The last day.  [default: today]")
@click.option(
    "--wait", type=click.IntRange(0), default=60, metavar="SECONDS", help="For what is not ready.  [default: 60]"
)
@click.option("--dry-run", is_flag=True, help="List the meetings. Download, send and erase nothing.")
@with_options(*SYNC_OPTIONS)
def sync(since: datetime.date | None, until: datetime.date | None, wait: int, dry_run: bool, **given: Any) -> None:
    """Download new meetings, write their minutes, and deliver them.

    It exits with 1 if something has failed or is uncertain, or if a user or group could not be found or listed.

    \b
    Examples:
      meetsum zoom sync -o library --user ana@example.com --since 2026-03-01 --dry-run
      meetsum teams sync -o library --group Sales --exclude "1:1" --deliver smtp --retain 90
    """
    from meetsum.jobs import recent_days

    work, days = sync_from(_platform(), **given), recent_days(since, until)
    if dry_run:
        for line in work.preview(days):
            click.echo(line)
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
        click.echo(describe_job(job))
    _show_unlisted(report)
    states = [job.state for job in news]
    counts = [f"{report.counts[what]} {what}" for what in ("summarised", "delivered", "excluded", "erased")]
    counts += [f"{states.count(state)} {state}" for state in ("waiting", "failed", "uncertain")]
    click.echo(", ".join(counts) + ".")
    if earlier := len(report.unfinished) - len(news):
        click.echo(f"{earlier} failed or uncertain from earlier runs: see 'meetsum jobs' and 'meetsum retry'.")
    return 1 if set(states) - {"waiting"} or report.unlisted else 0


def _show_unlisted(report: "Report") -> None:
    """A cause that many share, such as a wrong secret, is told once."""
    from meetsum.jobs import explain

    names: dict[str, list[str]] = {}
    for name, error in report.unlisted:
        names.setdefault(explain(error), []).append(name)
    for cause, (first, *others) in names.items():
        click.echo(f"unlisted  {first}{f' and {len(others)} more' if others else ''}: {cause}")


@click.command()
@with_options(*SCOPE_OPTIONS, config_option)
def check(users: tuple[str, ...], groups: tuple[str, ...]) -> None:
    """Try the secrets, scopes and policies that sync needs, and say what to change.

    \b
    Example:
      meetsum zoom check --user ana@example.com
    """
    [scope] = scopes_from(_platform(), users, groups)
    is_fine = True
    for finding in scope.platform.check(scope.users, scope.groups):
        click.echo(f"{'ok' if finding.is_fine else 'FAILED':<8}{finding.text}")
        is_fine &= finding.is_fine
    click.get_current_context().exit(0 if is_fine else 1)
