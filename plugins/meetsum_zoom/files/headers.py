"""The line that opens a chat message. A message is public only if this line proves it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from meetsum.plugin import text_lines
from meetsum_zoom.files.clock import STAMP

MAX_HEADER = 500

# "From", "to" and "Everyone". A wrong or missing word loses public messages, and never shows a private one.
_LANGUAGES = (
    ("from", "to", r"everyone(?: \(?in (?:the )?meeting\)?)?|meeting group chat|(?:all )?panelists and attendees"),
    ("von", "an", "alle|jeden"),
    ("de", "à|a|para", "tout le monde|tous|todos"),
    ("da", "a", "tutti"),
    ("van", "aan|naar", "iedereen"),
    ("från", "till", "alla"),
    ("od", "do", "wszyscy|wszystkich"),
    ("от", "кому|до|для", "все|всем|всех"),
    ("від", "до", "всі|усі"),
    ("開始|送信元", "に|終了|宛先", "全員|皆様"),
    ("从|從|发自|来自", "至|到|对|對|发给", "所有人"),
    ("시작|발신자", "수신자", "모두"),
)
_FROM, _TO, _EVERYONE = ("|".join(words) for words in zip(*_LANGUAGES, strict=True))
_MARKER = (
    r"[(（\[]\s*(?:priv[aé]|prywat|(?:en|in|em) priv|dire[ck]t[ -]*(?:me|na|be)|(?:mess?|mens)a\w+ (?:dir|priv)|dm\b"
    r"|личн|прям|приват|プライベート|ダイレクト|私[聊信訊密人]|直接|비공개|개인|다이렉트)[^()\n]{0,40}[)）\]]"
)
_BRACKETS = re.compile(r"[)）\]]$")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")
# The small words that stand inside names. Any other may be "to" in a language that is not listed.
_IN_NAMES = re.compile(r"al|bint?i?|d[aeiou]|de[lnr]|d[ao]s|el|l[ae]|te[nr]|v[ao]n|y|and|from|of|the|room")

_STAMPED = re.compile(rf"[\W_]{{0,8}}?{STAMP}\]?(?=\s|$)(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_CLOUD = re.compile(r"(?:\t| {2,})(?P<head>\S[^\t]{0,200}?):(?:\t| {2,}|$)")
_SEPARATOR = re.compile(r"(?<=\s)[:：](?=\s|$)|[:：]\s*$|[:：]\t")
_TO_EVERYONE = [re.compile(rf"(?i)(?:{a}) (.+) (?:{to}) (?:{everyone})") for a, to, everyone in _LANGUAGES]
_ADDRESSED = re.compile(rf"(?i)(?:{_FROM})\s.{{1,200}}\s(?:{_TO})\s")
_MARKED = re.compile(rf"{_MARKER}|privately|direct message", re.IGNORECASE)
_PRIVATE = re.compile(rf"{_MARKER}\s*[:：]|\s(?:{_TO})\s[^\n]{{1,100}}{_MARKER}\s*(?:$|\d)", re.IGNORECASE)
_REMNANT = re.compile(
    rf"(?i)(?:\d\d:?\s+|^\W*)(?:{_FROM})\s[^:]{{1,200}}\s(?:{_TO})\s[^:]{{1,200}}(?:\s:|\)\s*:|:\s*$)"
)
_RUN_IN = re.compile(
    rf"(?i)\s(?:{_TO})\s[^\n]{{1,100}}{_MARKER}\s*[:：]?\s*$"
    rf"|\d:\d\d:?\s+(?:(?:{_FROM})\s[^:]{{1,200}}\s(?:{_TO})\s[^:]{{1,200}}[:：]|(?:[^\s:]+\s+){{3,20}}[^\s:]*[:：]\s*$)"
)
_CERTAIN = re.compile(
    rf"(?i)(?:[^:]{{0,200}}[^\w:])?(?:{_TO})\s+(?:(?-i:Everyone)\s+\d\d?:\d\d|[^:]{{1,100}}:? ?{_MARKER}\s*[:：\d])"
    rf"|\s*(?:{_FROM})\s[^:]{{1,200}}(?:{_MARKER}|\s(?:{_TO})\s+(?-i:(?![a-z]))(?:{_EVERYONE}))\s*[:：]"
)


def stamp_of(line: str) -> re.Match[str] | None:
    return _STAMPED.match(line)


def is_cloud_header(rest: str) -> bool:
    cloud = _CLOUD.match(rest)
    return bool(cloud and not cloud[0].endswith(":") and not re.search(r"(?i)^from\s|\s$", cloud["head"]))


def hints_at_private(line: str) -> bool:
    """Spot what is left of a header that was damaged, pasted or run into the line before."""
    return bool(_PRIVATE.search(line) or _REMNANT.search(line))


def holds_header(line: str) -> bool:
    """Spot a header among a message's indented lines, where only damage can put one, so a hint is not enough."""
    return bool(_RUN_IN.search(line))


