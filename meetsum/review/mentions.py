"""Rename a person in written lines, and leave "from June", "Mark the boxes" and "Victoria Station" alone."""

import re
from collections.abc import Iterable, Mapping, Sequence

from meetsum.english import COMMON, frequency
from meetsum.review.voices import is_number

_PLACED = "\ufdd0"  # a non-character, before each name that an earlier rename put in
_MONTHS = "January February March April May June July August September October November December".split()
_OPENING = re.compile(r"(?:^|[.!?:] |[“\"(])$")
_IN_A_NAME = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?)|[^.!?:] [A-Z][a-z]+) $")
_SPEAKS = r"said|says|asked|asks|agreed|agrees|wants|wanted|thinks|suggested|suggests|proposed|proposes|reported"
_ACTS = re.compile(rf" (?:(?:will|would|can|should)(?! (?:not )?be\b)|{_SPEAKS})\b")
_IS_SUBJECT = re.compile(r"['’]s\b|[:,]|$| (?:will|would|can|should|is|was|has|had|and|to)\b")
_IS_ADDRESSED = re.compile(r"(?i)\b(?:ask(?:ed)?|tell|told|e-?mail|ring|call|thank(?:ed)?|remind|invite) $")


def renamed(text: str, names: Mapping[str, str], others: Iterable[str], placed: dict[str, str]) -> tuple[str, bool]:
    """Return the new text, and whether a doubtful use of a name was left. `placed` remembers between renames."""
    if not any(name in text for name in names):
        return text, False
    doubts = []

    def named(match: re.Match[str]) -> str:
        name, before, after = match[0], match.string[: match.start()], match.string[match.end() :]
        if name not in names:
            return name
        if before.endswith(_PLACED):
            return names[name]
        if _is_person(name, before.replace(_PLACED, ""), after.replace(_PLACED, "")):
            return _PLACED + names[name]
        doubts.append(name)
        return name

    marked = _pattern_of([*names, *others]).sub(named, placed.get(text, text))
    placed[marked.replace(_PLACED, "")] = marked
    return marked.replace(_PLACED, ""), bool(doubts)


def with_names(text: str, names: Mapping[str, str], others: Iterable[str] = ()) -> str:
    """Replace whole names, all at once. "Ana" leaves "Ana Ruiz" alone if she is among the others."""
    if not any(name in text for name in names):
        return text
    return _pattern_of([*names, *others]).sub(lambda match: names.get(match[0], match[0]), text)


def named_in(text: str, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_pattern_of(names).findall(text))) if names else []


def _pattern_of(names: Sequence[str]) -> re.Pattern[str]:
    # A speaker called "A" is not the article that opens a sentence.
    article = r"(?:(?<=[\w,] )A|A(?! (?!will\b|and\b)))"
    choices = (article if name == "A" else re.escape(name) for name in sorted(names, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)")


def _is_person(name: str, before: str, after: str) -> bool:
    if is_number(name) or " " in name:
        return True
    if _IN_A_NAME.search(before) or re.match(r" [A-Z][a-z]", after):
        return False
    if name in _MONTHS:
        is_dated = re.search(r"(?i)\b(?:in|of|from|by|until|for|since|next|last|\d\w*) $", before)
        return not is_dated and bool(_ACTS.match(after) or _IS_ADDRESSED.search(before))
    has_own_capital = name[0].isupper() and not _OPENING.search(before)
    if has_own_capital or not name.isascii() or _ACTS.match(after) or _IS_SUBJECT.match(after):
        return True
    return frequency(name) < COMMON
