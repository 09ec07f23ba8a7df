"""Replies and reactions quote the message they answer, which may be private. Only a reply's own words are kept."""

import re
import unicodedata
from bisect import bisect_left, insort
from itertools import combinations, islice

_MARKS = '"“”„«»「」『』'
_MARK = re.compile(f"[{_MARKS}]")
_OPENING = re.compile(rf"([^\n{_MARKS}]{{0,50}})[{_MARKS}]")
_CLOSING = re.compile(rf"[{_MARKS}]([^\n{_MARKS}]{{0,30}})(?:\n|$)")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_CUT = re.compile(r"(?:\.\.\.|…)\s*$")
_REPLY = re.compile(r"(?i)replying to:?\s*")
_REACTION = re.compile(rf"(?i)reacted to |removed an? .{{1,20}} reaction |(?:add|remove) [^\w{_MARKS}]{{1,12}}$")
_ONLY_A_SYMBOL = re.compile(rf"[{_MARKS}]([^\w\s{_MARKS}]{{1,12}})[{_MARKS}][^\n{_MARKS}]{{0,15}}$")
MAX_MARKS = 20  # looked at in one message
MIN_QUOTED = 8  # characters; a shorter phrase in quotation marks may equal a private message by chance


class Quotable:
    """Messages that a reply may quote, whole or cut short."""

    def __init__(self) -> None:
        self._texts: list[str] = []  # sorted

    def add(self, message: str) -> None:
        # A reply is itself quoted without its first lines.
        for text in {_plain(message.split("\n", skip)[-1]) for skip in range(4)}:
            insort(self._texts, text)

    def has(self, quotation: str) -> bool:
        words = _plain(_CUT.sub("", quotation))
        place = bisect_left(self._texts, words)
        found = self._texts[place] if words and place < len(self._texts) else None
        return found is not None and (found == words or (found.startswith(words) and _is_long_or_cut(quotation)))


def own_words(text: str, public: Quotable, private: Quotable) -> str:
    if _REACTION.match(text) or ((symbol := _ONLY_A_SYMBOL.search(text)) and has_emoji(symbol[1])):
        return ""
    words = _after_quotation(text, public, private).strip()
    return "" if _quotes(words, private) else words


def has_emoji(text: str) -> bool:
    return any(unicodedata.category(letter) in ("So", "Cn") for letter in text)


def _after_quotation(text: str, public: Quotable, private: Quotable) -> str:
    """Each sender's Zoom writes the quotation in that sender's language, so go by its shape."""
    opening = _OPENING.match(text)
    if not opening or not _REPLY.fullmatch(opening[1]):
        first, _, rest = text.partition("\n")
        if (reply := _REPLY.match(first)) and (rest.startswith("\n") or _CUT.search(first[reply.end() :])):
            return rest
    if not opening:
        return text
    closings = {
        end: text[opening.end() : end.start()] for end in islice(_CLOSING.finditer(text, opening.end()), MAX_MARKS)
    }
    known = [end for end, quoted in closings.items() if private.has(quoted) or public.has(quoted)]
    likely = known[-1:] or [end for end, quoted in closings.items() if _CUT.search(quoted) and len(quoted) < 60]
    if _REPLY.fullmatch(opening[1]):
        return next((text[end.end() :] for end in likely or closings), "")
    if likely and (text[likely[0].end() :].strip() or has_emoji(opening[1] + likely[0][1])):
        return text[likely[0].end() :]
    return text


def _quotes(text: str, messages: Quotable) -> bool:
    marks = list(islice(_MARK.finditer(text), MAX_MARKS))
    quoted = (text[a.end() : b.start()] for a, b in combinations(marks, 2))
    if any(len(words) >= MIN_QUOTED and messages.has(words) for words in quoted):
        return True
    cuts = [cut.end() for cut in islice(_ELLIPSIS.finditer(text), MAX_MARKS)]
    return any(messages.has(text[first:last]) for last in cuts for first in range(max(0, last - 60), last - 14))


def _is_long_or_cut(quotation: str) -> bool:
    return len(quotation) >= 18 or bool(_CUT.search(quotation))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
