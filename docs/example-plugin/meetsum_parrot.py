"""Read exports of Parrot, an invented recorder: a line `PARROT title`, then lines `start|end|name|words`."""

from meetsum.plugin import Cue, InputError, Part, hookimpl, read_text, turns_of


@hookimpl
def read_source(path):
    with path.open("rb") as file:
        if file.read(7) != b"PARROT ":
            return None
    header, *lines = read_text(path).splitlines()
    try:
        rows = [line.split("|", 3) for line in lines if line]
        cues = [Cue(float(start), float(end), name, words) for start, end, name, words in rows]
    except ValueError as error:
        raise InputError(f"{path}: A line is not start|end|name|words. Export it again.") from error
    return Part(title=header.removeprefix("PARROT "), turns=turns_of(cues))


@hookimpl
def add_commands(cli):
    @cli.command()
    def parrot():
        """Print a small Parrot export."""
        print("PARROT Launch\n0|4|Ana|Shall we ship on Friday?\n4|7|Ben|Yes, I will tell the shop.")
