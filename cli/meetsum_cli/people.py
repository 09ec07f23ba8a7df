"""meetsum people"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from meetsum_cli.display import note, progress_bars, say
from meetsum_cli.options import (
    ONE_MEETING_OPTIONS,
)
from meetsum_cli.pages import Group, option, with_options
from meetsum_cli.settings import settings_of
from meetsum_cli.values import PATH

if TYPE_CHECKING:
    from meetsum.people import Store


@click.group(cls=Group)
def people() -> None:
    """Remember voices, to name them in later meetings.

    Nobody is remembered until you add them. The store is encrypted, with its key in the system keyring, or under a
    passphrase, which other commands take from MEETSUM_PASSPHRASE.

    \b
    Examples:
      meetsum people add "Ana Ruiz" voice-note.m4a
      meetsum people list
    """


@people.command()
@click.argument("person", metavar="NAME")
@click.argument("recording", type=PATH)
@option("--speaker", metavar="NAME", help="Which one, as 'meetsum transcribe' calls them in the whole recording.")
@option("--passphrase", is_flag=True, help="Lock a new store with a passphrase, though there is a keyring.")
@with_options(*ONE_MEETING_OPTIONS)
def add(person: str, recording: Path, speaker: str | None, passphrase: bool, **given: Any) -> None:
    """Remember the voice of someone who agrees to it.

    Only a name and a voiceprint are kept. Add them again from another room or microphone to improve it. With
    --speaker, give the other options as you gave them to transcribe, so that the labels are the same.

    \b
    Examples:
      meetsum people add "Ana Ruiz" voice-note.m4a
      meetsum people add "Ana Ruiz" standup.mp4 --speaker "Speaker 2"
      meetsum people add "Ana Ruiz" standup.mp4 --from 2:10 --to 3:05
    """
    from meetsum.pipeline import remembering

    settings, store = settings_of(given), _store(may_be_new=True, wants_passphrase=passphrase)
    with progress_bars() as progress:
        added = remembering.add(person, recording, speaker, settings, progress, store)
    note(*added.notes)
    say(f"Remembered {added.person.name}, who speaks at {added.sample}.")


@people.command("list")
def list_people() -> None:
    """Show who is remembered, and from how much speech.

    \b
    Examples:
      meetsum people list
    """
    from meetsum.people.voiceprints import CLIP_S

    store = _store()
    found = sorted(store.read(), key=lambda person: person.name.casefold())
    for person in found:
        seconds, count = CLIP_S * sum(one.clips for one in person.voiceprints), len(person.voiceprints)
        models = ", ".join(dict.fromkeys(one.model.partition("@")[0] for one in person.voiceprints))
        click.echo(f"{person.name}\t{seconds} s from {count} recording{'s' * (count > 1)}\t{models}")
    click.echo(f"In {store.folder}, locked by the {store.lock()}." if found else "Nobody is remembered.", err=True)


@people.command()
@click.argument("name", required=False)
@option("--all", "everyone", is_flag=True, help="Delete the store and its key. No passphrase is needed.")
def forget(name: str | None, everyone: bool) -> None:
    """Delete someone's name and voiceprints. Minutes already written keep the name.

    \b
    Examples:
      meetsum people forget "Ana Ruiz"
      meetsum people forget --all
    """
    from meetsum.people import Store

    if everyone == (name is not None):
        raise click.UsageError("Give either a NAME or --all.")
    if name is not None:
        _store().forget(name)
    elif not Store().forget_all():
        note("The system keyring cannot be reached, so a key may be left in it. Run this again when it can.")
    click.echo(f"Forgot {name or 'everyone'}.")


def _store(may_be_new: bool = False, wants_passphrase: bool = False) -> "Store":
    """Ask for the passphrase if one is needed, and someone is there to type it."""
    from meetsum.people import Store

    store = Store()
    is_new = not store.exists
    if wants_passphrase and not is_new and store.lock() == "keyring":
        raise click.UsageError(
            "--passphrase: the store's key is in the keyring. 'meetsum people forget --all' starts a new one."
        )
    if store.passphrase or (is_new and not may_be_new) or not (wants_passphrase or store.lock() == "passphrase"):
        return store
    if sys.stdin and sys.stdin.isatty():
        question = "Choose a passphrase for the remembered voices" if is_new else "Passphrase"
        return replace(store, passphrase=click.prompt(question, hide_input=True, confirmation_prompt=is_new, err=True))
    if wants_passphrase:
        raise click.UsageError("--passphrase: there is no terminal to ask at. Set MEETSUM_PASSPHRASE.")
    return store
