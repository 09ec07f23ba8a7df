"""Hold an action's owner and due date to what was said."""

import re
from dataclasses import replace

from meetsum.writing.lines import LABEL, Line, mentioned, with_mentions
from meetsum.writing.requests import Entry, Excerpt, Request
from meetsum.writing.wording import FUNCTION_WORDS, words

OWNER_REACH = 3  # turns from the marked one, within which someone who answers a request speaks
NEAR_TURNS = 10  # in a passage, an owner or a due date further off belongs to something else
_NOBODY = re.compile(r"(?i:(?:some|any|no) ?(?:one|body)|whoever|we|you|they|he|she)|I|It|The")
_EVERYONE = re.compile(
    r"\b(?:every(?:one|body)|(?:you|we) all|y'all|(?:all|each) of (?:you|us)|folks)\b", re.IGNORECASE
)
_VOLUNTEERING = re.compile(r"\bI(?:'ll| will|(?:'m| am) (?:going to|gonna))\b")
_A_TIME = re.compile(
    r"(?i)(?:(?:by|on|in|at|before|next|this|the|end|of|a) )*"
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to)day|week|month|tonight|tomorrow)(?: (?:at .*|morning|afternoon))?"
)
_OPENING_CAPITAL = re.compile(  # which only a sentence's start gave it
    r"^(?:By|On|In|At|Before|After|Within|When|Once|This|Next|Today|Tonight|Tomorrow)\b"
)
_NO_DATES = {"next", "then", "soon", "later"}
# Words beside a day that make it another day.
_BEFORE_DAY = r"(?:(?:a|one|two) weeks? (?:on|from) |(?:next|last) (?:week )?)?"
_AFTER_DAY = r"(?: (?:after next|(?:of )?next (?:week|month)|week\b))?"


def assigned(line: Line, entry: Entry, excerpt: Excerpt) -> Line:
    """Give the line the entry's owner and due date, as far as the excerpt bears them out, and cite their turns."""
    if _A_TIME.fullmatch(entry.owner or ""):  # a writer may leave out a field
        entry = replace(entry, owner=None, due=entry.due or entry.owner)
    parts = [_owner(part, excerpt) for part in re.split(r",? and (?=Person)|, (?=Person)", entry.owner or "")]
    owner = with_mentions(" and ".join(filter(None, parts)), excerpt) or None
    due, dated = _due(entry.due, excerpt)
    return replace(line, owner=owner, due=due, evidence=(*line.evidence, *dated, *mentioned(owner or "")))


def with_volunteer(entry: Entry, request: Request) -> Entry:
    """Among a passage's many speakers, a writer may miscount. Whoever says "I'll" outranks one who is nowhere near."""
    marked = next((said for said in request.excerpt if said.marked), None)
    is_lost = LABEL.fullmatch(entry.owner or "") and not _owner(entry.owner or "", request.excerpt)
    is_taken = request.is_passage and is_lost and marked and _VOLUNTEERING.search(marked.text)
    return replace(entry, owner=marked.speaker) if marked and is_taken else entry


def near_turns(request: Request) -> Excerpt:
    """Return the turns from which an owner and a due date may come."""
    if not request.is_passage:
        return request.excerpt
    return tuple(said for said in nearest_first(request.excerpt) if _steps(said.index, request.excerpt) <= NEAR_TURNS)


def nearest_first(excerpt: Excerpt) -> Excerpt:
    """Without a marked turn, start from the middle."""
    centre = next((said.index for said in excerpt if said.marked), excerpt[len(excerpt) // 2].index)
    return tuple(sorted(excerpt, key=lambda said: (abs(said.index - centre), said.index < centre)))


def _steps(index: int, excerpt: Excerpt) -> int:
    return abs(index - next((said.index for said in excerpt if said.marked), 0))


def _owner(owner: str, excerpt: Excerpt) -> str | None:
    if label := LABEL.fullmatch(owner):
        near = {said.speaker for said in excerpt if _steps(said.index, excerpt) <= OWNER_REACH}
        return owner if f"Person{label[1]}" in near else None
    if not owner or LABEL.search(owner) or _NOBODY.fullmatch(owner):
        return None
    spoken = " ".join(said.text for said in excerpt)
    if _EVERYONE.fullmatch(owner):
        return "Everyone" if _EVERYONE.search(spoken) else None
    if named := set(words(owner)) - FUNCTION_WORDS:
        return owner if (named - {"team"} or named) <= set(words(spoken)) else None
    # "Will", "Don" and "IT" are little words but for their capitals.
    is_name = not owner.islower() and re.search(rf"\b{re.escape(owner)}\b(?!'| (?:do|you)\b)", spoken)
    return owner if is_name else None


def _due(due: str | None, excerpt: Excerpt) -> tuple[str | None, list[int]]:
    """Return the due date, whole, and the turn nearest the marked one that says it."""
    lead, day = re.findall(r"(?is)^((?:by|on) |)(.*)", due or "")[0]
    if day.lower() not in _NO_DATES and (parts := re.findall(r"\d+|[^\W\d_]+", day)):
        phrase = r"\W*".join(parts)
        pattern = rf"(?i)(\bnot (?:by |on )?)?(?<![a-z0-9])({_BEFORE_DAY}){phrase}(?![a-z0-9])({_AFTER_DAY})"
        for said in sorted(excerpt, key=lambda said: _steps(said.index, excerpt)):
            for denied, before, after in re.findall(pattern, said.text):
                if not denied:
                    whole = f"{lead * (not before)}{before}{day}{after}"
                    return _OPENING_CAPITAL.sub(lambda word: word[0].lower(), whole), [said.index]
    return None, []
