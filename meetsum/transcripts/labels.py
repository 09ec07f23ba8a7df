"""Tell "Name: words" from a colon in ordinary speech. One line cannot settle it, so the whole file is weighed."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

NEARLY_ALL = 0.7  # of the lines; the rest are those whose speaker is unknown

_LABEL = re.compile(r"(?:>>+ ?|[-–•] ?)?([^:：]{1,70}?) ?(?::(?= |$|[^\W\d_])|：) ?")
_AFFILIATION = re.compile(r"\(.*?\)|\[.*?\]| [|/@–-] .*")
_PARTICLES = re.compile(r"al|bin|d[aeiou]|de[lnr]|dos|el|l[ae]|of|te[nr]|v[ao]n|y|and|&")
_SENTENCE_WORDS = re.compile(
    r"(?<!\S)(?:a|an|the|is|are|was|were|be|i|we|you|it|they|this|that|here|there|what|so|but|to|for|my|our|one|said)"
    r"(?![^ '’])|[.?!,] |^(?:and|or|then|now|just|another|two|three|first|second|third|next|last|quick) ",
    re.IGNORECASE,
)
_HEADINGS = re.compile(
    r"(?:action(?: item| point)?|agenda(?: item)?|answer|attendee|apologie|conclusion|date|decision|deadline|duration"
    r"|example|idea|issue|item|link|location|meeting(?: (?!room)\w+)?|next(?: step| up| item)?|note"
    r"|number|option|participant"
    r"|plan|point|present|problem|proposal|question|reason|reminder|result|risk|status|step|subject|summary|time|title"
    r"|to-?do|topic|total|transcript|update|venue|warning|first|second|third|finally|lastly|also|again|look|listen"
    r"|remember|ok|okay|so|well|yes|no|right|now|and|but|then|today|tomorrow|fyi|ps|re|mailto"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?(?: \w{1,2})?",
    re.IGNORECASE,
)


def split_speakers(
    lines: Sequence[str], known: Collection[str] = (), is_dialogue: bool = False
) -> list[tuple[str | None, str]]:
    """Return each line's speaker, or None, and its words.

    `known` are names given elsewhere. `is_dialogue` says that the format opens every turn with a name.
    """
    matches = [_LABEL.match(line) for line in lines]
    labels = [match[1] if match and (match[1] in known or _could_be_label(match[1])) else None for match in matches]
    counts = Counter(label.casefold() for label in labels if label)
    plausible = [label for label in labels if label and (looks_like_name(label) or not _is_sentence(label))]
    share = len(plausible) / max(1, len(lines))
    recurs = any(counts[label.casefold()] > 1 and looks_like_name(label) for label in labels if label)
    is_dialogue = is_dialogue or (share >= NEARLY_ALL and any(map(looks_like_name, plausible)))
    names_people = is_dialogue or share >= 0.3 or recurs or labels[:1] == plausible[:1]

    def is_speaker(label: str) -> bool:
        if label in known:
            return True
        if looks_like_name(label):
            return names_people
        if _is_sentence(label):
            return counts[label.casefold()] >= 3 and counts.total() >= 0.9 * len(lines)
        # A screen name, such as "lightclient" or "Ana's iPhone".
        if is_dialogue:
            return True
        if counts[label.casefold()] > 1:
            return share >= 0.3
        return share >= 0.9 and " " not in label and (recurs or len(counts) < counts.total())

    spellings: dict[str, str] = {}
    return [
        (spellings.setdefault(label.casefold(), label), line[match.end() :])
        if match and label and is_speaker(label)
        else (None, line)
        for line, match, label in zip(lines, matches, labels, strict=True)
    ]


def looks_like_name(label: str) -> bool:
    words = _AFFILIATION.sub("", label).split()
    return (
        0 < len(words) <= 6
        and _could_be_label(label)
        and not words[0][0].islower()
        and all(word != word.lower() or not word.islower() or _PARTICLES.fullmatch(word) for word in words)
        and not re.search(r"[?!。，、]|\w{5}\.(?: |$)|^(?:Okay|Yes|Yeah|No|So|Well|Right|Thanks|Hi|Hello)[,.]", label)
    )


def _is_sentence(label: str) -> bool:
    bare = _AFFILIATION.sub("", label).strip()
    last = bare.rpartition(" ")[2]
    return bool(_SENTENCE_WORDS.search(bare) or (last.islower() and _HEADINGS.fullmatch(last)))  # "Small update"


def _could_be_label(label: str) -> bool:
    return len(label.split()) <= 9 and bool(re.match(r"[^\w\"“{]*\w", label)) and not _HEADINGS.fullmatch(label)
