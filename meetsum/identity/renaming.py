"""Give speakers other names, everywhere at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from meetsum.characters import folded
from meetsum.errors import SettingsError
from meetsum.meeting import Meeting, Participant, participants_of


def rename(meeting: Meeting, names: Mapping[str, str]) -> Meeting:
    """Apply the user's names, label -> name. Labels that end up with one name become one participant."""
    speakers = [turn.speaker for turn in meeting.turns] + [message.speaker for message in meeting.chat]
    speakers += [speech.speaker for speech in meeting.speech] + [person.name for person in meeting.participants]
    labels = [label for label in dict.fromkeys(speakers) if label is not None]
    wanted = {_key(label): " ".join(name.split()) for label, name in names.items()}
    for label, name in names.items():
        if _key(label) not in map(_key, labels):
            known = f"The speakers are {', '.join(labels)}." if labels else "This meeting names no speakers."
            raise SettingsError(f"There is no speaker {label!r}. {known}")
        if not name.strip():
            raise SettingsError(f'The new name of {label!r} is empty. Write it like "{label}=Ana".')
    spellings = {_key(label): label for label in labels if _key(label) not in wanted}
    renamed = {label: wanted[_key(label)] for label in labels if _key(label) in wanted}
    return relabel(meeting, {label: spellings.setdefault(_key(name), name) for label, name in renamed.items()})


def identify(meeting: Meeting, names: Mapping[str, str], infer: Callable[[Meeting], Meeting]) -> Meeting:
    """Apply the user's names around inference, so that they may correct a label or an inferred name alike."""
    labels = {_key(person.name) for person in meeting.participants}
    first = {label: name for label, name in names.items() if _key(label) in labels}
    return rename(infer(rename(meeting, first)), {label: name for label, name in names.items() if label not in first})


def relabel(meeting: Meeting, names: Mapping[str, str], inferred: bool = False) -> Meeting:
    """Replace exactly these labels, and mark whether their new names are inferred."""
    if not names:
        return meeting

    def named(label: str | None) -> str | None:
        return label and names.get(label, label)

    people: dict[str, list[Participant]] = defaultdict(list)
    for person in meeting.participants or participants_of(meeting.turns):
        marked = replace(person, inferred=inferred) if person.name in names else person
        people[names.get(person.name, person.name)].append(marked)
    return replace(
        meeting,
        turns=tuple(
            replace(turn, speaker=named(turn.speaker), addressee=named(turn.addressee)) for turn in meeting.turns
        ),
        chat=tuple(replace(message, speaker=named(message.speaker)) for message in meeting.chat),
        speech=tuple(replace(speech, speaker=names.get(speech.speaker, speech.speaker)) for speech in meeting.speech),
        participants=tuple(
            Participant(name, round(sum(one.talk_time for one in same), 2), all(one.inferred for one in same))
            for name, same in people.items()
        ),
    )


def _key(name: str) -> str:
    return " ".join(folded(name).replace("_", " ").split())
