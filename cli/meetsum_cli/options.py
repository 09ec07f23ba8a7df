"""The options that commands share. Each is declared once, so it reads the same wherever it is offered."""

import os
from functools import partial
from pathlib import Path
from typing import get_args

import click
from click.core import ParameterSource

from meetsum.engines.table import WHISPER_SIZES
from meetsum.settings import Diarizer, Length, Preset, Settings
from meetsum_cli.config import config_option
from meetsum_cli.display import note
from meetsum_cli.pages import Decorator, Section, option
from meetsum_cli.values import DAY, FILE, FOLDER, PATH, offering

_minutes = partial(option, section=Section.MINUTES)
_meeting = partial(option, section=Section.MEETING)
_parts = partial(option, section=Section.PARTS)
_video = partial(option, section=Section.VIDEO)
_models = partial(option, section=Section.MODELS)


def _note_if_missing(context: click.Context, _: click.Parameter, folder: Path | None) -> Path | None:
    is_to_be_filled = context.command.name == "pull"
    if folder and not (context.resilient_parsing or is_to_be_filled or os.path.isdir(folder)):  # noqa: PTH112 (a long name is no error)
        note(f"--models {folder}: there is no such folder, so meetsum's own models are used.")
    return folder


def _unless_preset_is_typed(context: click.Context, _: click.Parameter, asr: str | None) -> str | None:
    """What is typed outranks the settings file. Click reads typed options first, so the preset is known by now."""
    sources = context.get_parameter_source("preset"), context.get_parameter_source("asr")
    return None if sources == (ParameterSource.COMMANDLINE, ParameterSource.DEFAULT_MAP) else asr


def attention_option(default: bool) -> Decorator:
    return _video("--attention/--no-attention", default=default, help="Work out who looks at whom.")


source_argument = click.argument("source", type=PATH)
out_option = option(
    "-o", "--out", type=FOLDER, metavar="DIR", show_default="SOURCE's name + '-minutes'", help="Where to write."
)
dry_run_option = option("--dry-run", is_flag=True, help="List what would be done, and change nothing.")
json_option = option("--json", "as_json", is_flag=True, help="Print JSON.")
cache_option = _models("--cache/--no-cache", default=True, help="Reuse and keep the results of slow stages.")
models_option = _models(
    "--models",
    type=FOLDER,
    envvar="MEETSUM_MODELS",
    metavar="DIR",
    callback=_note_if_missing,
    help="Look for models in this folder first.",
)
language_option = _meeting(
    "--language", metavar="CODE", show_default="detected", help="The language spoken, such as de."
)
focus_option = _minutes("--focus", metavar="SUBJECT", help='Favour this subject, such as "budget".')
geometry_option = _meeting("--geometry", type=FILE, metavar="FILE", help="Microphone positions of an array, as JSON.")

RECOGNISER_OPTIONS = [
    _models(
        "--preset",
        type=click.Choice(get_args(Preset)),
        show_default=Settings.preset,
        help="fast: smaller models and fewer tries; best: larger models, for short meetings too.",
    ),
    _models(
        "--asr",
        metavar="MODEL",
        callback=_unless_preset_is_typed,
        shell_complete=offering(lambda: WHISPER_SIZES, "dir"),
        show_default="the preset's",
        help="The recogniser: a Whisper size such as medium, a hub repository or a folder.",
    ),
]
WRITER_OPTIONS = [
    _minutes("--output-language", metavar="CODE", help="Write in this language. It needs a writer that knows it."),
    _minutes(
        "--writer",
        metavar="MODEL",
        shell_complete=offering(otherwise="dir"),
        help="A transformers chat model, the model of --writer-url, built-in or built-in-small.",
    ),
    _minutes("--writer-url", metavar="URL", help="An OpenAI-compatible server. The transcript is sent to it."),
]
WRITING_OPTIONS = [
    _minutes(
        "--length",
        type=click.Choice(get_args(Length)),
        show_default=Settings.length,
        help="How long the summary and topics are.",
    ),
    focus_option,
    *WRITER_OPTIONS,
    _video("--show-faces", is_flag=True, help="Leave faces uncovered in the minutes' pictures."),
]
# What suits any meeting, and so a whole folder or account of them.
HEARING_OPTIONS = [
    language_option,
    _meeting(
        "--vocabulary",
        multiple=True,
        metavar="TERMS|FILE",
        shell_complete=offering(otherwise="file"),
        help="Names and jargon, with commas between.",
    ),
    _meeting("--correct", "corrections", multiple=True, metavar="OLD=NEW", help='Mend misheard words: "Jura=Jira".'),
    _meeting("--people/--no-people", default=True, help="Name the voices of 'meetsum people'."),
    _models("--retranscribe", is_flag=True, help="Recognise an export's recording again, keeping its names."),
    _video("--video/--no-video", default=True, help="Use the picture: name tags, lips, slides and looks."),
    *RECOGNISER_OPTIONS,
    _models(
        "--diarizer",
        type=click.Choice(get_args(Diarizer)),
        show_default=Settings.diarizer,
        help="What finds who spoke when.",
    ),
    models_option,
]
ONE_MEETING_OPTIONS = [
    _meeting("--title", metavar="TEXT", show_default="from the source", help="The meeting's title."),
    _meeting("--date", type=DAY, help='The day of the meeting, so that "by Friday" gets a date.'),
    _meeting("--speakers", type=int, metavar="N", show_default="detected", help="How many people speak."),
    _meeting("--name", "names", multiple=True, metavar="OLD=NEW", help='Name a speaker: "Speaker 1=Ana".'),
    _meeting("--agenda", type=FILE, metavar="FILE", help="A text file with an item on each line."),
    _parts("--from", "start", metavar="TIME", help="Leave out all before this, such as 2:30."),
    _parts("--to", "end", metavar="TIME", help="Leave out all after this."),
    _parts("--omit", multiple=True, metavar="TIME-TIME", help="Leave out a span, such as 12:00-14:30."),
    *HEARING_OPTIONS,
    attention_option(default=True),
    _video(
        "--camera",
        "cameras",
        multiple=True,
        metavar="NAME=FILE",
        help="A video of one person alone.",
    ),
    cache_option,
    config_option,
]
