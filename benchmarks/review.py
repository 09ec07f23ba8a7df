"""How long a rename takes to reach every export of a three-hour meeting, and how many edits survive another cut."""

from __future__ import annotations

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import meetsum
from benchmarks.page import long_meeting
from benchmarks.simulate import WORK
from meetsum import render, review
from meetsum.meeting import Speech, Turn, Word, text_of
from meetsum.minutes import Minutes
from meetsum.review import Change, Reviewed
from meetsum.review.anchoring import anchored
from meetsum.review.edits import Edit, Values, write_edits
from meetsum.review.tokens import words_of

RUNS = 5
EARLIER = 100
MISHEARD = 10  # one word in so many, in the second run
MARK = "[checked]"


def as_heard(minutes: Minutes) -> Minutes:
    """Add the word times and the speech that a recording would give, since they are most of minutes.json."""
    turns = tuple(replace(turn, words=tuple(words_of(turn))) for turn in minutes.turns)
    return replace(minutes, turns=turns, speech=tuple(Speech(t.start, t.end, t.speaker or "") for t in turns))


def corrections(minutes: Minutes) -> list[tuple[Turn, Edit]]:
    reviewed, turns = Reviewed(minutes), minutes.turns[:: len(minutes.turns) // EARLIER][:EARLIER]
    changes = (Change(kind="text", target=turn.id, values=Values(text=f"{turn.text} {MARK}")) for turn in turns)
    return [(turn, anchored(change, reviewed)) for turn, change in zip(turns, changes, strict=True)]


def rename_s(minutes: Minutes, formats: Sequence[str], templates: Sequence[str], edits: Sequence[Edit]) -> list[float]:
    """Return the wall time of the first rename, and the median of the later ones."""
    folder, name, times = WORK / "review", minutes.participants[0].name, []
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_edits(folder, edits)
    meetsum.save(minutes, folder, None, formats, templates)
    for run in range(RUNS + 1):
        started = time.perf_counter()
        review.edit(folder, Change(kind="rename", target=name, values=Values(text=(name := f"Person {run}"))))
        times.append(time.perf_counter() - started)
        assert name in (folder / "minutes.md").read_text(encoding="utf-8")
    return [times[0], median(times[1:])]


def heard_again(minutes: Minutes) -> Minutes:
    """Halve every turn of over six words, mishear words, and shift all times by a tenth of a second."""
    turns: list[Turn] = []
    count = 0
    for turn in minutes.turns:
        words = [
            Word(word.start + 0.1, word.end + 0.1, word.text if (count + n) % MISHEARD else " misheard")
            for n, word in enumerate(turn.words, 1)
        ]
        count, half = count + len(words), len(words) // 2 if len(words) > 6 else 0
        for part in filter(None, (words[:half], words[half:])):
            turns.append(Turn(part[0].start, part[-1].end, f"n{len(turns)}", turn.speaker, text_of(part), tuple(part)))
    return replace(minutes, turns=tuple(sorted(turns, key=lambda turn: turn.start)))


def survival(minutes: Minutes, made: Sequence[tuple[Turn, Edit]]) -> tuple[int, int, int]:
    """Count the corrections that reach the right speaker at the right time, misfit, or land elsewhere."""
    reviewed = Reviewed(heard_again(minutes), [edit for _, edit in made])
    marked = [turn for turn in reviewed.minutes.turns if MARK in turn.text]
    right = sum(
        any(own.speaker == turn.speaker and abs(own.end - turn.end) < 0.5 for own, _ in made) for turn in marked
    )
    return right, len(reviewed.misfits), len(made) - right - len(reviewed.misfits)


def main() -> None:
    minutes = as_heard(long_meeting())
    made, everything = corrections(minutes), (list(render.FORMATS), list(render.SHIPPED_TEMPLATES))
    print(f"{len(minutes.turns)} turns, {sum(len(turn.words) for turn in minutes.turns)} words\n")
    print("| Folder | First rename | Later renames |\n|---|---|---|")
    for label, formats, templates, edits in (
        ("Markdown, JSON, HTML and Word", ["docx"], [], []),
        (f"The same, after {EARLIER} corrections", ["docx"], [], [edit for _, edit in made]),
        ("Every format and shipped template", *everything, []),
    ):
        print(f"| {label} | " + " | ".join(f"{s:.2f} s" for s in rename_s(minutes, formats, templates, edits)) + " |")
    print("\n| Applied in place | No longer fit | Applied elsewhere |\n|---|---|---|")
    print("| " + " | ".join(map(str, survival(minutes, made))) + " |")


if __name__ == "__main__":
    main()
