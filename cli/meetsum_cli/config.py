"""meetsum.toml: defaults for options, under the options' own names."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from meetsum.errors import SettingsError
from meetsum.text import names_a_file, read_toml
from meetsum_cli.pages import FORMER_SPELLINGS, Option, Section, option
from meetsum_cli.values import FILE, Place

DEFAULT = Path("meetsum.toml")
# A file that merely lies in the current folder may have come with a download.
_ONLY_IF_NAMED = {
    "writer_url": "send the meeting to a server",
    "deliver": "send minutes to others",
    "recipients": "send minutes to others",
    "public_url": "have meetings announced to a server",
    "host": "open the server to other machines",
    "uncertain": "send minutes twice",
    "retain": "erase meetings",
    "keep": "leave people unhidden",
    "only": "leave people unhidden",
    "plan": "choose what is hidden",
    "key": "write who each pseudonym is",
    "transcript": "choose the words that are spoken",
    "corrections": "change what was said",
}
_WHO_IS_WHO = ("names", "cameras", "speakers")
_UNNAMED = "meetsum.config.unnamed"


def check_named(name: str, risk: str) -> None:
    """Refuse an option's value if it comes from a file that merely lies in the current folder."""
    context = click.get_current_context(silent=True)
    if context and context.meta.get(_UNNAMED) and context.get_parameter_source(name) == ParameterSource.DEFAULT_MAP:
        key = next(param.opts[-1].lstrip("-") for param in context.command.params if param.name == name)
        raise SettingsError(f"{DEFAULT}: its {key!r} would {risk}. If you mean that, pass --config {DEFAULT}.")


def check_before_sparing() -> None:
    """Who is who decides who is spared, so it is not taken from a file that may be another meeting's."""
    for name in _WHO_IS_WHO:
        check_named(name, "decide who is left unhidden")


def with_configured(name: str, given: Iterable[str]) -> list[str]:
    """Unlike other options, what is to be left out is added to, never overridden."""
    return sorted({*given, *(click.get_current_context().default_map or {}).get(name, ())})


def _load(is_wary: bool, context: click.Context, _: click.Parameter, named: Path | None) -> None:
    path = named or DEFAULT
    if context.resilient_parsing or not (named or path.is_file()):
        return
    own = {key: param for key, param in _keys(context.command) if param.in_file}
    known = {key: param for command in _commands(context.find_root().command) for key, param in _keys(command)}
    context.default_map, context.meta[_UNNAMED] = {}, not named
    for written, value in _table(path).items():
        key = FORMER_SPELLINGS.get(written, written)
        if key not in known:
            raise SettingsError(f"{path}: {key!r} is not an option. {_advice(key, known, context)}")
        if not named and (is_wary or key in own) and (risk := _ONLY_IF_NAMED.get(str(known[key].name))):
            raise SettingsError(f"{path}: it would {risk}. If you mean that, pass --config {path}.")
        if not (param := own.get(key)):  # one file serves every command
            continue
        try:
            texts = [_placed(key, param, text, path.parent) for text in _texts(value)]
        except (RuntimeError, ValueError) as error:  # "~" before a name that is no user's
            raise SettingsError(f"{path}: {written}: no such home folder. Write the path in full.") from error
        if any("\0" in text for text in texts):
            raise SettingsError(f"{path}: {written!r} holds a NUL character. Take it out.")
        if len(texts) != 1 and not param.multiple:
            raise SettingsError(f"{path}: {written!r} takes one value.")
        default: object = texts if param.multiple else texts[0]
        try:
            typed = param.type_cast_value(context, default)
        except click.BadParameter as error:
            raise SettingsError(f"{path}: {written}: {error.message}") from error
        if f"--{key}" in param.secondary_opts:
            default = not typed
        # A former spelling was a plain flag, of those commands alone whose default it changes.
        if key == written or (typed and (f"--{key}" in param.opts) != param.default):
            context.default_map[str(param.name)] = default


def _table(path: Path) -> dict[str, object]:
    try:
        return {key.lower().replace("_", "-"): value for key, value in read_toml(path).items()}
    except ValueError as error:
        raise SettingsError(f"{path}: this is not valid TOML ({error}). Correct it there.") from error


def _commands(command: click.Command) -> Iterator[click.Command]:
    if any(param.name == "config" for param in command.params):
        yield command
    for below in getattr(command, "commands", {}).values():
        yield from _commands(below)


def _keys(command: click.Command) -> Iterator[tuple[str, Option]]:
    for param in command.params:
        if isinstance(param, Option) and param.expose_value:
            yield from ((flag.lstrip("-"), param) for flag in (*param.opts, *param.secondary_opts))


def _advice(key: str, known: Iterable[str], context: click.Context) -> str:
    from difflib import get_close_matches

    close = get_close_matches(key, list(known), 1, 0.75)
    return f"Did you mean {close[0]!r}?" if close else f"See '{context.command_path} --help'."


def _texts(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{old}={new}" for old, new in value.items()]
    return [str(one) for one in (value if isinstance(value, list) else [value])]


def _placed(key: str, param: Option, text: str, folder: Path) -> str:
    if key == "camera" and "=" in text:
        name, _, file = text.partition("=")
        return f"{name}={folder / Path(file).expanduser()}"
    if key == "deliver" and text.startswith("folder:") and (place := text.removeprefix("folder:")):
        return f"folder:{(folder / Path(place).expanduser()).absolute()}"
    is_path = (isinstance(param.type, Place) and "://" not in text) or (
        key in ("vocabulary", "term") and "," not in text and names_a_file(str(folder / text))
    )
    is_path |= key == "template" and "." in text  # a shipped one has no suffix
    return str(folder / Path(text).expanduser()) if is_path else text


_option = partial(
    option,
    "--config",
    type=FILE,
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    section=Section.GENERAL,
    show_default="meetsum.toml, if it is here",
    help="Defaults for these options.",
)
config_option = _option(callback=partial(_load, True))
# For commands that neither write nor send a meeting: another command's risky key does not stop them.
lenient_config_option = _option(callback=partial(_load, False))
