"""meetsum summarize"""

from pathlib import Path

import click

import meetsum
from meetsum_cli.display import progress_bars, show
from meetsum_cli.options import SPEECH_OPTIONS, WRITING_OPTIONS, settings_options


@click.command()
@settings_options(*WRITING_OPTIONS, *SPEECH_OPTIONS)
def summarize(source: Path, out: Path, settings: meetsum.Settings) -> None:
    """Write the minutes of a recording, a transcript, or a Zoom, Teams or Meet export.

    minutes.md is the one to send; minutes.html shows the evidence of each line; minutes.json has everything.

    \b
    Examples:
      meetsum summarize meeting.mp4 -o minutes --date 2026-03-02
      meetsum summarize meeting.mp4 -o minutes --name "Speaker 1=Ana" --omit 41:00-47:30
    """
    from meetsum.render import MINUTES_FILES, check_folder

    check_folder(out, [source], MINUTES_FILES)
    with progress_bars() as progress:
        minutes = meetsum.summarize(source, settings, progress)
    show(meetsum.save(minutes, out, source), minutes.notes)
