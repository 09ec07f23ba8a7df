"""Whose meetings are taken, and which of them are not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from meetsum.characters import folded
from meetsum.errors import InputError, SettingsError
from meetsum.remote import Platform, RemoteMeeting


@dataclass
class Scope:
    platform: Platform
    users: Sequence[str] = ()
    groups: Sequence[str] = ()
    ids: frozenset[str] | None = None  # None until the platform has been asked
    unknown: list[tuple[str, Exception]] = field(default_factory=list)  # names that the platform did not find, and why

    def resolve(self) -> None:
        """Ask for each name apart, so that someone who has left does not cost the others their meetings."""
        ids: set[str] = set()
        unknown: list[tuple[str, Exception]] = []
        asks: list[tuple[list[str], list[str]]] = [([user], []) for user in self.users]
        asks += [([], [group]) for group in self.groups]
        for users, groups in asks:
            try:
                ids.update(self.platform.users(users, groups))
            except InputError as error:
                unknown.append(((users or groups)[0], error))
        self.ids, self.unknown = frozenset(ids), unknown

    def holds(self, meeting: RemoteMeeting) -> bool:
        return meeting.platform == self.platform.name and meeting.user in (self.ids or ())


def scopes_of(
    installed: Mapping[str, Platform], chosen: Sequence[str], users: Sequence[str], groups: Sequence[str]
) -> list[Scope]:
    """Share out names such as "zoom:ana@example.com". With one platform, a name needs no prefix."""

    def split(text: str) -> tuple[str, str]:
        prefix, _, rest = text.partition(":")
        return (prefix, rest.strip()) if prefix in installed else ("", text.strip())

    listed = [[pair for pair in map(split, texts) if pair[1]] for texts in (users, groups)]
    everyone = [*listed[0], *listed[1]]
    names = list(dict.fromkeys(chosen or [prefix for prefix, _ in everyone if prefix]))
    if unknown := [name for name in names if name not in installed]:
        raise SettingsError(f"--platform {unknown[0]}: use one of {', '.join(installed)}.")
    if len(set(chosen)) != 1 and (bare := [name for prefix, name in everyone if not prefix]):
        raise SettingsError(f"{bare[0]}: say which platform it is on, as in {next(iter(installed), 'NAME')}:{bare[0]}.")
    scopes = []
    for name in names:
        own_users, own_groups = ([who for prefix, who in pairs if prefix in ("", name)] for pairs in listed)
        scopes.append(Scope(installed[name], own_users, own_groups))
    empty = [f"{scope.platform.name} " for scope in scopes if not (scope.users or scope.groups)]
    if empty or not scopes:
        raise SettingsError(f"Say whose {''.join(empty[:1])}meetings to take, with --user or --group.")
    return scopes


def is_excluded(meeting: RemoteMeeting, patterns: Sequence[str]) -> bool:
    """A pattern is an id, a meeting number, or a part of the title, in which * and ? are wildcards."""
    ids, title = {*meeting.ids, *meeting.details.values()}, folded(meeting.title)
    return any(
        {pattern, "".join(pattern.split())} & ids or fnmatchcase(title, f"*{folded(pattern).replace('[', '[[]')}*")
        for pattern in patterns
        if pattern.strip()
    )
