"""Rules that the help of every command keeps."""

import re
import shlex
import subprocess
import sys
from collections import defaultdict

import click
import pytest
from click.testing import CliRunner

from meetsum_cli import add_plugins, cli
from meetsum_cli.pages import Option

add_plugins()


def walk(command, path=()):
    yield path, command
    for name, below in getattr(command, "commands", {}).items():
        yield from walk(below, (*path, name))


COMMANDS = dict(walk(cli))
every_command = pytest.mark.parametrize("path", COMMANDS, ids=lambda path: " ".join(("meetsum", *path)))


def page(*words):
    done = CliRunner().invoke(cli, words, catch_exceptions=False)
    assert (done.exit_code, done.stderr) == (0, "")
    return done.stdout


def options(path):
    return {flag: param for param in COMMANDS[path].params if isinstance(param, Option) for flag in param.opts}


def parsed(*words):
    """Parse a command line as far as its last command, without running that."""
    context = cli.make_context("meetsum", list(words[:1]))
    while isinstance(context.command, click.Group):
        name, command, words = context.command.resolve_command(context, list(words))
        context = command.make_context(name, list(words), context)
        words = words or [getattr(command, "default", None)]
    return context


@every_command
def test_a_page_is_tidy(path):
    text = page(*path, "--help")
    assert text == page(*path, "-h")
    assert max(map(len, text.splitlines())) <= 100
    assert not re.search(
        r"^\s+/|INTEGER|FLOAT|\[default: \(|<=|x>|\w\.\.\.$(?<!ARGS\.\.\.)(?<!MEETING\.\.\.)", text, re.M
    )
    assert len(COMMANDS[path].get_short_help_str(999)) <= 72


@every_command
def test_every_example_is_a_valid_use_of_its_command(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = page(*path, "-h").partition("Examples:\n")[2].partition("\n\n")[0].replace("\\\n", "").splitlines()
    assert examples
    for example in examples:
        program, *words = shlex.split(example.partition(" >")[0])
        assert (program, *words[: len(path)]) == ("meetsum", *path)
        if "--help" not in words:
            parsed(*words)


@every_command
def test_every_option_is_declared_alike(path):
    own = [param for param in COMMANDS[path].params if isinstance(param, click.Option) and param.name != "version"]
    for option in own:
        assert isinstance(option, Option) and option.help.endswith(".") and "[" not in option.help
        assert option.is_flag or option.metavar or option.type.name == "YYYY-MM-DD"
        assert not option.secondary_opts or option.secondary_opts == [f"--no-{option.opts[0][2:]}"]
        assert ("--out" in option.opts) == ("-o" in option.opts)
        if not option.is_flag and isinstance(option.default, str | int):
            assert option.show_default


def test_one_name_has_one_meaning_and_wording():
    forms, wordings = defaultdict(set), defaultdict(set)
    for path in COMMANDS:
        for flag, option in options(path).items():
            forms[flag].add((option.metavar, option.type.name, option.multiple, option.is_flag))
            wordings[flag].add((option.help, option.show_default))
    by_command = {"-o", "--out", "--length"}  # a folder or a file; of minutes or of a skim
    assert {flag for flag, found in forms.items() if len(found) > 1} == by_command
    selecting = {"--since", "--until", "--exclude", "--speaker"}  # these say what they select
    assert {flag for flag, found in wordings.items() if len(found) > 1} == by_command | selecting


@every_command
def test_options_that_belong_together_come_together(path):
    pairs = {"--asr": "--preset", "--preset": "--models", "--models": "--config", "--focus": "--writer"}
    pairs |= {"--writer": "--writer-url", "--video": "--attention", "--format": "--template", "--out": "--config"}
    assert all(other in options(path) for flag, other in pairs.items() if flag in options(path))


def test_the_list_of_commands_starts_with_what_a_newcomer_needs_and_holds_all():
    listed = re.findall(r"^  ([a-z]+)  ", page("-h"), re.M)
    assert listed[:2] == ["summarize", "transcribe"] and sorted(listed) == sorted(cli.commands)


def test_a_long_list_of_options_has_headings():
    sections = page("summarize", "-h").split("\n\n")
    assert max(len(re.findall(r"^  -", section, re.M)) for section in sections) <= 10


def test_the_choices_are_the_librarys():
    from meetsum.salience.selectors import DEFAULT, SELECTORS

    selector = options(("skim",))["--selector"]
    assert (list(selector.type.choices), selector.show_default) == (list(SELECTORS), DEFAULT)


SUMMARIZE, SYNC = ("summarize", "a.mp4"), ("zoom", "sync", "-o", "library")


@pytest.mark.parametrize(
    ("words", "settings", "attention"),
    [
        (SUMMARIZE, "", True),
        (SYNC, "", False),
        ((*SUMMARIZE, "--no-focus"), "", False),
        ((*SYNC, "--focus-of-attention"), "", True),
        (SUMMARIZE, "attention = false", False),
        (SUMMARIZE, "no-attention = true", False),
        ((*SUMMARIZE, "--attention"), "no-focus = true", True),
        (SUMMARIZE, "no-focus = true\nfocus-of-attention = true", False),
        (SYNC, "focus-of-attention = true\nno_focus = true", True),
        (SUMMARIZE, "focus-of-attention = false", True),
        (SYNC, "no-focus = false", False),
    ],
)
def test_former_spellings_mean_what_they_meant(words, settings, attention, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meetsum.toml").write_text(settings, encoding="utf-8")
    assert parsed(*words).params["attention"] is attention


@pytest.mark.parametrize(
    "words", [SUMMARIZE, SYNC, ("models", "pull"), ("batch", "a", "-o", "b"), ("serve", "-o", "b"), ("ask", "a", "b")]
)
def test_the_preset_comes_from_the_file_or_the_command_line(words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meetsum.toml").write_text('preset = "best"\nno-people = true', encoding="utf-8")
    assert parsed(*words).params["preset"] == "best"
    assert parsed(*words, "--preset", "fast").params["preset"] == "fast"


def test_a_search_takes_neither_filters_nor_refusals_from_the_settings_of_sync(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meetsum.toml").write_text('since = 2026-03-02\ndeliver = "smtp"\nlanguage = "de"', encoding="utf-8")
    given = parsed("search", "leak", "archive").params
    assert (given["since"], given["language"]) == (None, "de")


@pytest.mark.parametrize("start", ["import meetsum", "import meetsum_cli; meetsum_cli.add_plugins()"])
def test_starting_loads_no_heavy_library(start):
    heavy = {"numpy", "torch", "av", "pydantic", "rich", "sqlite3", "snowballstemmer", "httpx", "jinja2"}
    probe = f"import sys; {start}; print({heavy} & set(sys.modules)); from meetsum import *; Filter()"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
