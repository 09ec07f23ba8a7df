"""Keep a line's reason only if someone gave it. The reader joins any nearby remark to an outcome with "because"."""

import re
from itertools import pairwise

from meetsum.writing.requests import Excerpt, near_marked
from meetsum.writing.wording import content

REACH = 2  # turns from the marked one
SAID = 0.7  # of the reason's words
# A whole clause, its reason, and perhaps a further clause.
_REASONED = re.compile(
    r"(?P<outcome>.*?\b(?:is|are|was|were|will|has|have)\b.*?)(?<!only)(?<!partly)(?<!mainly)(?<! just)"
    r"(?:,? because |, (?:as|since) (?!(?:long|soon|well|far|much|of|is|an?|part|\w+ed)\b))"
    r"(?P<reason>[^,;]+?)(?P<rest>(?:;|, (?:and|but|so)) .*|\.?)"
)
_GIVES_ONE = re.compile(r"\b(?:because|'?cause|since|too|reason|due to|that's why)\b|, so\b", re.IGNORECASE)


def without_unsaid_reason(text: str, passage: Excerpt) -> str:
    if "not because" in text or not (parts := _REASONED.fullmatch(text)):
        return text
    outcome, reason, rest = parts.groups()
    is_marked = any(said.marked for said in passage)
    near = near_marked(passage, REACH) if is_marked else passage
    own = content(reason) - content(outcome)
    for spoken in (f"{one.text} {following.text}" for one, following in pairwise([*near, near[-1]])):
        is_about_it = is_marked or content(outcome) & content(spoken)
        if is_about_it and _GIVES_ONE.search(spoken) and len(own & content(spoken)) >= SAID * len(own):
            return text
    return outcome + rest
