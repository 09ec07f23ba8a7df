"""Match voices to the people in the picture, and correct who spoke where the picture is sure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from meetsum.identity.pieces import Piece, pieces_of
from meetsum.meeting import Span, Speech, merge_spans
from meetsum.sight import Sight

Shares = dict[str, dict[str, float]]  # voice -> person -> their share of it

FAINT = 0.15  # the lead in evidence that casts a vote
MIN_VOTES_S = 0.8
MIN_SHARE = 0.1  # of a voice's time, for someone to be one of the people behind it
MIN_OWNED = 0.2  # and for anyone to be
STILL = 0.2
SIGNALS = {"border": "highlighted tiles", "alone": "active-speaker view", "lips": "lip movement"}


@dataclass(frozen=True)
class Matched:
    speech: list[Speech]
    speakers: dict[str, str]  # each seen person who spoke -> their label in `speech`
    signals: tuple[str, ...]


def match_faces(speech: Sequence[Speech], sight: Sight, may_split: bool = True) -> Matched:
    """Return the speech with a seen person's name or label wherever they are found to speak it.

    Without `may_split`, as when the user has counted the speakers, no voice turns out to be several people.
    """
    if not sight.faces and not sight.highlights:
        return Matched(list(speech), {}, ())
    pieces = list(pieces_of(speech, sight))
    shares = _shares(pieces)
    if not may_split:
        shares = {voice: {_likeliest(own): 1.0} for voice, own in shares.items()}
    same = _one_label_each(shares, sight)
    known = set(same) | set(sight.names if may_split else ())
    likely = {voice: _likely(own) for voice, own in shares.items()}
    labelled: dict[str, list[Span]] = defaultdict(list)
    for piece in pieces:
        own, ranked = shares.get(piece.speaker, {}), likely.get(piece.speaker, {})
        person = _speaker(piece, own, ranked) if own or may_split else piece.speaker
        person = person if person in known else next(iter(ranked), piece.speaker)
        labelled[same.get(person, person)].append(piece)
    corrected = [Speech(span.start, span.end, who) for who, spans in labelled.items() for span in merge_spans(spans)]
    used = {SIGNALS[piece.source] for piece in pieces if piece.is_clear and piece.leader[1] and piece.speaker in shares}
    speakers = {person: same.get(person, person) for person in known if same.get(person, person) in labelled}
    return Matched(sorted(corrected), speakers, tuple(sorted(used)))


def faces_of_speakers(speech: Sequence[Speech], sight: Sight) -> dict[str, str]:
    """Where the speakers are known already, return only which of them each seen person is."""
    if not sight.faces and not sight.highlights:
        return {}
    shares = _shares(list(pieces_of(speech, sight)))
    votes = sorted((share, person, speaker) for speaker, own in shares.items() for person, share in own.items())
    named = {name: name for name in {span.speaker for span in speech} & set(sight.names)}
    return {person: speaker for share, person, speaker in votes if share >= MIN_SHARE and speaker not in named} | named


def _likeliest(shares: dict[str, float]) -> str:
    return max(shares, key=lambda person: shares[person])


def _shares(pieces: list[Piece]) -> Shares:
    """Say, for each voice, who is behind it: none, one, or several whom the sound could not tell apart."""
    votes: Shares = defaultdict(lambda: defaultdict(float))
    seen: dict[str, float] = defaultdict(float)
    # A tile on its own may have been pinned, so it has no say over a voice that a border has answered.
    answered = {piece.speaker for piece in pieces if piece.source == "border" and piece.sure}
    for piece in pieces:
        if piece.source == "alone" and piece.speaker in answered:
            continue
        if piece.is_clear:
            seen[piece.speaker] += piece.duration
            person, lead = piece.leader
            if lead >= FAINT:
                votes[piece.speaker][person] += lead * piece.duration
        elif piece.caller:
            votes[piece.speaker][piece.caller] += piece.duration
    return {
        voice: {person: seconds / total for person, seconds in own.items()}
        for voice, own in votes.items()
        if (total := sum(own.values())) >= max(MIN_VOTES_S, MIN_OWNED * seen[voice])
    }


def _likely(shares: dict[str, float]) -> dict[str, float]:
    """Keep those who may be behind a voice, the likeliest first."""
    ranked = sorted(shares.items(), key=lambda pair: -pair[1])
    return dict([pair for pair in ranked if pair[1] >= MIN_SHARE] or ranked)


def _speaker(piece: Piece, shares: dict[str, float], likely: dict[str, float]) -> str:
    if piece.caller and (piece.source == "border" or piece.caller in shares):
        return piece.caller
    if not likely:
        return piece.speaker
    is_usual_one_still = piece.evidence.get(next(iter(likely)), 1) < STILL
    if (person := piece.sure) and (piece.source == "border" or person in shares or is_usual_one_still):
        return person
    unseen = STILL * (piece.source == "lips")
    # After many cuts a voice has hundreds of labels. Of those out of sight, only the likeliest can win.
    rivals = [*islice(likely, len(piece.evidence) + 1), *(one for one in piece.evidence if one in likely)]
    return max(rivals, key=lambda one: likely[one] ** 0.5 * (piece.evidence.get(one, unseen) + STILL))


def _one_label_each(shares: Shares, sight: Sight) -> dict[str, str]:
    """A face without a tag gets a new label at each cut. Those with one voice that are never seen together are one."""
    steps: dict[str, list[slice]] = defaultdict(list)
    for face in sight.faces:
        steps[face.person].append(face.steps)
    count = max((face.steps.stop for face in sight.faces), default=0)
    is_seen: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(count, bool))
    names = set(sight.names)
    main: dict[str, tuple[float, str]] = {}
    for voice, own in shares.items():
        main |= {person: max(main.get(person, (0, "")), (share, voice)) for person, share in own.items()}
    same: dict[str, str] = {}
    behind: dict[str, list[str]] = defaultdict(list)
    for person in sorted(main, key=lambda person: (person not in names, -main[person][0])):
        others = behind[main[person][1]]
        apart = (other for other in others if not any(is_seen[other][own].any() for own in steps[person]))
        same[person] = label = person if person in names else next(apart, person)
        for shown in steps[person]:
            is_seen[label][shown] = True
        for voice in (voice for voice, own in shares.items() if person in own and label not in behind[voice]):
            behind[voice].append(label)
    return same
