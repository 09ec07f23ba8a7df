"""Check: a line may hold only what its evidence says."""

import re
from dataclasses import replace
from itertools import pairwise

from meetsum.writing.lines import LABEL, Line, mentioned, with_mentions
from meetsum.writing.requests import Entry, Excerpt, Request, Said
from meetsum.writing.wording import DATE_WORDS, FUNCTION_WORDS, NUMBER_WORDS, as_sentence, content, stem, words

MAX_WORDS = 40
MAX_QUOTE_WORDS = 35
MIN_CONTENT_WORDS = 2
WORDS_PER_UNSAID = 7  # a long line may put one word of its own
# Words that minutes use about a meeting, though nobody said them in it.
MINUTES_WORDS = content(
    """agreed rejected deferred decided decision decide postponed instead rather next meeting discussed proposal
    proposed person team made make take taken given kept keep need needs use used put stay remain held set later
    unclear unknown unresolved"""
)
_IRREGULAR = {
    "bought": "buy", "brought": "bring", "built": "build", "chosen": "choose", "dealt": "deal", "drawn": "draw",
    "found": "find", "left": "leave", "lost": "lose", "paid": "pay", "rung": "ring", "sent": "send", "sold": "sell",
    "sought": "seek", "spent": "spend", "taught": "teach", "told": "tell", "written": "write", "broken": "break",
}  # fmt: skip
_SENTENCE_END = re.compile(r"(?<=[.?!।؟])(?<!\b[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!\bMrs\.)\s+|(?<=[。？！])")
_THING = re.compile(r"\b(?:the|an?) (\w+)", re.IGNORECASE)
_FIGURES = NUMBER_WORDS | DATE_WORDS | {"one", "first", "second"}
_SIGNS = {"£": "pound|quid", "$": "dollar|buck", "€": "euro", "%": "per ?cent"}
OWNER_REACH = 3  # turns from the marked one, within which someone who answers a request speaks


def grounded(entry: Entry, request: Request, score: float) -> Line | None:
    """Cite the turns that the entry's words come from; None if it holds a fact, or many words, that they lack."""
    excerpt, text = request.excerpt, LABEL.sub(" ", entry.text)
    labels = {said.speaker for said in excerpt}
    if any(f"Person{number}" not in labels for number in LABEL.findall(entry.text)):
        return None
    wanted = content(text)
    unsaid = _unsaid(text.partition(" ")[2] if request.task == "action" else text, excerpt)
    if (
        len(text.split()) > MAX_WORDS
        or len(wanted) < MIN_CONTENT_WORDS
        or len(unsaid) > len(wanted) // WORDS_PER_UNSAID
    ):
        return None
    if unsaid & content(" ".join(_THING.findall(text))):  # the word of its own may be a verb, never a thing
        return None
    if not facts(text) <= _spoken(excerpt) or _stutters(text) or _has_unsaid_sign(text, excerpt):
        return None
    # Any first word has a capital, so it may be a name; only an action starts with a verb of the writer's choice.
    if request.task != "action" and _unsaid(LABEL.sub("the", entry.text).partition(" ")[0], excerpt):
        return None
    owner, dated = _owner(entry.owner, excerpt), _dated(entry.due, excerpt)
    due = entry.due if dated else None
    title = entry.title if entry.title and _fits_as_title(entry.title, excerpt) else None
    worded = with_mentions(as_sentence(entry.text), excerpt)
    owner = owner and with_mentions(owner, excerpt)
    evidence = _evidence(f"{text} {owner or ''}", excerpt) + dated + mentioned(f"{worded} {owner or ''}")
    return Line(request.task, worded, tuple(dict.fromkeys(evidence)), score, entry.status, owner, due, title)


def title_alone(request: Request, entry: Entry) -> Line | None:
    fits = entry.title and _fits_as_title(entry.title, request.excerpt)
    return Line("topic", "", (request.excerpt[0].index,), 0, title=entry.title) if fits else None


def as_quotation(request: Request, entry: Entry, score: float) -> Line | None:
    """Fall back on the speaker's own sentences: those of the marked turn that are most like the failed line."""
    said = next(said for said in request.excerpt if said.marked)
    line = quotation(said, content(entry.text), score)
    if len(content(line.text)) <= MIN_CONTENT_WORDS:  # "Yes, do that" tells a reader nothing
        return None
    alone = (said,)
    owner = _owner(entry.owner, alone)
    owner = owner and with_mentions(owner, alone)
    return replace(
        line, task=request.task, status=entry.status, owner=owner, due=entry.due if _dated(entry.due, alone) else None
    )


