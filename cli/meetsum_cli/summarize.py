"""meetsum summarize"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import meetsum
from meetsum_cli.display import progress_bars, show
from meetsum_cli.formats import FORMAT_OPTIONS
from meetsum_cli.options import (
    ONE_MEETING_OPTIONS,
    WRITING_OPTIONS,
    geometry_option,
    out_option,
    source_argument,
)
from meetsum_cli.pages import command, with_options
from meetsum_cli.redaction import REDACTION_OPTIONS
from meetsum_cli.settings import default_out, settings_of


@command()
@source_argument
@with_options(out_option, *FORMAT_OPTIONS, *ONE_MEETING_OPTIONS, *WRITING_OPTIONS, geometry_option, *REDACTION_OPTIONS)
def summarize(
    source: Path, out: Path | None, formats: Sequence[str] | None, templates: Sequence[str], **given: Any
) -> None:
    """Write the minutes of a recording, a transcript or an export.

    SOURCE is a file, or the folder or zip that Zoom, Teams or Meet gives you. Of the results, minutes.docx
    or .md is the one to send; minutes.html shows the evidence of each line; minutes.json has everything.

    \b
    Examples:
      meetsum summarize meeting.mp4 -o minutes --date 2026-03-02
      meetsum summarize meeting.mp4 -o minutes --preset fast --format pdf
      meetsum summarize meeting.mp4 -o minutes --name "Speaker 1=Ana" --omit 41:00-47:30
    """
    settings = settings_of(given)
    out = out or default_out(source, settings)
    with progress_bars() as progress:
        written = meetsum.summarize_into(source, out, settings, progress, formats, templates)
    show(written.paths, written.notes)
