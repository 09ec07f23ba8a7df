"""Work out anonymous speakers' names from what is said. A wrong name is worse than none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from meetsum.english import COMMON, EVERYDAY, frequency
from meetsum.identity.renaming import relabel
from meetsum.meeting import Meeting, Turn

INTRODUCES, ANSWERS, HINT = 6, 2, 1  # what each clue is worth
ENOUGH = 2
MIN_LEAD = 2  # times the support of any rival reading
MIN_ANSWER_WORDS = 5  # anyone may say "yeah"
MAX_WAIT_S = 8.0  # for an answer

_ANONYMOUS = re.compile(r"(?i:speaker)[ _]?(?:\d+|[A-Z])")
_WORD = r"[A-ZÀ-ÖØ-ÞĀ-Ž](?:['’][A-Z])?[^\W\d_]{1,24}(?:-[A-Z][^\W\d_]{1,24})?(?![\w'’-])"
_NAME = rf"(?P<name>{_WORD})"
_FULL_NAME = rf"(?P<name>{_WORD}(?: {_WORD})?)"
_OPENERS = (
    "and|so|okay|ok|right|now|well|yes|yeah|um|uh|oh|but|then|sorry"
    "|hi|hello|hey|everyone|all|good|morning|afternoon|evening"
)
_LEAD_IN = rf"(?:^|[.?!] )(?i:(?:{_OPENERS}),? ){{0,4}}"
_REQUEST = (
    r"(?:(?:can|could|would|will|do|did|are|have|were) you|what(?:['’]s)?|how|where"
    r"|anything|any|your?|go ahead|go on|over to you|please)\b"
)
_INTRODUCTIONS = [
    re.compile(rf"(?<!said )(?<!says )(?<!thinks )(?<!thought )\b[Mm]y name(?: is|['’]s) (?:u[hm],? )?{_FULL_NAME}"),
    re.compile(rf"{_LEAD_IN}I(?:['’]m| am) {_FULL_NAME}(?=$|[.,] |[.,]$| (?:and I|from|I['’]m|the)\b)"),
    re.compile(rf"^(?i:(?:hi|hello|hey|good \w+)(?: everyone| all)?[,.] )[Tt]his is {_FULL_NAME}(?= from\b)"),
    re.compile(rf"{_LEAD_IN}(?:(?:[Tt]his is|[Ii]t['’]s) )?{_FULL_NAME} (?:here|speaking)(?=[.,]|$)"),
]
_ADDRESSES = [
    re.compile(rf"{_LEAD_IN}{_NAME}(?:,? {_REQUEST}[^.?!]*[.?!]?|\?|, [^.?!]*\?)$"),
    re.compile(rf"\b(?:[Yy]our?|[Gg]o ahead|[Gg]o on)\b[^.?!]{{0,80}}, {_NAME}\?$"),
    re.compile(rf"\b(?:[Oo]ver to you|[Gg]o ahead|[Gg]o on|about you),? {_NAME}[.?!]?$"),
]
_THANKS = re.compile(rf"{_LEAD_IN}(?i:thanks|thank you|cheers),? {_NAME}")
_NOT_NAMES = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber"
    r"|chair\w*|madam|sir|mrs?|ms|miss|dr|doctor|professor|councillor|bursar|coach|chef|boss|father|pastor|reverend|captain"
    r"|speaker|president|secretary|treasurer|manager|marketing|design\w*|interface|finance|sales|everyone|everybody|anyone|anybody|folks"
    r"|alexa|siri|u[hm]+|mm+|hm+|erm?|german|french|dutch|greek|swiss|welsh|catholic|muslim|hindu",
    re.IGNORECASE,
)
_ADJECTIVE = re.compile(r"\w\w(?:ish|ese|ing|ally|ican|ian)$")  # "I'm Irish", but only if the dictionary has it

Clue = tuple[str, str, int]  # speaker, name, worth


def is_anonymous(label: str) -> bool:
    return bool(_ANONYMOUS.fullmatch(label))


def infer_names(meeting: Meeting) -> Meeting:
    """Name each "Speaker N" who gives their name, or who is plainly addressed by one and answers."""
    labels = {turn.speaker for turn in meeting.turns if turn.speaker}
    anonymous = {label for label in labels if is_anonymous(label)}
    if not anonymous or not meeting.in_english:
        return meeting
    words = Counter(word for turn in meeting.turns for word in re.findall(r"[^\W\d_]+", turn.text))
    mid_sentence = Counter(word for turn in meeting.turns for word in re.findall(rf"(?<=[a-z,] ){_WORD}", turn.text))

    def is_name(word: str) -> bool:
        if word.isupper() or _NOT_NAMES.fullmatch(word) or (_ADJECTIVE.search(word) and frequency(word)):
            return False
        if frequency(word) >= COMMON:  # "Mark" and "Bill", but not "Right"
            return frequency(word) < EVERYDAY and 2 * mid_sentence[word] >= words[word] + words[word.lower()]
        return mid_sentence[word] > 0 or not words[word.lower()]

    support: dict[str, Counter[str]] = defaultdict(Counter)  # first name -> speaker -> worth
    full_names: dict[tuple[str, str], str] = {}
    for speaker, name, worth in _clues(_joined(meeting.turns)):
        first, *rest = name.split()
        if is_name(first):
            support[first][speaker] += worth
            if rest and is_name(rest[0]):
                full_names.setdefault((speaker, first), name)
    for turn in meeting.turns:
        # People seldom say their own name, and each time that they do counts against it.
        for name in support.keys() & set(re.findall(r"[^\W\d_]+", turn.text)):
            support[name][turn.speaker or ""] -= 1
    # A word seen with a capital only where a sentence starts needs more than one answer to count as a name.
    doubtful = {name for name in support if not mid_sentence[name] and (frequency(name) or words[name] < 2)}
    taken = {part.casefold() for label in labels for part in re.findall(r"\w+", label)}
    names = {
        speaker: full_names.get((speaker, name), name)
        for name, speakers in support.items()
        for speaker in anonymous & speakers.keys()
        if name.casefold() not in taken
        and speakers[speaker] >= ENOUGH + (name in doubtful)
        and _is_clear(speaker, name, support)
    }
    return relabel(meeting, names, inferred=True)


def _is_clear(speaker: str, name: str, support: dict[str, Counter[str]]) -> bool:
    worth = support[name][speaker]
    rivals = [other for label, other in support[name].items() if label != speaker]
    rivals += [speakers[speaker] for other_name, speakers in support.items() if other_name != name]
    return worth >= MIN_LEAD * max(rivals, default=0)


def _joined(turns: Sequence[Turn]) -> list[Turn]:
    """Join each run of one person's turns."""
    runs = [list(run) for _, run in groupby(turns, key=lambda turn: turn.speaker)]
    return [Turn(run[0].start, run[-1].end, "", run[0].speaker, _sentences(run)) for run in runs]


def _sentences(turns: Sequence[Turn]) -> str:
    """Join texts, with the full stop that is missing where a turn breaks off and the next starts afresh."""
    return re.sub(r"(?<=\w)\n(?=[A-Z])", ". ", "\n".join(turn.text for turn in turns)).replace("\n", " ")


def _clues(turns: Sequence[Turn]) -> Iterator[Clue]:
    for before, turn, after in zip([None, *turns], turns, [*turns[1:], None], strict=False):
        if turn.speaker is None:
            continue
        for name in {match["name"] for pattern in _INTRODUCTIONS for match in pattern.finditer(turn.text)}:
            yield turn.speaker, name, INTRODUCES
        ending = turn.text if len(turn.text) < 300 else "…" + turn.text[-300:]
        for name in {match["name"] for pattern in _ADDRESSES if (match := pattern.search(ending))}:
            if after and after.speaker and after.start - turn.end <= MAX_WAIT_S and name not in after.text:
                yield after.speaker, name, ANSWERS if len(after.text.split()) >= MIN_ANSWER_WORDS else HINT
        if before and before.speaker and (match := _THANKS.match(turn.text)):
            yield before.speaker, match["name"], HINT
