"""meetsum evaluate"""

from pathlib import Path

import click

from meetsum_cli.config import lenient_config_option
from meetsum_cli.display import print_json
from meetsum_cli.options import (
    models_option,
)
from meetsum_cli.pages import command, option, with_options
from meetsum_cli.values import FILE


@command()
@click.argument("result", type=FILE)
@click.argument("references", metavar="[REFERENCE]...", type=FILE, nargs=-1)
@option("--bertscore", is_flag=True, help="Also give the summary's BERTScore. Fetches a 500 MB model, once.")
@with_options(models_option, lenient_config_option)
def evaluate(result: Path, references: tuple[Path, ...], bertscore: bool, models: Path | None) -> None:
    """Score a transcript.json or minutes.json, and print JSON.

    RESULT is that file. What is scored depends on each REFERENCE:

    \b
    no reference  how much of the meeting the minutes and their pictures cover
    .rttm         who spoke when: DER
    .stm, .txt    the words: WER; from .stm, speaker-attributed cpWER too
    .truth.json   items, evidence, topics and summary
    .json         the same, from an AMI or ICSI meeting

    \b
    Examples:
      meetsum evaluate out/minutes.json
      meetsum evaluate out/minutes.json library.rttm library.stm library.truth.json
    """
    from meetsum import evaluation

    print_json(evaluation.evaluate(result, references, bertscore, models))
