"""meetsum skim"""

from pathlib import Path
from typing import Any

import click

import meetsum
from meetsum_cli.display import progress_bars, show
from meetsum_cli.options import (
    ONE_MEETING_OPTIONS,
    WRITER_OPTIONS,
    focus_option,
    geometry_option,
    source_argument,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.redaction import REDACTION_OPTIONS, VOICE_OPTIONS
from meetsum_cli.settings import settings_of
from meetsum_cli.values import PATH

_SELECTORS = ("greedy", "broad")  # the library's own list would load numpy


@command()
@source_argument
# In meetsum.toml, `out` and `length` are those of the minutes.
@option(
    "-o",
    "--out",
    type=PATH,
    metavar="FILE",
    required=True,
    in_file=False,
    help="Where to write: an .mp4, .mov or .mkv; for sound alone, an .m4a, .mp3, .wav or .flac.",
)
@option(
    "--length",
    default="10%",
    show_default=True,
    metavar="TIME|PERCENT",
    in_file=False,
    help="The most that it may last, such as 3m.",
)
@option(
    "--selector",
    type=click.Choice(_SELECTORS),
    show_default=_SELECTORS[0],
    help="How clips are chosen: broad touches on more subjects.",
)
@with_options(focus_option, *WRITER_OPTIONS, *ONE_MEETING_OPTIONS, geometry_option, *REDACTION_OPTIONS, *VOICE_OPTIONS)
def skim(source: Path, out: Path, length: str, **given: Any) -> None:
    """Cut a recording down to what matters most.

    SOURCE is a recording, or an export that holds one. The clips and chapters follow its minutes, and captions are
    written beside the skim.

    \b
    Examples:
      meetsum skim meeting.mp4 -o skim.mp4 --length 3m
      meetsum skim meeting.mp4 -o budget.m4a --length 5% --focus budget
    """
    settings = settings_of(given)
    with progress_bars() as progress:
        written = meetsum.skim(source, out, length, settings, progress)
    show(written.paths, written.notes)
