"""Read and check the invented meetings; `meetings/README.md` gives the format."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

FOLDER = Path(__file__).with_name("meetings")
DECISIONS = ("agreed", "rejected", "deferred")
LINKS = ("again", "replaces", "cancels")
KINDS = ("topic", "gist", "point", "action", "problem", "next", *DECISIONS, *LINKS)
MAX_TURN_WORDS = 110
HOLD_OUT_ONE_IN = 14


@dataclass(frozen=True)
class Label:
    kind: str
    turns: tuple[int, ...]  # positions from 0, the anchor first
    text: str = ""
    owner: str | None = None
    due: str | None = None


@dataclass(frozen=True)
class Script:
    name: str
    turns: list[tuple[str, str]]  # speaker, words
    labels: list[Label]


def read_script(path: Path) -> Script:
    _, body, tail = re.split(r"^---$", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    turns = []
    for number, line in enumerate(filter(str.strip, body.splitlines()), 1):
        match = re.fullmatch(rf"{number} ([^:]+): (.+)", line)
        if not match or len(match[2].split()) > MAX_TURN_WORDS:
            raise ValueError(f"turn {number} is misnumbered, malformed or too long: {line[:60]}")
        turns.append((match[1], match[2]))
    labels = [_read_label(line, turns) for line in filter(str.strip, tail.splitlines())]
    return Script(path.stem, turns, labels)


def _read_label(line: str, turns: list[tuple[str, str]]) -> Label:
    kind, numbers, *rest = (field.strip() for field in line.split("|"))
    cited = tuple(int(number) - 1 for number in numbers.split())
    fields = 3 if kind == "action" else 0 if kind in LINKS else 1
    if kind not in KINDS or len(rest) != fields or not cited or not all(0 <= i < len(turns) for i in cited):
        raise ValueError(f"malformed label: {line}")
    if kind != "action":
        return Label(kind, cited, *rest)
    owner, due = (None if field == "-" else field for field in rest[1:])
    if due and not any(due.lower() in turns[i][1].lower() for i in cited):
        raise ValueError(f"the due date is not in the cited turns: {line}")
    return Label(kind, cited, rest[0], owner, due)


def read_corpus(held_out: bool | None = None) -> list[Script]:
    """Read all meetings, or those that training holds out, or the rest. A meeting's name alone decides which it is."""
    paths = sorted(FOLDER.glob("*.txt"))
    return [read_script(path) for path in paths if held_out in (None, crc32(path.stem.encode()) % HOLD_OUT_ONE_IN == 0)]


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        try:
            script = read_script(Path(argument))
            words = sum(len(text.split()) for _, text in script.turns)
            print(f"{script.name}: {len(script.turns)} turns, {words} words, {len(script.labels)} labels")
        except ValueError as error:
            print(f"{argument}: {error}")
