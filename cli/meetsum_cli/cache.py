"""meetsum cache"""

import click

from meetsum_cli.pages import Group


@click.group(cls=Group, default="info")
def cache() -> None:
    """Show or clear the results kept from earlier runs.

    \b
    Examples:
      meetsum cache
      meetsum cache clear
    """


@cache.command()
def info() -> None:
    """Show where the cache is, and how large. MEETSUM_CACHE moves it.

    \b
    Examples:
      meetsum cache info
    """
    from meetsum import cache

    sizes = [path.stat().st_size for path in cache.entries()]
    click.echo(f"{cache.folder()}: {len(sizes)} results, {sum(sizes) / 2**20:.1f} of {cache.MAX_BYTES // 2**20} MB")


@cache.command()
def clear() -> None:
    """Overwrite and delete every cached result. Models and remembered people stay.

    \b
    Examples:
      meetsum cache clear
    """
    from meetsum import cache

    click.echo(f"Deleted {cache.clear()} results.")
