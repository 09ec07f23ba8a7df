"""Check: a line may hold only what its evidence says."""

import re
from dataclasses import replace
from itertools import pairwise

from meetsum.english import frequency
from meetsum.terms import root
from meetsum.writing.assignment import assigned, near_turns, nearest_first
from meetsum.writing.facts import NUMERALS, facts, has_unsaid_sign, stated
from meetsum.writing.lines import LABEL, Line, mentioned, with_mentions
from meetsum.writing.requests import Entry, Excerpt, Request
from meetsum.writing.wording import DATE_WORDS, FUNCTION_WORDS, NEGATION, as_sentence, content, stem, words

MAX_WORDS = 40
MIN_CONTENT_WORDS = 2
WORDS_PER_UNSAID = 7  # a long line may put one word of its own
WORDS_PER_UNSAID_ELSEWHERE = 2  # we know no other language's endings and little words
# Words that minutes use about a meeting, though nobody said them in it.
MINUTES_WORDS = content(
    """agreed rejected deferred decided decision decide postponed instead rather next meeting discussed proposal
    proposed person team made make take taken given kept keep need needs use used put stay remain held set later
    unclear unknown unresolved"""
)
# The writer that reads passages is taught to tell a view as a view.
_REPORTING = re.compile(
    r"\b(?:suggested|argued|reported|presented|explained|raised|asked|preferred|favou?red|opposed|supported|objections?"
    r"|concerns?|questions?|whether|(?:left|remains?|remained) open|settled|group|others|several|participants|views"
    r"|differed)\b",
    re.IGNORECASE,
)
_IRREGULAR = {
    "bought": "buy", "brought": "bring", "built": "build", "chosen": "choose", "dealt": "deal", "drawn": "draw",
    "found": "find", "left": "leave", "lost": "lose", "paid": "pay", "rung": "ring", "sent": "send", "sold": "sell",
    "sought": "seek", "spent": "spend", "taught": "teach", "told": "tell", "written": "write", "broken": "break",
}  # fmt: skip
_THING = re.compile(r"\b(?:the|an?) (\w+)", re.IGNORECASE)
_THE_TEAM = re.compile(  # as a whole subject, which nothing later agrees with
    r"(?:^|(?<=, ))[Tt]he teams? (?=will\b|would\b)(?!.*\b(?:its|itself|they|their|themselves|and (?:is|has|was))\b)"
)
_WE = re.compile(r"\b(?:we|let's)\b", re.IGNORECASE)


def grounded(entry: Entry, request: Request, score: float) -> Line | None:
    """Cite the turns that the entry's words come from; None if it holds a fact, or many words, that they lack."""
    excerpt, text = request.excerpt, LABEL.sub(" ", entry.text)
    labels = {said.speaker for said in excerpt}
    if any(f"Person{number}" not in labels for number in LABEL.findall(entry.text)):
        return None
    spoken = _spoken(excerpt)
    if len(text.split()) > MAX_WORDS or _stutters(text) or _says_it_twice(text) or has_unsaid_sign(text, spoken):
        return None
    is_view = request.is_passage and request.task in ("topic", "point", "problem")
    theirs = _without_reporting(entry.text, spoken) if is_view else entry.text
    if not facts(text) <= stated(spoken) or not _keeps_to_their_words(theirs, request):
        return None
    if _is_own_recipient(entry):
        return None
    title = entry.title if entry.title and _fits_as_title(entry.title, excerpt) else None
    # Of turns that serve equally, a mention takes the first, and evidence the last.
    nearest = nearest_first(excerpt) if request.is_passage else excerpt
    worded = with_mentions(as_sentence(_without_unsaid_team(entry.text, spoken)), nearest)
    line = Line(request.task, worded, (), score, entry.status, title=title)
    line = assigned(line, entry, near_turns(request))
    sources = _evidence(
        f"{LABEL.sub(' ', theirs)} {line.owner or ''}", nearest[::-1] if request.is_passage else excerpt
    )
    evidence = tuple(dict.fromkeys([*sources, *line.evidence, *mentioned(worded)]))
    if request.is_passage and has_unsaid_sign(text, _spoken(tuple(said for said in excerpt if said.index in evidence))):
        return None
    return replace(line, evidence=evidence)


def title_alone(request: Request, entry: Entry) -> Line | None:
    fits = entry.title and _fits_as_title(entry.title, request.excerpt)
    first = next(said.index for said in request.excerpt if not said.aside)
    return Line("topic", "", (first,), 0, title=entry.title) if fits else None


