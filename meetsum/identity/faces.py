"""Match voices to the people in the picture, and correct who spoke where the picture is sure."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from meetsum.identity.speaking import lips, marks, mean_during
from meetsum.meeting import Span, Speech, Track, merge_spans
from meetsum.sight import STEP_S, Highlight, Sight, steps_of

MAX_PIECE_S = 3.0
MIN_SURE_S = 1.2  # a call does not mark a murmur, nor do lips show it
FAINT, SURE = 0.15, 0.45  # leads in evidence: the first casts a vote, the second corrects the sound
MIN_VOTES_S = 0.8
MIN_SHARE = 0.1  # of a voice's time, for someone to be one of the people behind it
MIN_OWNED = 0.2  # and for anyone to be
STILL = 0.2
SLIVER_S, ONSET_S = 0.7, 0.45


@dataclass(frozen=True)
class Matched:
    speech: list[Speech]
    speakers: dict[str, str]  # each seen person who spoke -> their label in `speech`
    signals: tuple[str, ...]


@dataclass(frozen=True)
class _Piece(Speech):
    evidence: dict[str, float]  # for each person in sight, from 0 to 1
    is_marked: bool
    is_overlapped: bool
    caller: str | None  # whom the call marked just as this voice set in

    @property
    def leader(self) -> tuple[str, float]:
        """The person with the most evidence, and their lead over anyone else."""
        (person, best), (_, second) = [*Counter(self.evidence).most_common(2), ("", 0), ("", 0)][:2]
        return person, best - second

    @property
    def sure(self) -> str | None:
        person, lead = self.leader
        return person if lead >= SURE and self.duration >= MIN_SURE_S else None


def match_faces(speech: Sequence[Speech], sight: Sight) -> Matched:
    """Return the speech with a seen person's name or label wherever they are found to speak it."""
    if not sight.faces and not sight.highlights:
        return Matched(list(speech), {}, ())
    highlights = marks(sight, speech)
    pieces = list(_pieces(speech, highlights, lips(sight, speech)))
    shares = _shares(pieces)
    same = _one_label_each(shares, sight)
    names = set(sight.names)
    labelled: dict[str, list[Span]] = defaultdict(list)
    for piece in pieces:
        person = _speaker(piece, shares[piece.speaker])
        person = person if person in same or person in names else piece.speaker  # a face that no voice fits
        labelled[same.get(person, person)].append(piece)
    corrected = [Speech(span.start, span.end, who) for who, spans in labelled.items() for span in merge_spans(spans)]
    people = {face.person for face in sight.faces} | {one.speaker for one in highlights}
    used = {
        "highlighted tiles" if p.is_marked else "lip movement"
        for p in pieces
        if p.caller or (p.evidence and shares[p.speaker])
    }
    speakers = {person: same.get(person, person) for person in people if same.get(person, person) in labelled}
    return Matched(sorted(corrected), speakers, tuple(sorted(used)))


def faces_of_speakers(speech: Sequence[Speech], sight: Sight) -> dict[str, str]:
    """Where the speakers are known already, return only which of them each seen person is."""
    shares = _shares(list(_pieces(speech, marks(sight, speech), lips(sight, speech))))
    votes = sorted((share, person, speaker) for speaker, own in shares.items() for person, share in own.items())
    named = {span.speaker: span.speaker for span in speech if span.speaker in sight.names}
    return {person: speaker for share, person, speaker in votes if share >= MIN_SHARE and speaker not in named} | named