def split_headers(rests: Sequence[str], is_cloud: bool) -> list[tuple[str | None, str]]:
    """Of what follows each stamp, return the sender, or None unless the message is surely public, and its words."""
    headers = [_split(rest, is_cloud) for rest in rests]
    people = {_bare(name) for head, sender, _ in headers for name in ([sender] if sender else _parties(head))}
    private = [head for head, sender, _ in headers if not sender and _ADDRESSED.match(head)]
    marks_private = bool(private) and all(map(_MARKED.search, private))

    def is_unsure(head: str, sender: str) -> bool:
        if _to_everyone(head):  # "A to B to Everyone" may have gone to "B to Everyone"
            return len(_parties(head)) > 2 and not marks_private
        # Without its "to", a private header reads as one long name. The cloud should keep no private messages.
        words = _bare(sender)
        opens = any(words[:cut] in people for cut in range(1, len(words)))
        closes = any(words[cut:] in people for cut in range(1, len(words)))
        return opens and closes if is_cloud else opens or closes

    return [(None if sender and is_unsure(head, sender) else sender, words) for head, sender, words in headers]


def words_after_header(line: str) -> str:
    return _split(line, is_cloud=False)[2]


def _split(rest: str, is_cloud: bool) -> tuple[str, str | None, str]:
    if is_cloud and (cloud := _CLOUD.match(rest)):
        head, words = _tidy(cloud["head"]), rest[cloud.end() :]
        sender = _to_everyone(head) if _ADDRESSED.match(head) or _has_recipient(head, "to") else head
    else:
        colon = re.search("[:：]", rest[:MAX_HEADER])
        if not colon:
            return "", None, rest
        if not _ADDRESSED.match(_tidy(rest[: colon.start()])):
            colon = _SEPARATOR.search(rest[:MAX_HEADER]) or colon  # a name may hold a colon
        head, words = _tidy(rest[: colon.start()]), rest[colon.end() :]
        is_oldest = rest[: colon.end()].rstrip()[-2:-1].isspace()
        sender = _to_everyone(head) or (_unaddressed(head) if is_oldest else None)
    return head, (None if _MARKED.search(head) or hints_at_private(words) else sender), words


def is_chat(text: str) -> bool:
    """Know a chat by its shape, in any language, so that none is ever read as speech."""
    lines = text.splitlines()
    stamped = chatlike = 0
    first_words: set[str] = set()
    for line, following in pairwise([*lines, ""]):
        stamp = stamp_of(line)
        rest = stamp["rest"] if stamp else line.lstrip("0123456789:-[] ")
        if _CERTAIN.match(rest):
            return True
        if stamp:
            stamped += 1
            head, colon, words = rest.replace("：", ":").partition(":")
            is_long = bool(colon) and len(head.split()) >= 4
            first_words.update(head.split()[:1])
            chatlike += bool(
                re.match(r"(?i)\s+from\s|\t \S", rest)
                or (rest.startswith("\t") and words.startswith("\t"))
                or (is_long and not words.strip() and following.startswith("\t"))
                or (is_long and len(first_words) == 1 and (head.endswith(" ") or _ADDRESSED.match(head.strip())))
            )
    return 0 < stamped <= 2 * chatlike or any(map(_REMNANT.search, lines[:1]))


def _to_everyone(head: str) -> str | None:
    sender = next((match[1] for pattern in _TO_EVERYONE if (match := pattern.fullmatch(head))), None)
    return None if re.search(rf"(?i) (?:{_TO}) .*[:：]", sender or "") else sender  # "A to B: tell it to Everyone:"


def _parties(head: str) -> list[str]:
    opening, _, names = head.partition(" ")
    to = next((to for a, to, _ in _LANGUAGES if re.fullmatch(a, opening, re.IGNORECASE)), None)
    return re.split(rf"(?i) (?:{to}) ", names) if to else []


def _bare(name: str) -> tuple[str, ...]:
    return tuple(_ASIDE.sub(" ", name).casefold().split())


def _unaddressed(head: str) -> str | None:
    """The oldest layout names a recipient only if the message is private."""
    opening, _, name = head.partition(" ")
    for a, to, _ in _LANGUAGES:
        if re.fullmatch(a, opening, re.IGNORECASE):
            if _has_recipient(name, to) or (_BRACKETS.search(name) and a != "from"):  # a marker that is not listed
                return None
            return name or None
    return None


def _has_recipient(name: str, to: str) -> bool:
    """Say whether this may be two names with a word for "to" between them. `to` is that of the header's language."""
    words = _ASIDE.sub(" ", name).split()
    any_case = _TO if _BRACKETS.search(name) else to
    if re.search(rf" (?:(?:{to}|-?>|→)(?: |$)|(?i:{to}) )", name):
        return True
    return any(
        not _IN_NAMES.fullmatch(word)
        and ((word.isalpha() and word == word.lower()) or re.fullmatch(any_case, word, re.IGNORECASE))
        for word in words[1:-1]
    )


def _tidy(text: str) -> str:
    return " ".join(text_lines(text))
