"""The voices that the user has asked to remember."""

from meetsum.people.matching import match
from meetsum.people.records import Person, Voiceprint, checked_name
from meetsum.people.sealing import Locked
from meetsum.people.store import Store
from meetsum.people.voiceprints import MIN_TO_ADD_S, MIN_TO_NAME_S, Listener, alone

__all__ = [
    "MIN_TO_ADD_S",
    "MIN_TO_NAME_S",
    "Listener",
    "Locked",
    "Person",
    "Store",
    "Voiceprint",
    "alone",
    "checked_name",
    "match",
]