def _pieces(speech: Sequence[Speech], highlights: list[Highlight], mouths: Mapping[str, Track]) -> Iterator[_Piece]:
    steps = ceil(max((span.end for span in [*speech, *highlights]), default=0) / STEP_S) + 1
    lit = {person: Track(marked, STEP_S) for person, marked in steps_of(highlights, steps).items()}
    voices = Track(np.sum(list(steps_of(speech, steps).values()), axis=0), STEP_S)
    highlights = sorted(highlights)
    moves = [one.start for one in highlights]
    for span in speech:
        inside = moves[bisect_right(moves, span.start + SLIVER_S) : bisect_left(moves, span.end - SLIVER_S)]
        for first, last in pairwise([span.start, *dict.fromkeys(inside), span.end]):
            for start, end in pairwise(np.linspace(first, last, ceil((last - first) / MAX_PIECE_S) + 1).tolist()):
                piece = Span(start, end)
                marked = {person: share for person, track in lit.items() if (share := track.during(piece).mean())}
                moving = {} if marked else {person: mean_during(track, piece) for person, track in mouths.items()}
                evidence = {who: max(0.0, value) for who, value in (marked or moving).items() if np.isfinite(value)}
                caller = _marked_for(span, highlights, moves) if start == span.start else None
                yield _Piece(
                    start, end, span.speaker, evidence, bool(marked), voices.during(piece).mean() > 1.4, caller
                )


def _marked_for(span: Speech, highlights: list[Highlight], starts: list[float]) -> str | None:
    near = highlights[bisect_left(starts, span.start - ONSET_S) : bisect_right(starts, span.start + ONSET_S)]
    return near[0].speaker if len(near) == 1 and near[0].overlap(span) >= 0.5 * min(span.duration, 2) else None


def _shares(pieces: list[_Piece]) -> dict[str, dict[str, float]]:
    """Say, for each voice, who is behind it: none, one, or several whom the sound could not tell apart."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    seen: dict[str, float] = defaultdict(float)
    for piece in pieces:
        if piece.duration >= MIN_SURE_S and not piece.is_overlapped and piece.evidence:
            seen[piece.speaker] += piece.duration
            person, lead = piece.leader
            if lead >= FAINT:
                votes[piece.speaker][person] += lead * piece.duration
        elif piece.caller:
            votes[piece.speaker][piece.caller] += piece.duration
    shares: dict[str, dict[str, float]] = defaultdict(dict)
    for voice, own in votes.items():
        if (total := sum(own.values())) >= max(MIN_VOTES_S, MIN_OWNED * seen[voice]):
            shares[voice] = {person: seconds / total for person, seconds in own.items()}
    return shares


def _speaker(piece: _Piece, shares: dict[str, float]) -> str:
    likely = {person: share for person, share in shares.items() if share >= MIN_SHARE} or shares
    if piece.caller or not likely:
        return piece.caller or piece.speaker
    if (person := piece.sure) and not piece.is_overlapped:
        usual = max(likely, key=lambda one: likely[one])
        if piece.is_marked or person in likely or piece.evidence.get(usual, 1) < STILL:
            return person
    return max(
        likely, key=lambda one: likely[one] ** 0.5 * (piece.evidence.get(one, STILL * (not piece.is_marked)) + STILL)
    )


def _one_label_each(shares: dict[str, dict[str, float]], sight: Sight) -> dict[str, str]:
    """A face without a tag gets a new label at each cut. Those with one voice that are never seen together are one."""
    steps: dict[str, list[Span]] = defaultdict(list)
    for face in sight.faces:
        steps[face.person].append(Span(face.first, face.steps.stop))
    names = set(sight.names)
    main: dict[str, tuple[float, str]] = {}
    for voice, own in shares.items():
        main |= {person: max(main.get(person, (0, "")), (share, voice)) for person, share in own.items()}
    same: dict[str, str] = {}
    for person in sorted(main, key=lambda person: (person not in names, -main[person][0])):
        behind = shares[main[person][1]]
        others = sorted({same[other] for other in behind if other in same}, key=lambda other: -behind.get(other, 0))
        apart = (other for other in others if not any(a.overlap(b) for a in steps[person] for b in steps[other]))
        same[person] = person if person in names else next(apart, person)
        steps[same[person]] = list({*steps[same[person]], *steps[person]})
    return same