def quotation(said: Said, subject: set[str], score: float) -> Line:
    sentences = _SENTENCE_END.split(said.text.replace("\ue000", ""))
    best = max(range(len(sentences)), key=lambda at: (len(content(sentences[at]) & subject), len(sentences[at])))
    parts = sentences[best].split()
    # The next sentence may take this one back, and the one before may name its subject.
    for after in sentences[best + 1 : best + 2]:
        moves_on = after.endswith("?") or (len(after.split()) < 2 and not after.lower().startswith("no"))
        parts += after.split() if not moves_on and len(parts) + len(after.split()) <= MAX_QUOTE_WORDS else []
    for before in sentences[max(0, best - 1) : best]:
        parts = before.split() + parts if len(parts) + len(before.split()) <= 0.8 * MAX_QUOTE_WORDS else parts
    text = " ".join(parts[:MAX_QUOTE_WORDS]) + " …" * (len(parts) > MAX_QUOTE_WORDS)
    return Line("point", as_sentence(text), (said.index,), score, quoted=True)


def _spoken(excerpt: Excerpt) -> set[str]:
    return {word for said in excerpt for word in words(said.text)}


def _unsaid(text: str, excerpt: Excerpt) -> set[str]:
    said = {stem(_IRREGULAR.get(word, word)) for word in _spoken(excerpt)}
    written = {stem(_IRREGULAR.get(word, word)) for word in words(text) if word not in FUNCTION_WORDS}
    return written - said - MINUTES_WORDS


def facts(text: str) -> set[str]:
    """Return the names, numbers and dates, which must have been said to the letter."""
    names = [word for word in re.findall(r"(?<=[^.!?] )[^\W\d_]+", " ".join(text.split())) if word != word.lower()]
    figures = [word for word in words(text) if word[0].isdigit() or word in _FIGURES]
    return {*words(" ".join(names)), *figures} - {"i"}


def _has_unsaid_sign(text: str, excerpt: Excerpt) -> bool:
    spoken = " ".join(said.text for said in excerpt).lower()
    return any(sign in text and sign not in spoken and not re.search(word, spoken) for sign, word in _SIGNS.items())


def _stutters(text: str) -> bool:
    said = words(text)
    runs = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    return len(set(runs)) < len(runs) or any(a == b and a not in _FIGURES and a.isalpha() for a, b in pairwise(said))


def _fits_as_title(title: str, excerpt: Excerpt) -> bool:
    return (
        not LABEL.search(title)
        and len(_unsaid(title, excerpt)) < len(content(title))
        and facts(title) <= _spoken(excerpt)
    )


def _owner(owner: str | None, excerpt: Excerpt) -> str | None:
    anchor = next((said.index for said in excerpt if said.marked), 0)
    if not owner or any(said.speaker == owner and abs(said.index - anchor) <= OWNER_REACH for said in excerpt):
        return owner
    named = set(words(owner)) - FUNCTION_WORDS
    return owner if named and named <= _spoken(excerpt) and not LABEL.search(owner) else None


def _dated(due: str | None, excerpt: Excerpt) -> list[int]:
    """Return the turn nearest the marked one that holds the due date, if any does."""
    anchor = next((said.index for said in excerpt if said.marked), 0)
    phrase = re.sub(r"^(?:by|on) ", "", " ".join(words(due or "")))
    turns = [said.index for said in excerpt if phrase and f" {phrase} " in f" {' '.join(words(said.text))} "]
    return sorted(turns, key=lambda turn: abs(turn - anchor))[:1]


def _evidence(text: str, excerpt: Excerpt) -> list[int]:
    """Cite the marked turn, then as few others as cover the line's words, facts before all."""

    def marks(text: str) -> set[str]:
        return content(text) | {f"={word}" for word in words(text)}

    wanted = content(text) - MINUTES_WORDS | {f"={fact}" for fact in facts(text)}
    cited = [said for said in excerpt if said.marked]
    wanted -= marks(cited[0].text) if cited else set()
    while True:
        best = max(reversed(excerpt), key=lambda said: len(marks(said.text) & wanted))
        if cited and not marks(best.text) & wanted:
            return [said.index for said in cited]
        cited.append(best)
        wanted -= marks(best.text)
