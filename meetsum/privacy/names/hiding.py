"""The names of one meeting, and all that is done with them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, groupby

import regex

from meetsum.meeting import ChatMessage, Meeting, Span, Turn, merge_spans
from meetsum.plan import Person
from meetsum.privacy.names import pseudonyms, wraps
from meetsum.privacy.names.details import LINK, OPENS_A_DOOR, PROFILE, details_in
from meetsum.privacy.names.labels import identity, names_nobody, readings
from meetsum.privacy.names.likeness import Likeness, shape
from meetsum.privacy.names.mentions import GLUED, Mentions
from meetsum.privacy.names.pseudonyms import PERSON, REMOVED
from meetsum.privacy.names.records import Edits, M, rewritten, touched, words_text
from meetsum.privacy.names.roster import Cast
from meetsum.privacy.names.spotting import Spotter
from meetsum.privacy.names.terms import Terms
from meetsum.privacy.names.tokens import HIDDEN, SKIPPED, Edit, edited, fold, keys_of, tokens_of
from meetsum.privacy.names.usage import MONTHS, Vocabulary
from meetsum.progress import ignore

OUTSIDE_ENGLISH = (
    "Names are found less surely outside English: an ordinary word may have a pseudonym, and a name may be missed."
    " 'meetsum redact --plan' lists them for you to correct."
)
_FRAGMENT_LETTERS = 3
_WORD = regex.compile(r"[\p{L}\p{M}]+")


class Names:
    def __init__(
        self,
        cast: Cast,
        terms: Sequence[str],
        not_names: Sequence[str],
        vocabulary: Vocabulary,
        spotter: Spotter,
        kinds: Sequence[str],
    ) -> None:
        """`kinds` are those of which a name is hidden on sight, though it is not in the cast."""
        self.people: tuple[Person, ...] = cast.people
        self.terms: tuple[str, ...] = tuple(terms)
        self._cast, self._vocabulary, self._spotter, self._kinds = cast, vocabulary, spotter, kinds
        self._not_names = {identity(word) for word in not_names}
        self._mentions = Mentions(cast.people, not_names, vocabulary)
        self._terms = Terms(terms, vocabulary.language)
        self._pseudonyms = {person.pseudonym for person in cast.people}
        own = sorted((name for name in self._pseudonyms if not re.fullmatch(pseudonyms.PATTERN, name)), key=len)
        whole_words = [rf"(?<![^\W_]){re.escape(name)}(?![^\W_])" for name in reversed(own)]
        self._stand_ins = re.compile("|".join([*whole_words, pseudonyms.PATTERN, re.escape(REMOVED)]))
        hidden = {part for part in self._mentions.parts if any(one.hide for one in self._mentions.bearers(part))}
        self._distinct = {part for part in hidden if len(part) > 2 and not vocabulary.is_ordinary(part)} - MONTHS
        self._shapes = {shape(part) for part in hidden if len(part) > 2}
        self._likeness = Likeness(self._shapes)
        self._private: dict[str, bool] = {}
        self._line_edits = lru_cache(2**16)(self._find_in_line)
        self._wrapped = lru_cache(2**8)(self._wrapped_lines)

    def text(self, text: str) -> str:
        return edited(text, self._edits(text))

    def hide(self, meeting: M) -> M:
        """Rewrite every string. The pixels of frames are left as they are."""
        turns, words = [turn.text for turn in meeting.turns], [words_text(turn) for turn in meeting.turns]
        chat, slides = [message.text for message in meeting.chat], [slide.lines for slide in meeting.slides]
        in_turns = self._in_sequence(meeting.turns, turns)
        in_words = in_turns if words == turns else self._in_sequence(meeting.turns, words)
        edits = Edits(in_turns, in_words, self._in_sequence(meeting.chat, chat), list(map(self._in_column, slides)))
        fragments = self._fragments([turns, chat, *slides], [edits.turns, edits.chat, *edits.slides])

        def edits_of(text: str) -> list[Edit]:
            quoted = (Edit(match.start(), match.end(), REMOVED) for match in fragments.finditer(text))
            return _apart([*self._edits(text), *quoted])

        hidden = rewritten(meeting, edits, edits_of, self._label)
        if meeting.in_english or meeting.redacted:
            return hidden
        return replace(hidden, notes=(*hidden.notes, OUTSIDE_ENGLISH))

    def hides(self, speaker: str | None) -> bool:
        """Say, by the label before hiding, whether this person's voice and face must go."""
        return speaker not in self._cast.spared

    def spoken(self, meeting: Meeting) -> list[Span]:
        """Say when hidden words are said."""
        spans: list[Span] = []
        in_turns = self._in_sequence(meeting.turns, [turn.text for turn in meeting.turns])
        in_words = self._in_sequence(meeting.turns, [words_text(turn) for turn in meeting.turns])
        for turn, in_text, in_own_words in zip(meeting.turns, in_turns, in_words, strict=True):
            edits = in_own_words if turn.words else []
            if len(in_text) > len(edits):
                spans.append(turn)
            spans += [Span(turn.words[at[0]].start, turn.words[at[-1]].end) for at in touched(turn.words, edits)]
        return merge_spans(spans)

    def private_lines(self, lines: Sequence[str]) -> list[bool]:
        """Judge text that was read off the screen, which may be misread, and may name people who are new.

        A line may wrap into the next. An empty one ends a column.
        """
        new = [line for line in dict.fromkeys(lines) if line not in self._private]
        self._private.update((line, True) for line in new if self.leaks(line) or self._is_misread_name(line))
        unsure = [line for line in new if line not in self._private]
        spotted = self._spotter.spot([self._masked(line) for line in unsure], ignore) if self._kinds else None
        for at, line in enumerate(unsure):
            found = [one.name for one in spotted[at] if one.kind in self._kinds] if spotted else []
            self._private[line] = any(identity(name) not in self._not_names and not self.spares(name) for name in found)
        columns = (tuple(column) for _, column in groupby(lines, bool))
        wrapped = [is_wrapped for column in columns for is_wrapped in self._wrapped(column)]
        return [self._private[line] or is_wrapped for line, is_wrapped in zip(lines, wrapped, strict=True)]

    def spares(self, tag: str) -> bool:
        """Say whether a name tag surely reads as someone who is not hidden."""
        if person := self._cast.labelled.get(tag):
            return not person.hide
        bearers = self._mentions.bearers("".join(keys_of(next(iter(readings(tag)), ""))))
        return bool(bearers) and not any(person.hide for person in bearers) and not self._edits(tag)

    def leaks(self, text: str) -> list[tuple[int, int]]:
        """Find what should have gone, with no model: by the rules for hiding, and by a plain search for each name."""
        places = [Edit(start, end, "") for start, end in self._plainly_in(text)]
        return [(edit.start, edit.end) for edit in _apart([*self._edits(text), *places])]

    def key(self) -> dict[str, str]:
        return {person.pseudonym: person.name for person in self.people if person.hide}

    def _label(self, label: str) -> str:
        if person := self._cast.labelled.get(label):
            if person.hide:
                return person.pseudonym
            return person.name if names_nobody(label) or self._edits(label) else label
        return label if names_nobody(label) else self.text(label)

    def _masked(self, text: str) -> str:
        """Blank what an earlier hiding wrote, so that hiding again changes nothing."""
        return self._stand_ins.sub(lambda match: HIDDEN * len(match[0]), text)

    def _edits(self, text: str) -> list[Edit]:
        if "\n" not in text:
            return self._line_edits(text)
        lines = text.split("\n")
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        placed = zip(starts, self._in_column(lines), strict=False)
        return [Edit(at + start, at + end, stand_in) for at, edits in placed for start, end, stand_in in edits]

    def _in_column(self, lines: Sequence[str]) -> list[list[Edit]]:
        column = wraps.column(lines)
        split = (shares for shares in column.shares(self._find_in_line) if len(shares) > 1)
        return self._with_own(lines, [*column.shares(self._details), *split])

    def _in_sequence(self, said: Sequence[Turn | ChatMessage], texts: Sequence[str]) -> list[list[Edit]]:
        readings_out = wraps.readings_out(said, texts)
        return self._with_own(texts, (shares for joined in readings_out for shares in joined.shares(self._details)))

    def _with_own(self, texts: Sequence[str], finds: Iterable[list[tuple[int, Edit]]]) -> list[list[Edit]]:
        edits: list[list[Edit]] = [[] for _ in texts]
        for shares in finds:
            for at, edit in shares:
                edits[at].append(edit)
        return [_apart([*shared, *self._edits(text)]) for text, shared in zip(texts, edits, strict=True)]

    def _fragments(self, texts: Sequence[Sequence[str]], edits: Sequence[list[list[Edit]]]) -> re.Pattern[str]:
        """Match the halves that give nothing away alone, for a title or a line of the minutes may quote one."""
        halves = {
            re.escape(text[edit.start : edit.end])
            for group, group_edits in zip(texts, edits, strict=True)
            for text, own in zip(group, group_edits, strict=True)
            for edit in (set(own) - set(self._edits(text)) if own else ())
            if edit.text == REMOVED and not self._vocabulary.is_frequent(fold(text[edit.start : edit.end]))
            if edit.end - edit.start >= _FRAGMENT_LETTERS
        }
        return re.compile(rf"(?<!\w)(?:{'|'.join(sorted(halves, key=len, reverse=True)) or '(?!)'})(?!\w)")

    def _wrapped_lines(self, column: tuple[str, ...]) -> list[bool]:
        wrapped = list(map(bool, self._in_column(column)))
        surnames = self._spotter.surnames_below(list(map(self._masked, column))) if PERSON in self._kinds else {}
        for at, surname in surnames.items():
            if identity(surname.name) not in self._not_names and not self.spares(surname.name):
                wrapped[at - 1] = wrapped[at] = True
        return wrapped

    def _details(self, original: str) -> list[Edit]:
        text = self._masked(original)
        links = [
            Edit(link.start(), link.end(), REMOVED) for link in LINK.finditer(text) if self._is_private_link(link[0])
        ]
        text = _without_links(text)
        found = details_in(text, self._vocabulary.language)
        return _apart([*links, *(Edit(start, end, REMOVED) for start, end in found if text[start] != HIDDEN)])

    def _find_in_line(self, line: str) -> list[Edit]:
        details = self._details(line)
        skipped = [Edit(start, end, SKIPPED * (end - start)) for start, end, _ in details]
        return _apart([*details, *self._named(edited(_without_links(self._masked(line)), skipped))])

    def _named(self, text: str) -> Iterator[Edit]:
        """Terms come first, so that they outrank a name that is spelled the same."""
        tokens = tokens_of(text)
        yield from (Edit(start, end, REMOVED) for start, end in self._terms.within(text, tokens))
        for start, end, people in self._mentions.within(text, tokens):
            if all(person.hide for person in people):
                yield Edit(start, end, pseudonyms.one_of([person.pseudonym for person in people]))
            elif any(person.hide for person in people):  # to offer the other's name would give away this one's
                yield Edit(start, end, REMOVED)

    def _is_private_link(self, link: str) -> bool:
        if OPENS_A_DOOR.search(link) or PROFILE.search(link) or regex.search(r"\w(?:@|%40)[\w-]+\.\p{L}", link):
            return True
        return any(self._named(link)) or any(self._named(link.lower())) or any(self._plainly_in(link))

    def _plainly_in(self, text: str) -> Iterator[tuple[int, int]]:
        masked = self._masked(text)
        kept = {
            at
            for start, end, people in self._mentions.within(masked, tokens_of(masked))
            if not any(person.hide for person in people)
            for at in range(start, end)
        }
        for match in _WORD.finditer(masked):
            word = fold(match[0])[:60]
            ends = (piece for length in range(GLUED, len(word)) for piece in (word[:length], word[-length:]))
            found = word in self._distinct or (not self._distinct.isdisjoint(ends) and not self._vocabulary.lists(word))
            if found and match.start() not in kept and not masked.startswith(("'t", "’t"), match.end()):
                yield match.span()

    def _is_misread_name(self, line: str) -> bool:
        if any(person.hide for person in self._mentions.initials.get(line.strip(), ())):  # in place of a camera
            return True
        if self.spares(line):
            return False
        for word in regex.findall(r"[\w|!$]{3,}", fold(self._masked(line))):
            if self._vocabulary.lists(word) or word.isdigit() or word in self._mentions.parts:
                continue
            if (looks := shape(word)) in self._shapes or self._likeness.near(looks):
                return True
        return False


def _without_links(text: str) -> str:
    return LINK.sub(lambda link: SKIPPED * len(link[0]), text)


def _apart(edits: list[Edit]) -> list[Edit]:
    """Put edits in order. Those that overlap become one."""
    apart: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if not apart or edit.start >= apart[-1].end:
            apart.append(edit)
        elif edit.end > apart[-1].end:
            apart[-1] = Edit(apart[-1].start, edit.end, REMOVED)
    return apart
