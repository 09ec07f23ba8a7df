"""Word a decision again when its status changes, for its sentence was written to say the old one."""

import re
from dataclasses import replace

from meetsum.minutes import STATUS_WORDS, Decision, says_status
from meetsum.review.edits import Misfit

_PROPOSAL = re.compile(r"The proposal “(.+)” was (?:rejected|deferred)\.")


def reworded(old: Decision, new: Decision) -> Decision:
    """What was typed or spoken stays as it is, and the exports put the status before it."""
    if old.status == new.status or new.quoted:
        return new
    is_typed = old.text != new.text
    outcome = rf"(.+ (?:was|were|is|are|ha(?:s|ve) been)) (?:{STATUS_WORDS[old.status]})(?:,? because .*|\.?)"
    if not is_typed and (match := _PROPOSAL.fullmatch(new.text)):
        return _as_proposal(replace(new, text=f"{match[1]}."))
    if not is_typed and (match := re.fullmatch(outcome, new.text)):
        return replace(new, text=f"{match[1]} {new.status}.")  # the reason was one for the old outcome
    if says_status(new.text, old.status) and not says_status(new.text, new.status):
        raise Misfit(f"Its text still says that it was {old.status}. Reword the text too.")
    return new if is_typed or says_status(new.text, new.status) else _as_proposal(new)


def _as_proposal(decision: Decision) -> Decision:
    if decision.status == "agreed":
        return decision
    return replace(decision, text=f"The proposal “{decision.text.removesuffix('.')}” was {decision.status}.")
