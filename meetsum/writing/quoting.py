"""Minutes made of the speakers' own words, for a language that the writer cannot write."""

from collections import Counter
from collections.abc import Sequence

from meetsum.writing.check import quotation
from meetsum.writing.excerpts import excerpt_of
from meetsum.writing.lines import Draft, DraftTopic, Line
from meetsum.writing.talk import Talk
from meetsum.writing.wording import FUNCTION_WORDS, stem, words

TITLE_WORDS = 3
NOTE = (
    "The default writer writes English only, so these minutes quote the key turns. Decisions and actions were not "
    "looked for; a multilingual model given with --writer or --writer-url can find them."
)


def quoted_draft(
    talk: Talk, topics: Sequence[range], titles: Sequence[str | None], points: int, sentences: int
) -> Draft:
    drafted = [
        DraftTopic(
            turns[0], turns[-1], title or key_words(talk, turns), tuple(quoted_points(talk, turns, points)), False
        )
        for turns, title in zip(topics, titles, strict=True)
    ]
    summary = quoted_points(talk, range(len(talk.texts)), sentences)
    return Draft((), tuple(summary), tuple(drafted), (NOTE,), items_sought=False)


def quoted_points(talk: Talk, turns: range, count: int) -> list[Line]:
    best = sorted(turns, key=lambda turn: -talk.importance[turn])[:count]
    return [quotation(said, set(), float(talk.importance[said.index])) for said in excerpt_of(talk, best)]


def key_words(talk: Talk, turns: range) -> str:
    """Title a topic with the words that most set it apart from the rest of the meeting."""
    counts = Counter(word for turn in turns for word in words(talk.texts[turn]) if word not in FUNCTION_WORDS)
    # Length stands in for a stop list in any language: the commonest words are the shortest.
    worth = {w: n * talk.rarity[stem(w)] ** 2 * min(len(w), 9) ** 2 for w, n in counts.items() if w.isalpha()}
    best = sorted(worth, key=lambda word: -worth[word])[:TITLE_WORDS]
    return ", ".join(word[:20] for word in best).capitalize() or "Discussion"
