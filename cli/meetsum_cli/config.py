"""meetsum.toml: defaults for options, under the options' own names."""

import tomllib
from pathlib import Path

import click

from meetsum.errors import SettingsError
from meetsum.text import read_text

DEFAULT = Path("meetsum.toml")
_PATHS = ("out", "agenda", "geometry", "models")


def _load(context: click.Context, _: click.Parameter, named: Path | None) -> None:
    path = named or DEFAULT
    if not named and not path.is_file():
        return
    try:
        table = {key.lower().replace("_", "-"): value for key, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: this is not valid TOML ({error}).") from error
    # A file that merely lies in the current folder may have come with a download.
    if "writer-url" in table and not named:
        raise SettingsError(f"{path}: it would send the meeting to a server. If you mean that, pass --config {path}.")
    commands = getattr(context.find_root().command, "commands", {}).values()
    options = {flag.lstrip("-"): option for command in commands for option in command.params for flag in option.opts}
    context.default_map = {}
    for key, value in table.items():
        if key not in options or not isinstance(options[key], click.Option) or key == "config":
            raise SettingsError(f"{path}: {key!r} is not an option. 'meetsum summarize --help' lists them.")
        values = [f"{old}={new}" for old, new in value.items()] if isinstance(value, dict) else value
        texts = [
            str(path.parent / str(v) if key in _PATHS else v)
            for v in (values if isinstance(values, list) else [values])
        ]
        if len(texts) != 1 and not options[key].multiple:
            raise SettingsError(f"{path}: {key!r} takes one value.")
        context.default_map[options[key].name] = texts if options[key].multiple else texts[0]


config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_load,
    help="Defaults for these options.  [default: meetsum.toml, if it is here]",
)
