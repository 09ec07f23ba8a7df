"""Read and check the labelled meetings; `meetings/README.md` gives the format."""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

INVENTED = Path(__file__).with_name("meetings")
UNSEEN = Path(__file__).with_name("unseen")
LABELS = Path(__file__).with_name("labels")
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
DECISIONS = ("agreed", "rejected", "deferred")
LINKS = ("again", "replaces", "cancels")
KINDS = ("topic", "gist", "point", "action", "problem", "next", *DECISIONS, *LINKS)
MAX_TURN_WORDS = 110
JOINED_WORDS = 50
CALL_WORDS = 1500
HOLD_OUT_ONE_IN = 14
_BACKCHANNELS = ("bck", "b")  # in AMI, and in ICSI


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
    real: bool = False  # from AMI or ICSI

    @property
    def kind(self) -> str:
        """icsi or ami; or, if invented, a long call, a part of one, or a short meeting."""
        if self.real:
            return _corpus_of(self.name)
        if self.name.startswith("part-"):
            return "part"
        return "call" if sum(len(text.split()) for _, text in self.turns) >= CALL_WORDS else "short"


Numbered = dict[int, tuple[str, str]]  # turns, by the numbers that labels call them


def read_script(path: Path) -> Script:
    text = path.read_text(encoding="utf-8")
    if real := path.resolve().parent == LABELS.resolve():
        numbered, tail = corpus_turns(corpus_meeting(path.stem)), text
    else:
        _, body, tail = re.split(r"^---$", text, flags=re.MULTILINE)
        numbered = _invented_turns(body)
    labels = [_read_label(line, numbered) for line in filter(str.strip, tail.splitlines())]
    return Script(path.stem, list(numbered.values()), labels, real)


def corpus_meeting(name: str) -> Any:
    return json.loads((DATA / _corpus_of(name) / f"{name}.json").read_bytes())


def _corpus_of(name: str) -> str:
    return "icsi" if name.startswith("B") else "ami"


def corpus_turns(meeting: Any) -> Numbered:
    """Run each speaker's utterances together past backchannels, as a recogniser would; the first gives the number."""
    people = list(dict.fromkeys(utterance["speaker"] for utterance in meeting["utterances"]))
    turns: Numbered = {}
    last = -1
    for utterance in meeting["utterances"]:
        if utterance.get("act") in _BACKCHANNELS:
            continue
        speaker, text = f"Speaker {people.index(utterance['speaker']) + 1}", utterance["text"]
        if last >= 0 and turns[last][0] == speaker and len(f"{turns[last][1]} {text}".split()) <= JOINED_WORDS:
            text = f"{turns[last][1]} {text}"
        else:
            last = utterance["id"]
        turns[last] = (speaker, text)
    return turns


def _invented_turns(body: str) -> Numbered:
    turns: Numbered = {}
    for number, line in enumerate(filter(str.strip, body.splitlines()), 1):
        match = re.fullmatch(rf"{number} ([^:]+): (.+)", line)
        if not match or len(match[2].split()) > MAX_TURN_WORDS:
            raise ValueError(f"turn {number} is misnumbered, malformed or too long: {line[:60]}")
        turns[number] = (match[1], match[2])
    return turns


def _read_label(line: str, turns: Numbered) -> Label:
    kind, numbers, *rest = (field.strip() for field in line.split("|"))
    cited = [int(number) for number in numbers.split()]
    fields = 3 if kind == "action" else 0 if kind in LINKS else 1
    if kind not in KINDS or len(rest) != fields or not cited or not all(number in turns for number in cited):
        raise ValueError(f"malformed label: {line}")
    positions = tuple(map(list(turns).index, cited))
    if kind != "action":
        return Label(kind, positions, *rest)
    owner, due = (None if field == "-" else field for field in rest[1:])
    if due and not any(due.lower() in turns[number][1].lower() for number in cited):
        raise ValueError(f"the due date is not in the cited turns: {line}")
    return Label(kind, positions, rest[0], owner, due)


def read_corpus(folder: Path, held_out: bool | None = None) -> list[Script]:
    """Read all meetings, or those that training holds out, or the rest."""
    paths = sorted(folder.glob("*.txt"))
    return [read_script(path) for path in paths if held_out in (None, is_held_out(path.stem))]


def is_held_out(name: str) -> bool:
    return crc32(name.encode()) % HOLD_OUT_ONE_IN == 0


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        try:
            script = read_script(Path(argument))
            words = sum(len(text.split()) for _, text in script.turns)
            print(f"{script.name}: {len(script.turns)} turns, {words} words, {len(script.labels)} labels")
        except ValueError as error:
            print(f"{argument}: {error}")
