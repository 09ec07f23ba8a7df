"""All that is kept of a person: a name and voiceprints. No sound, words or file names."""

import unicodedata
from dataclasses import dataclass, field

from meetsum.characters import folded
from meetsum.errors import SettingsError

MAX_NAME = 200


@dataclass(frozen=True)
class Voiceprint:
    model: str  # the vectors of two models do not compare
    clips: int
    mean: tuple[float, ...] = field(repr=False)  # of the clips' unit vectors; the shorter, the more they differ


@dataclass(frozen=True)
class Person:
    name: str
    voiceprints: tuple[Voiceprint, ...]  # one for each recording, the latest last

    def is_called(self, name: str) -> bool:
        return folded(self.name) == folded(name)


def checked_name(given: str) -> str:
    name = " ".join(given.split())
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise SettingsError(f'Give a name of 1 to {MAX_NAME} printable characters, such as "Ana Ruiz".')
    return name
