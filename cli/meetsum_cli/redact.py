"""meetsum redact"""

from pathlib import Path
from typing import Any

import meetsum
from meetsum_cli.config import check_before_sparing
from meetsum_cli.display import progress_bars, show
from meetsum_cli.options import (
    ONE_MEETING_OPTIONS,
    source_argument,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.redaction import HIDING_OPTIONS, VOICE_OPTIONS
from meetsum_cli.settings import settings_of
from meetsum_cli.values import PATH


@command()
@source_argument
@option("-o", "--out", type=PATH, metavar="FILE", required=True, help="Where to write the copy, or the plan.")
@option("--plan", "is_planning", is_flag=True, help="Write or add to an editable list of what to hide, instead.")
@with_options(*HIDING_OPTIONS, *VOICE_OPTIONS, *ONE_MEETING_OPTIONS)
def redact(source: Path, out: Path, is_planning: bool, **given: Any) -> None:
    """Write a copy of a recording without faces, voices and names.

    Faces are covered, every turn is spoken again by a synthetic voice, and names become pseudonyms. The copy is then
    checked and repaired. Its captions, a report and a contact sheet are written beside it.

    \b
    Examples:
      meetsum redact call.mp4 -o shared.mp4 --keep "Ana Ruiz" --term Orion
      meetsum redact call.mp4 --plan -o study.toml
      meetsum redact call.mp4 --apply study.toml -o shared.mp4
    """
    if is_planning:  # it stores who is who, for runs that may spare them
        check_before_sparing()
    settings = settings_of(given | {"redact": True})
    with progress_bars() as progress:
        written = (meetsum.plan_redaction if is_planning else meetsum.redact)(source, out, settings, progress)
    show(written.paths, written.notes)
