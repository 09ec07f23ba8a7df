"""Say what an item is about, where its own words leave that to the talk around it."""

import re
from dataclasses import replace

from meetsum.writing.facts import facts, stated
from meetsum.writing.lines import Line, with_names
from meetsum.writing.talk import Talk
from meetsum.writing.wording import content

_STAND_IN = re.compile(
    r"\b[Tt]he (?:PR|pull request|patch|proposal|motion|idea|change|fix|issue|ticket|doc|document|draft|spec"
    r"|target|limit|cap|threshold|deadline)"
    r"(?=[.,;]| (?:will|was|is|has|does|and|or|by|before|after|once|again)\b)"
)


def lacks_subject(line: Line) -> bool:
    return not line.quoted and bool(_STAND_IN.search(with_names(line.text)))


def with_subject(line: Line, title: str, talk: Talk) -> Line:
    """Add the title of the line's topic, unless the line has a word of it, or it has a fact that is not cited."""
    if not lacks_subject(line) or content(title) & content(line.text):
        return line
    cited = stated("\n".join(talk.texts[turn] for turn in line.evidence))
    return replace(line, text=f"{line.text.removesuffix('.')} ({title}).") if facts(title) <= cited else line
