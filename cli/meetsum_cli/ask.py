"""meetsum ask"""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from meetsum_cli.display import note, print_json, progress_bars, say
from meetsum_cli.pages import command
from meetsum_cli.search import filter_and_settings, heading, search_options

if TYPE_CHECKING:
    from meetsum.search import Finding


@command()
@click.argument("question")
@search_options
def ask(question: str, path: Path, as_json: bool, **given: Any) -> None:
    """Answer a question from what was said, with citations.

    PATH is minutes, a tree of folders that hold minutes, a transcript, an export or a recording. If nobody spoke of
    it, the answer is "Not discussed."

    \b
    Examples:
      meetsum ask "what did we settle on price?" archive
    """
    from meetsum.pipeline import asking

    only, settings = filter_and_settings(**given)
    with progress_bars() as progress:
        answer = asking.ask(question, path, settings, progress, only)
    if as_json:
        print_json({"discussed": answer.discussed, **dataclasses.asdict(answer)})
        return
    if not answer.findings:
        say(answer.text)
    for finding in answer.findings:
        _show(finding, "")
    for finding in answer.earlier:
        _show(finding, "(Earlier) ")
    note(*answer.notes)


def _show(finding: Finding, prefix: str) -> None:
    label = (
        f"{finding.kind.capitalize()}: " if finding.kind in ("decision", "action", "problem", "chat", "slide") else ""
    )
    say(prefix + label + finding.text, bold=True)
    for citation in finding.citations:
        is_shown = citation.text in finding.text
        say(f"  {heading(citation)}" + ("" if is_shown else f": “{citation.text}”"))
    say(f"  {finding.citations[0].link or finding.citations[0].file}", dim=True)
