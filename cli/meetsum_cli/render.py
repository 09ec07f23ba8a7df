"""meetsum render"""

from pathlib import Path

import click

from meetsum_cli.config import config_option
from meetsum_cli.display import show
from meetsum_cli.formats import FORMAT_OPTIONS
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.values import FOLDER, PATH


@command()
@click.argument("path", type=PATH, metavar="MINUTES")
# In meetsum.toml, `out` is where new minutes go.
@option("-o", "--out", type=FOLDER, metavar="DIR", in_file=False, show_default="beside MINUTES", help="Where to write.")
@with_options(*FORMAT_OPTIONS)
@option("--source", type=PATH, metavar="FILE", show_default="as before", help="The recording that minutes.html plays.")
@config_option
def render(
    path: Path, out: Path | None, formats: tuple[str, ...] | None, templates: tuple[str, ...], source: Path | None
) -> None:
    """Write minutes again, in more formats or after an edit.

    MINUTES is a minutes.json, or its folder. No model runs. The folder keeps the formats and templates that it has;
    --format and --template add to them.

    \b
    Examples:
      meetsum render minutes/minutes.json --format pdf,csv
      meetsum render minutes/minutes.json --template email --template board.md.jinja
    """
    from meetsum.review import render_again

    show(*render_again(path, out, formats, templates, source))
