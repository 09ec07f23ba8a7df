"""The speakers' own words: for a line that fails its checks, or a language that the writer cannot write."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from meetsum.writing.assignment import assigned
from meetsum.writing.excerpts import excerpt_of
from meetsum.writing.facts import facts
from meetsum.writing.lines import Draft, DraftTopic, Line
from meetsum.writing.requests import Entry, Request, Said
from meetsum.writing.talk import Talk
from meetsum.writing.wording import FUNCTION_WORDS, as_sentence, content, sentences, stem, words

TITLE_WORDS = 3
MAX_QUOTE_WORDS = 35
MIN_QUOTE_STEMS = 3  # "Yes, do that" tells a reader nothing
MIN_ITEM_STEMS = 5
NOTE = (
    "The default writer writes English only, so these minutes quote the key turns. Decisions and actions were not "
    "looked for; a multilingual model given with --writer or --writer-url can find them."
)


def quoted_draft(
    talk: Talk, topics: Sequence[range], titles: Sequence[str | None], points: int, summary_lines: int
) -> Draft:
    drafted = [
        DraftTopic(
            turns[0], turns[-1], title or key_words(talk, turns), tuple(quoted_points(talk, turns, points)), False
        )
        for turns, title in zip(topics, titles, strict=True)
    ]
    summary = quoted_points(talk, range(len(talk.texts)), summary_lines)
    return Draft((), tuple(summary), tuple(drafted), (NOTE,), items_sought=False)


def quoted_points(talk: Talk, turns: Iterable[int], count: int) -> list[Line]:
    ranked = sorted(turns, key=lambda turn: -talk.importance[turn])
    best = ([turn for turn in ranked if len(talk.stems[turn]) >= MIN_QUOTE_STEMS] or ranked)[:count]
    return [_quotation(said, set(), float(talk.importance[said.index])) for said in excerpt_of(talk, best)]


def as_quotation(request: Request, entry: Entry, score: float) -> Line | None:
    """Quote the sentences most like a failed line: from the marked turn, or the one that it answers."""
    subject = content(entry.text)
    at = next(at for at, said in enumerate(request.excerpt) if said.marked)
    marked, before = request.excerpt[at], request.excerpt[max(0, at - 1)]
    is_answer = request.task == "action" and len(content(marked.text)) < MIN_QUOTE_STEMS
    line = _quotation(before if is_answer and content(before.text) & subject else marked, subject, score)
    shared = facts(line.text) & facts(entry.text) if request.in_english else set()  # these count twice
    if len(content(line.text)) + len(shared) < MIN_ITEM_STEMS:
        return None
    line = assigned(replace(line, task=request.task, status=entry.status), entry, request.excerpt)
    return replace(line, evidence=tuple(dict.fromkeys((*line.evidence, marked.index))))


def _quotation(said: Said, subject: set[str], score: float) -> Line:
    spoken = sentences(said.text.replace("\ue000", ""))
    best = max(range(len(spoken)), key=lambda at: (len(content(spoken[at]) & subject), len(spoken[at])))
    parts = spoken[best].split()
    # The next sentence may take this one back, and the one before may name its subject.
    for after in spoken[best + 1 : best + 2]:
        moves_on = after.endswith("?") or (len(after.split()) < 2 and not after.lower().startswith("no"))
        parts += after.split() if not moves_on and len(parts) + len(after.split()) <= MAX_QUOTE_WORDS else []
    for before in spoken[max(0, best - 1) : best]:
        parts = before.split() + parts if len(parts) + len(before.split()) <= 0.8 * MAX_QUOTE_WORDS else parts
    text = " ".join(parts[:MAX_QUOTE_WORDS]) + " …" * (len(parts) > MAX_QUOTE_WORDS)
    return Line("point", as_sentence(text), (said.index,), score, quoted=True)


def key_words(talk: Talk, turns: range) -> str:
    """Title a topic with the words that most set it apart from the rest of the meeting."""
    counts = Counter(word for turn in turns for word in words(talk.texts[turn]) if word not in FUNCTION_WORDS)
    # Length stands in for a stop list in any language: the commonest words are the shortest.
    worth = {w: n * talk.rarity[stem(w)] ** 2 * min(len(w), 9) ** 2 for w, n in counts.items() if w.isalpha()}
    best = sorted(worth, key=lambda word: -worth[word])[:TITLE_WORDS]
    return ", ".join(word[:20] for word in best).capitalize() or "Discussion"
