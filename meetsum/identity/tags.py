"""Take names and terms from what stands written in the picture."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from meetsum.identity.glossary import terms_in
from meetsum.identity.renaming import relabel
from meetsum.identity.spoken_names import infer_names, is_anonymous
from meetsum.meeting import Meeting, Participant
from meetsum.sight import STEP_S, Sight

MAX_TERMS = 40  # a recogniser's prompt is short, and a long one leads it astray
MIN_PRESENT_S = 10.0


def terms_shown(sight: Sight) -> list[str]:
    names = [re.split(r" [-|/@(]", name)[0] for name in sight.names if name[0].isupper()]
    return list(dict.fromkeys([*names, *terms_in(line for slide in sight.slides for line in slide.lines)]))[:MAX_TERMS]


def name_from_tags(sight: Sight, speakers: Mapping[str, str], meeting: Meeting) -> Meeting:
    """Name each anonymous speaker by their tag, or else by what is said, and list those who were only seen."""
    present = {person.name for person in meeting.participants}
    names = {speakers[name]: name for name in sight.names if speakers.get(name) in present}
    names = {label: name for label, name in names.items() if is_anonymous(label)}
    meeting = infer_names(relabel(meeting, names))
    seconds: Counter[str] = Counter()
    for face in sight.faces:
        seconds[face.person] += round(len(face.mouth) * STEP_S) * face.named
    # A voice that found no face may still be one of these people, under the first name that they were called by.
    unmatched = [name for name, shown in seconds.items() if shown >= MIN_PRESENT_S and name not in speakers]
    for person in meeting.participants:
        full = [name for name in unmatched if set(person.name.casefold().split()) <= set(name.casefold().split())]
        if person.inferred and len(full) == 1:
            meeting = relabel(meeting, {person.name: full[0]}, inferred=True)
    listed = {person.name for person in meeting.participants}
    silent = [Participant(name, 0.0) for name in unmatched if name not in listed]
    signals = (*["name tags"] * bool(names or silent), *meeting.signals)
    return replace(meeting, participants=(*meeting.participants, *silent), signals=signals)
