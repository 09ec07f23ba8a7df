"""Hold a task that was read from a passage to the words with which someone takes it on, or is asked.

The reader words a suggestion as readily as a promise, and among many speakers it mistakes who asks for who is asked.
"""

import re
from dataclasses import replace

from meetsum.writing.lines import LABEL
from meetsum.writing.requests import Entry, Excerpt, near_marked

REACH = 1  # turn on each side of the marked one; transcripts cut a sentence into several
_ABOUT_TO = r"(?: \w+){0,2} (?:going to|gonna|about to|supposed to|meant to|due to|happy to|planning|aiming|hoping)"
_UNDERTAKES = rf"'ll|(?: \w+)? (?:will|shall|plan|hope|aim|intend|promise)|(?:'m|'re| am| are){_ABOUT_TO}"
_OFFER = re.compile(
    rf"\b(?:I|we)(?:{_UNDERTAKES}|(?:'m|'re| am| are)(?: \w+)? (?:\w+ing|on it|ready to))\b"
    r"|\bI(?: \w+)? (?:can|could|might|should|must|(?:have|need|got|want|wanted) to|gotta|wanna|volunteer)\b(?!'t)"
    r"|\b(?:let me|leave \w+ (?:with|to) me|(?:on|to|for) me|put me down|my (?:job|task|action|list|plan)"
    r"|will do|can do|mine|(?:happy|glad|willing) to|(?:my|our) \w+ (?:will|can|is going to))\b|^me\b",
    re.IGNORECASE,
)
_CAN = re.compile(r"\bwe can\b(?!'t)", re.IGNORECASE)  # an offer only with a date
_REQUEST = re.compile(
    r"\b(?:(?:can|could|would|will|do|did|don't) (?:you|someone|somebody|anyone)|who (?:can|could|will|wants)"
    r"|are you \w+ to|you(?:'ll|'re to| to)|(?:for|on|to|with) you|yours|your (?:job|task|action)|please"
    rf"|you(?: \w+)? (?:will|can|could|should|must|might|(?:need|have|want|got) to|wanna)|you(?:'re| are){_ABOUT_TO}"
    r"|if (?!I |we )(?:\w+ ){1,3}(?:can|could|would)|(?:great|good|nice|helpful) if"
    r"|ask(?:ing)?(?: \w+){1,3} to|remind\w*)\b",
    re.IGNORECASE,
)
# "Finance will send it", "it is going to be shared", "the clients should test it": but "we should" is only a view.
_ASSIGNMENT = re.compile(
    r"'ll\b|\b(?:will|going to|gonna|planned|expect\w*|action|let's|(?:on|up to|for) the(?: \w+){1,3} to)\b"
    r"|(?<!\bwe )(?<!\bit )\b(?:should|must|(?:needs?|has|have|is|are) to)\b",
    re.IGNORECASE,
)


def as_taken_on(task: Entry, passage: Excerpt) -> Entry | None:
    """Return None if nobody takes it on or is asked, and no owner if the one given only hands it out."""
    near = near_marked(passage, REACH)
    verb = re.escape(task.text.split()[0])
    order = re.compile(rf"(?:^|[,.?!] )(?:(?:and|so|then|just|do|you) )*{verb}\b", re.IGNORECASE)
    offering = {said.speaker for said in near if _OFFER.search(said.text)}
    offering |= {said.speaker for said in near if task.due and _CAN.search(said.text)}
    asking = {said.speaker for said in near if _REQUEST.search(said.text) or order.search(said.text)}
    assigning = {said.speaker for said in near if _ASSIGNMENT.search(said.text)}
    if not LABEL.fullmatch(task.owner or ""):
        return task if task.owner or offering or asking or assigning else None
    if task.owner in offering or (asking | assigning) - {task.owner}:
        return task
    return replace(task, owner=None) if asking else None
