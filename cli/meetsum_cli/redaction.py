"""The options that say what to hide, and how they become a `Redaction`."""

from functools import partial
from typing import Any, get_args

import click
from click.core import ParameterSource

from meetsum.errors import SettingsError
from meetsum.settings import Redaction, Voices
from meetsum.text import read_terms
from meetsum_cli.config import check_before_sparing, with_configured
from meetsum_cli.pages import Section, option
from meetsum_cli.values import FILE, offering

_hiding = partial(option, section=Section.HIDING)

HIDING_OPTIONS = [
    _hiding("--keep", multiple=True, metavar="NAME", help="Spare someone who agreed to it."),
    _hiding("--only", multiple=True, metavar="NAME", help="Hide this person, and spare the others."),
    _hiding(
        "--term",
        "terms",
        multiple=True,
        metavar="TERMS|FILE",
        shell_complete=offering(otherwise="file"),
        help="More words to remove, with commas between.",
    ),
    _hiding("--organisations", is_flag=True, help="Give organisations pseudonyms too."),
    _hiding("--places", is_flag=True, help="Give places pseudonyms too."),
    _hiding("--apply", "plan", type=FILE, metavar="FILE", help="Apply what 'meetsum redact --plan' wrote."),
    _hiding("--key", type=FILE, metavar="FILE", help="Write who each pseudonym is, as JSON."),
]
VOICE_OPTIONS = [
    # Not a click.Choice: the library says why there are no others.
    _hiding(
        "--voices",
        metavar="|".join(get_args(Voices)),
        shell_complete=offering(lambda: get_args(Voices)),
        show_default=Redaction.voices,
        help="What replaces hidden voices.",
    ),
    _hiding("--transcript", type=FILE, metavar="FILE", help="A corrected transcript, to be spoken."),
]
REDACTION_OPTIONS = [
    _hiding("--redact", is_flag=True, help="Hide faces, voices and names. The options below need it."),
    *HIDING_OPTIONS,
]


def redaction_of(given: dict[str, Any]) -> Redaction | None:
    """Take its options out of those given."""
    chosen = {name: given.pop(name) for name in Redaction.__dataclass_fields__ if name in given}
    if not given.pop("redact", False):
        context = click.get_current_context()
        for param in context.command.params:
            if param.name in chosen and context.get_parameter_source(param.name) == ParameterSource.COMMANDLINE:
                raise SettingsError(f"{param.opts[0]} does nothing without --redact. Add that.")
        return None
    if any(map(chosen.get, ("keep", "only", "plan"))):
        check_before_sparing()
    chosen["terms"] = [term for text in with_configured("terms", chosen.get("terms", ())) for term in read_terms(text)]
    return Redaction(**{name: value for name, value in chosen.items() if value is not None})
