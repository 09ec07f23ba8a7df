"""meetsum evaluate"""

import json
from pathlib import Path

import click

ExistingFile = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("result", type=ExistingFile)
@click.argument("references", metavar="REFERENCE...", type=ExistingFile, nargs=-1, required=True)
@click.option("--bertscore", is_flag=True, help="Also give the summary's BERTScore. Fetches a 500 MB model, once.")
def evaluate(result: Path, references: tuple[Path, ...], bertscore: bool) -> None:
    """Score a transcript.json or minutes.json against references, and print JSON.

    \b
    .rttm         who spoke when: DER
    .stm, .txt    the words: WER; from .stm, speaker-attributed cpWER too
    .truth.json   items, evidence, topics and summary
    .json         the same, from an AMI or ICSI meeting

    \b
    Example:
      meetsum evaluate out/minutes.json library.rttm library.stm library.truth.json
    """
    from meetsum import evaluation

    click.echo(json.dumps(evaluation.evaluate(result, references, bertscore), indent=2))
