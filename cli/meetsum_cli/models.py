"""meetsum models"""

from pathlib import Path
from typing import Any

import click

from meetsum.engines import table
from meetsum_cli.config import lenient_config_option
from meetsum_cli.display import progress_bars, say, show
from meetsum_cli.options import (
    RECOGNISER_OPTIONS,
    models_option,
)
from meetsum_cli.pages import Group, with_options
from meetsum_cli.settings import settings_of
from meetsum_cli.values import offering


def _model_names() -> list[str]:
    return [model.name for model in table.MODELS]


@click.group(cls=Group, default="list")
def models() -> None:
    """List the models, or fetch them for use offline.

    A command fetches the models that it needs, once, so neither step is required.

    \b
    Examples:
      meetsum models
      meetsum models pull
    """


@models.command("list")
@with_options(models_option, lenient_config_option)
def list_models(models: Path | None) -> None:
    """Show each model, its licence and source, and whether it is here.

    \b
    Examples:
      meetsum models list --models /media/stick/models
    """
    from meetsum.engines import store

    for model in table.MODELS:
        here = "here" if store.find(model, models) else "-"
        click.echo(f"{model.name:<32}{model.job:<16}{here:<6}{model.licence:<15}{model.source}")
    say(f"Kept in {models or store.default_folder()}", err=True)


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1, shell_complete=offering(_model_names))
@with_options(*RECOGNISER_OPTIONS, models_option, lenient_config_option)
def pull(names: tuple[str, ...], **given: Any) -> None:
    """Fetch what the commands need by default, or the models named.

    A NAME is one from the list, or a chat model's hub repository. With --models, they are put in that folder, to be
    carried to a machine with no network.

    \b
    Examples:
      meetsum models pull --preset best
      meetsum models pull --models /media/stick/models
    """
    from meetsum.engines import store

    settings = settings_of(given)
    with progress_bars():
        named = [table.named(name) for name in names]
        for model in named or store.defaults(settings.recogniser, settings.models, settings.may_read_passages):
            show([store.pull(model, settings.models)], [])
