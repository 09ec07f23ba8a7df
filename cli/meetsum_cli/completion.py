"""meetsum completion"""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from meetsum_cli.pages import command

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@command()
@click.argument("shell", type=click.Choice(list(_SHELLS)), metavar="SHELL")
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete meetsum's commands.

    SHELL is bash (4.4 or later), zsh (after compinit) or fish. meetsum must be on the PATH.

    \b
    Examples:
      meetsum completion bash >> ~/.bashrc
      meetsum completion zsh >> ~/.zshrc
      meetsum completion fish > ~/.config/fish/completions/meetsum.fish
    """
    script = _SHELLS[shell](context.find_root().command, {}, "meetsum", "_MEETSUM_COMPLETE").source()
    script = script.replace('string split ","', 'string split -m 1 ","')  # or fish would cut "pdf,csv" at the comma
    click.echo(script.encode())  # as bytes, or Windows would add carriage returns
