"""Text pasted from the transcript pane, which holds what a screen reader would say as well.

Ana Ruiz                        the speaker changes
0 minutes 3 seconds0:03
Ana Ruiz 0 minutes 3 seconds    this line and the next come again for as long as she speaks
The words.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from meetsum.plugin import Part, seconds
from meetsum_teams.files.spoken import CLOCK, Entry, is_notice, turns_from

_AMOUNT = re.compile(r"(\d{1,3}) ?([^\W\d_]{1,12})")
_SPELLED = r"(?:\d{1,3} ?[^\W\d_]{1,12} ?){1,3}"
_CLOCK_LINE = re.compile(rf"(?P<spelled>{_SPELLED})(?P<clock>{CLOCK})")


def read_pane(lines: Sequence[str]) -> Part | None:
    filled = [place for place, line in enumerate(lines) if line]
    clocks = {at: match for at, place in enumerate(filled) if (match := _CLOCK_LINE.fullmatch(lines[place]))}
    echoes = {
        at: lines[filled[at + 1]].removesuffix(spelled).strip()
        for at, match in clocks.items()
        if at + 1 < len(filled) and lines[filled[at + 1]].endswith(spelled := match["spelled"].strip())
    }
    if not echoes:
        return None
    names, units = set(echoes.values()), _units(list(clocks.values()))
    openings = {place: opening for place in filled if (opening := _opening(lines[place], names, units))}
    openings |= {filled[at + 1]: (seconds(clocks[at]["clock"]), name) for at, name in echoes.items()}
    labels = {filled[at - above] for at in clocks for above in (0, 1) if at >= above and (echoes.get(at) or not above)}
    entries: list[Entry] = []
    for place, following in pairwise([*sorted(openings), len(lines)]):
        start, name = openings[place]
        if words := _words([lines[at] for at in range(place + 1, following) if at not in labels], names):
            entries.append((start, name or None, words))
    return Part(turns=turns_from(entries))


def _opening(line: str, names: set[str], units: dict[str, int]) -> tuple[float, str] | None:
    """Read "Ana Ruiz 1 minute 3 seconds". A name can hold numbers too, so try each as the start of the time."""
    for number in re.finditer(r"\d+", line[:110]):
        name, spelled = line[: number.start()].strip(), line[number.start() :]
        if name in names and re.fullmatch(_SPELLED, spelled):
            return sum(int(count) * units.get(_stem(unit), 3600) for count, unit in _AMOUNT.findall(spelled)), name
    return None


def _stem(unit: str) -> str:
    return unit[:3].casefold()


def _units(clocks: Sequence[re.Match[str]]) -> dict[str, int]:
    """Learn this language's words for minutes and seconds from the lines that give a time both ways."""
    units = {"min": 60, "sec": 1}
    for match in clocks:
        amounts, parts = _AMOUNT.findall(match["spelled"]), match["clock"].split(":")
        if [int(count) for count, _ in amounts] == [int(part) for part in parts]:
            units |= {_stem(unit): 60**power for power, (_, unit) in enumerate(reversed(amounts))}
    return units


def _words(lines: Sequence[str], names: set[str]) -> str:
    """Keep the first paragraph, without the initials that stand in for the next speaker's picture."""
    spoken: list[str] = []
    for line in lines:
        is_initials = len(line) <= 3 and line.isalpha() and line == line.upper()
        if spoken and (not line or is_initials or line in names or is_notice(line)):
            break
        if line:
            spoken.append(line)
    return " ".join(spoken)
