"""meetsum.toml: defaults for options, under the options' own names."""

import tomllib
from pathlib import Path

import click

from meetsum.errors import SettingsError
from meetsum.text import names_a_file, read_text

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
    params = [option for command in commands for option in command.params]
    options = {flag.lstrip("-"): option for option in params for flag in option.opts}
    negations = {flag.lstrip("-"): option for option in params for flag in option.secondary_opts}
    context.default_map = {}
    for key, value in table.items():
        if not isinstance(option := options.get(key) or negations.get(key), click.Option) or key == "config":
            raise SettingsError(f"{path}: {key!r} is not an option. 'meetsum summarize --help' lists them.")
        texts = [_placed(key, text, path.parent) for text in _texts(value)]
        if len(texts) != 1 and not option.multiple:
            raise SettingsError(f"{path}: {key!r} takes one value.")
        context.default_map[option.name] = texts if option.multiple else texts[0]
        try:
            typed = option.type_cast_value(context, context.default_map[option.name])
        except click.BadParameter as error:
            raise SettingsError(f"{path}: {key}: {error.message}") from error
        if key in negations:
            context.default_map[option.name] = not typed


def _texts(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{old}={new}" for old, new in value.items()]
    return [str(one) for one in (value if isinstance(value, list) else [value])]


def _placed(key: str, text: str, folder: Path) -> str:
    if key == "camera" and "=" in text:
        name, _, file = text.partition("=")
        return f"{name}={folder / Path(file).expanduser()}"
    is_path = key in _PATHS or (key == "vocabulary" and "," not in text and names_a_file(str(folder / text)))
    return str(folder / Path(text).expanduser()) if is_path else text


config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_load,
    help="Defaults for these options.  [default: meetsum.toml, if it is here]",
)
