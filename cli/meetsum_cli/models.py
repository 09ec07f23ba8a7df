"""meetsum models"""

from pathlib import Path

import click

from meetsum_cli.display import progress_bars
from meetsum_cli.options import asr_option, models_option


@click.group(invoke_without_command=True)
@click.pass_context
def models(context: click.Context) -> None:
    """List the models, or fetch them for use offline."""
    if context.invoked_subcommand is None:
        context.invoke(list_models)


@models.command("list")
@models_option
def list_models(models: Path | None) -> None:
    """Show each model, its licence and source, and whether it is here."""
    from meetsum.engines import store, table

    for model in table.MODELS:
        here = "here" if store.find(model, models) else "-"
        click.echo(f"{model.name:<32}{model.job:<16}{here:<6}{model.licence:<15}{model.source}")
    click.echo(f"Kept in {models or store.default_folder()}")


@models.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@asr_option
@models_option
def pull(names: tuple[str, ...], asr: str | None, models: Path | None) -> None:
    """Fetch what the commands need by default, or the models named.

    A NAME is one from the list, or a chat model's hub repository.

    \b
    Example, for a machine with no network:
      meetsum models pull --models /media/stick/models
    """
    from meetsum import Settings
    from meetsum.engines import store, table

    with progress_bars():
        for model in [table.named(name) for name in names] or store.defaults(Settings(asr=asr).recogniser, models):
            click.echo(store.pull(model, models))
