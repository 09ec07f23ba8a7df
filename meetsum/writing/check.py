"""Check: a line may hold only what its evidence says."""

import re
from dataclasses import replace

from meetsum.writing.lines import LABEL, Line, mentioned, with_mentions
from meetsum.writing.requests import Entry, Excerpt, Request, Said
from meetsum.writing.wording import DATE_WORDS, FUNCTION_WORDS, NUMBER_WORDS, as_sentence, content, stem, words

MAX_WORDS = 40
MAX_QUOTE_WORDS = 35
MIN_CONTENT_WORDS = 2
# Words that minutes use about a meeting, though nobody said them in it.
MINUTES_WORDS = content(
    """agreed rejected deferred decided decision decide postponed instead rather next meeting discussed proposal
    proposed person team made make take taken given kept keep need needs use used put stay remain held set later"""
)
_IRREGULAR = {
    "bought": "buy", "brought": "bring", "built": "build", "chosen": "choose", "dealt": "deal", "drawn": "draw",
    "found": "find", "left": "leave", "lost": "lose", "paid": "pay", "rung": "ring", "sent": "send", "sold": "sell",
    "sought": "seek", "spent": "spend", "taught": "teach", "told": "tell", "written": "write", "broken": "break",
}  # fmt: skip
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")


def grounded(entry: Entry, request: Request, score: float) -> Line | None:
    """Cite the turns that the entry's words come from; None if it holds a fact, or many words, that they lack."""
    excerpt, text = request.excerpt, LABEL.sub(" ", entry.text)
    labels = {said.speaker for said in excerpt}
    if any(f"Person{number}" not in labels for number in LABEL.findall(entry.text)):
        return None
    wanted = content(text)
    unsaid = _unsaid(text, excerpt)
    if len(text.split()) > MAX_WORDS or len(wanted) < MIN_CONTENT_WORDS or len(unsaid) > (len(wanted) + 2) // 6:
        return None
    if not _facts(text) <= _spoken(excerpt) or _stutters(text):
        return None
    owner, due = _owner(entry.owner, excerpt), _due(entry.due, excerpt)
    title = entry.title if entry.title and _fits_as_title(entry.title, excerpt) else None
    worded = with_mentions(as_sentence(entry.text), excerpt)
    owner = owner and with_mentions(owner, excerpt)
    evidence = _evidence(f"{text} {due or ''} {owner or ''}", excerpt) + mentioned(f"{worded} {owner or ''}")
    return Line(request.task, worded, tuple(dict.fromkeys(evidence)), score, entry.status, owner, due, title)


def as_quotation(request: Request, entry: Entry, score: float) -> Line | None:
    """Fall back on the speaker's own sentences: those of the marked turn that are most like the failed line."""
    said = next(said for said in request.excerpt if said.marked)
    line = quotation(said, content(entry.text), score)
    if len(content(line.text)) <= MIN_CONTENT_WORDS:  # "Yes, do that" tells a reader nothing
        return None
    alone = (said,)
    owner = _owner(entry.owner, alone)
    owner = owner and with_mentions(owner, alone)
    return replace(line, task=request.task, status=entry.status, owner=owner, due=_due(entry.due, alone))


def quotation(said: Said, subject: set[str], score: float) -> Line:
    sentences = [sentence for sentence in _SENTENCE_END.split(said.text.replace("\ue000", "")) if sentence] or [""]
    best = max(sentences, key=lambda sentence: (len(content(sentence) & subject), len(sentence)))
    parts = best.split()
    text = " ".join(parts[:MAX_QUOTE_WORDS]) + " …" * (len(parts) > MAX_QUOTE_WORDS)
    return Line("point", as_sentence(text), (said.index,), score, quoted=True)


def _spoken(excerpt: Excerpt) -> set[str]:
    return {word for said in excerpt for word in words(said.text)}


def _unsaid(text: str, excerpt: Excerpt) -> set[str]:
    said = {stem(_IRREGULAR.get(word, word)) for word in _spoken(excerpt)}
    written = {stem(_IRREGULAR.get(word, word)) for word in words(text) if word not in FUNCTION_WORDS}
    return written - said - MINUTES_WORDS


def _facts(text: str) -> set[str]:
    """Return the names, numbers and dates, which must have been said to the letter."""
    names = [word for word in re.findall(r"(?<=[^.!?] )[^\W\d_]+", " ".join(text.split())) if not word.islower()]
    # Any first word has a capital, so there a name is told by the verb after it.
    names += re.findall(r"^\s*([^\W\d_]+)(?='s | (?:will|is|was|has|had|can|cannot|should|must)\b)", text)
    figures = [word for word in words(text) if word[0].isdigit() or word in NUMBER_WORDS or word in DATE_WORDS]
    return {word.lower() for word in names + figures} - FUNCTION_WORDS


def _stutters(text: str) -> bool:
    said = words(text)
    runs = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    return len(set(runs)) < len(runs)


def _fits_as_title(title: str, excerpt: Excerpt) -> bool:
    return len(_unsaid(title, excerpt)) < len(content(title)) and _facts(title) <= _spoken(excerpt)


def _owner(owner: str | None, excerpt: Excerpt) -> str | None:
    if not owner or owner in {said.speaker for said in excerpt}:
        return owner
    named = set(words(owner)) - FUNCTION_WORDS
    return owner if named and named <= _spoken(excerpt) and not LABEL.search(owner) else None


def _due(due: str | None, excerpt: Excerpt) -> str | None:
    spoken = [f" {' '.join(words(said.text))} " for said in excerpt]
    phrase = re.sub(r"^(?:by|on) ", "", " ".join(words(due or "")))
    return due if phrase and any(f" {phrase} " in text for text in spoken) else None


def _evidence(text: str, excerpt: Excerpt) -> list[int]:
    """Cite the marked turn, then as few others as cover the line's words, facts before all."""

    def marks(text: str) -> set[str]:
        return content(text) | {f"={word}" for word in words(text)}

    wanted = content(text) - MINUTES_WORDS | {f"={fact}" for fact in _facts(text)}
    cited = [said for said in excerpt if said.marked]
    wanted -= marks(cited[0].text) if cited else set()
    while True:
        best = max(reversed(excerpt), key=lambda said: len(marks(said.text) & wanted))
        if cited and not marks(best.text) & wanted:
            return [said.index for said in cited]
        cited.append(best)
        wanted -= marks(best.text)
