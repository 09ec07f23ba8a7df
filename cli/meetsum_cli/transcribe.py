"""meetsum transcribe"""

from pathlib import Path
from typing import Any

import meetsum
from meetsum_cli.display import progress_bars, show
from meetsum_cli.options import (
    ONE_MEETING_OPTIONS,
    out_option,
    source_argument,
)
from meetsum_cli.pages import command, with_options
from meetsum_cli.redaction import REDACTION_OPTIONS
from meetsum_cli.settings import default_out, settings_of


@command()
@source_argument
@with_options(out_option, *ONE_MEETING_OPTIONS, *REDACTION_OPTIONS)
def transcribe(source: Path, out: Path | None, **given: Any) -> None:
    """Write who said what, and when.

    SOURCE is a recording, a transcript or an export. The files are transcript.json, transcript.vtt and speakers.rttm.

    \b
    Examples:
      meetsum transcribe interview.m4a -o interview --speakers 2 --vocabulary "Okonkwo, Kubernetes"
    """
    settings = settings_of(given)
    out = out or default_out(source, settings)
    with progress_bars() as progress:
        written = meetsum.transcribe_into(source, out, settings, progress)
    show(written.paths, written.notes)
