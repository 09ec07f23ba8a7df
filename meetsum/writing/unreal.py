"""Tell what is no task, by its wording: work that is done, only imagined, or over within the call."""

import re

from meetsum.writing.wording import content, sentences

_TO_COME = re.compile(
    r"'(?:ll|d|m|re)\b|\b(?:will|shall|would|can|could|should|must|going|gonna|let|need\w*|please|want\w*|plan\w*"
    r"|hop\w+|try\w*|yet|still|next|tomorrow|by|to)\b",
    re.IGNORECASE,
)
_DONE = re.compile(
    r"\b(?:I|we)(?:'ve| have)? (?:already |just )?(?:\w{2,}[^e]ed|did|went|sent|rang|wrote|made)\b", re.IGNORECASE
)
_TO_THE_CHAT = r"\b(?:in|to|into) the (?:\w+ )?chat(?= ?[,.?!]|$| (?:now|an?|the|and|for|so|after\w*|here)\b)"
_IN_THE_CALL = re.compile(rf"{_TO_THE_CHAT}|\bshare (?:\w+ )?screen\b", re.IGNORECASE)
_AT_ONCE = re.compile(
    rf"\b(?:I(?:'ll| will|'m| am)|let me)\b,?[^,.?!]{{0,100}}(?:{_TO_THE_CHAT}"
    r"|\bin (?:\w+ ){1,2}sec(?:ond)?s?(?=[,.?!]|$)|\blater in (?:my|this|the) (?:meeting|call|presentation))",
    re.IGNORECASE,
)
_IMAGINED = re.compile(r"\bif (?:only )?(?:I|we) (?:had|were|won|was)\b[^.?!]*\b(?:I|we)(?:'d| would)\b", re.IGNORECASE)


def is_unreal(task: str, turn: str) -> bool:
    if _IN_THE_CALL.search(task):
        return True
    subject = content(task)
    shares = {sentence: len(content(sentence) & subject) for sentence in sentences(turn)}
    most = max(shares.values(), default=0)
    spoken = [sentence for sentence, share in shares.items() if share == most]
    if most and all(map(_AT_ONCE.search, spoken)):
        return True
    if 2 * most < len(subject):  # the task is named in another turn, and this one only takes it on
        return False
    return all(map(_IMAGINED.search, spoken)) or (all(map(_DONE.search, spoken)) and not _TO_COME.search(turn))