def _is_own_recipient(entry: Entry) -> bool:
    """Nobody is to send a thing to themselves, so the owner or the task is wrong."""
    name = rf"{re.escape(entry.owner or '')}(?![\w'’-]| [A-Z])"
    recipient = rf"(?:\b(?:to|with)|^(?:Ask|Call|Email|Remind|Ring|Tell)) {name}|\bfrom {name}(?! to [A-Z])"
    return bool(entry.owner and entry.owner[0].isupper() and re.search(recipient, entry.text))


def _without_unsaid_team(text: str, spoken: str) -> str:
    """The writers put "the team" for any "we", which may be a library or a council."""
    return _THE_TEAM.sub("we ", text) if _WE.search(spoken) and "team" not in content(spoken) else text


def _without_reporting(text: str, spoken: str) -> str:
    said = content(spoken)
    return _REPORTING.sub(lambda word: word[0] if content(word[0]) <= said else "was", text)


def _keeps_to_their_words(labelled: str, request: Request) -> bool:
    text = LABEL.sub("the", labelled)
    first, _, rest = text.partition(" ")
    wanted, is_action = content(text), request.task == "action"
    if len(wanted) < MIN_CONTENT_WORDS and not (is_action and content(rest) | facts(text)):
        return False
    spoken = _regular_words(_spoken(request.excerpt))
    stems = set(map(stem, spoken))
    unsaid = _unsaid(rest if is_action else text, stems)  # an action's verb is the writer's choice
    if not request.in_english:
        return len(unsaid) <= len(wanted) // WORDS_PER_UNSAID_ELSEWHERE
    if len(unsaid) > len(wanted) // WORDS_PER_UNSAID or unsaid & content(" ".join(_THING.findall(text))):
        return False  # the word of its own may be a verb, never a thing
    if not all(frequency(word) for word in words(text) if word.isalpha() and _unsaid(word, stems)):
        return False  # and it must be a word
    # Any first word has a capital, so it may be a name, and "Christine" shares its stem with "Christopher".
    said = [root(word) for word in spoken]
    opening = [root(_IRREGULAR.get(word, word)) for word in words(first) if content(word) - MINUTES_WORDS]
    return is_action or all(
        any(word[:5] == own[:5] and (word.startswith(own) or own.startswith(word)) for word in said) for own in opening
    )


def _spoken(excerpt: Excerpt) -> str:
    return "\n".join(said.text for said in excerpt)


def _regular_words(text: str) -> list[str]:
    return [_IRREGULAR.get(word, word) for word in words(text)]


def _unsaid(text: str, said: set[str]) -> set[str]:
    """Return the text's stems that are not among those said."""
    written = (word for word in words(text) if word not in FUNCTION_WORDS and not word[0].isdigit())
    return {stem(_IRREGULAR.get(word, word)) for word in written} - said - MINUTES_WORDS


def _stutters(text: str) -> bool:
    said = words(text.replace("-", ""))  # "win-win" is one word
    runs: list[tuple[str, ...]] = list(zip(said, said[1:], said[2:], said[3:], strict=False))
    runs += [pair for pair in pairwise(said) if pair[1] in DATE_WORDS]
    return len(set(runs)) < len(runs) or any(a == b and a not in NUMERALS and a.isalpha() for a, b in pairwise(said))


def _says_it_twice(text: str) -> bool:
    """Given two turns that agree, a writer may join them, though one clause adds nothing."""
    if NEGATION.search(text):  # the same words may make a contrast
        return False
    clauses = [set(map(root, set(words(clause)) - FUNCTION_WORDS)) for clause in text.split(", and ")]
    return any(
        len(one & other) >= MIN_CONTENT_WORDS and one & other in (one, other) for one, other in pairwise(clauses)
    )


def _fits_as_title(title: str, excerpt: Excerpt) -> bool:
    spoken = _spoken(excerpt)
    return (
        not LABEL.search(title)
        and not _stutters(title)
        and len(_unsaid(title, set(map(stem, _regular_words(spoken))))) < len(content(title))
        and facts(title) <= stated(spoken)
    )


def _evidence(text: str, excerpt: Excerpt) -> list[int]:
    """Cite the marked turn, then as few others as cover the line's words, facts before all."""

    def marks(text: str) -> set[str]:
        return content(text) | {f"={fact}" for fact in stated(text)}

    wanted = content(text) - MINUTES_WORDS | {f"={fact}" for fact in facts(text)}
    cited = [said for said in excerpt if said.marked]
    wanted -= marks(cited[0].text) if cited else set()
    while True:
        best = max(
            (said for said in reversed(excerpt) if cited or not said.aside),
            key=lambda said: len(marks(said.text) & wanted),
        )
        if cited and not marks(best.text) & wanted:
            return [said.index for said in cited]
        cited.append(best)
        wanted -= marks(best.text)
