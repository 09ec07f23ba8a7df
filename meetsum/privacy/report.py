"""The report beside a redacted copy. It may be shared too, so it holds times and counts, and no word that was said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from meetsum.meeting import Span, merge_spans
from meetsum.privacy.names import REMOVED
from meetsum.privacy.voices import Bleep
from meetsum.text import clock

NOT_PROTECTED = (
    "What is said and how it is worded, when each person speaks, clothing, bodies and the room are not hidden. "
    "Someone who knows these people may know them by those. Watch the copy before you share it."
)


@dataclass(frozen=True)
class Check:
    """What one pass over the written file found. Times are the copy's."""

    faces: Sequence[Span] = ()
    names_shown: Sequence[Span] = ()
    voices: Sequence[Span] = ()
    names_said: Sequence[Span] = ()

    @property
    def findings(self) -> dict[str, list[Span]]:
        kinds = ("faces", "names on screen", "hidden voices", "spoken names")
        found = zip(kinds, vars(self).values(), strict=True)
        return {kind: merge_spans(spans, 1.0) for kind, spans in found if spans}


@dataclass(frozen=True, kw_only=True)
class Report:
    duration: float
    hidden: int  # people, organisations and places
    spared: int
    terms: int
    bleeps: Sequence[Bleep]  # on the copy's clock
    checks: Sequence[Check]
    frames_checked: int
    picture_models: Sequence[str]  # that checked it
    sound_models: Sequence[str] | None  # the same; none ran if it is silent, and there are None if it has no sound
    voices: Sequence[str]  # the synthetic ones
    notes: Sequence[str]  # in Markdown
    sheet: str | None

    @property
    def doubts(self) -> list[Bleep]:
        return [bleep for bleep in self.bleeps if bleep.text != REMOVED]

    def alerts(self) -> Iterator[str]:
        if self.doubts:
            yield (
                f"Doubtful words {self._fate}: {len(self.doubts)}. The report lists them. To correct them, edit the "
                "captions, and run again with them as --transcript and a new file name for -o."
            )
        if self.checks[-1].findings:
            yield "The last check still found something. That was hidden too, but look at the times in the report."

    def as_markdown(self) -> str:
        blocks = [
            "# Redaction report",
            _list(
                f"Length: {clock(self.duration)}",
                f"Names replaced by pseudonyms: {self.hidden}",
                f"People spared: {self.spared}",
                f"Other terms removed: {self.terms}",
                *[f"Synthetic voices: {', '.join(self.voices)}"] * bool(self.voices),
                *self.notes,
            ),
            "## Check",
            " ".join(["The written file was decoded again.", *self._searches()]),
            _list(*(f"{_pass(number)}: {_outcome(check)}" for number, check in enumerate(self.checks, 1))),
            f"![Frames of the copy]({quote(self.sheet, errors='surrogateescape')})" if self.sheet else "",
            *([f"## Doubtful words that were {self._fate}", _times(self.doubts) + "."] if self.doubts else []),
            "## Not protected",
            NOT_PROTECTED,
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    @property
    def _fate(self) -> str:
        return "bleeped" if self.voices else "left out of the captions"

    def _searches(self) -> Iterator[str]:
        if self.frames_checked:
            yield (
                f"{self.frames_checked} frames were searched for faces and names, with "
                f"{' and '.join(self.picture_models)}. These models also helped to place the masks."
            )
        if self.sound_models:
            yield f"Its sound was searched for hidden voices and names, with {' and '.join(self.sound_models)}."
        elif self.sound_models is not None:
            yield "Its sound is silent throughout, so no model listened to it."
        if self.frames_checked or self.sound_models:
            yield "Names are judged by the rules that hid them, so one that was missed then is missed again."


def _pass(number: int) -> str:
    return f"Pass {number}" + ", around those repairs" * (number > 1)


def _outcome(check: Check) -> str:
    found = [f"{kind} at {_times(spans)}" for kind, spans in check.findings.items()]
    return f"possible {'; '.join(found)}. These were covered or silenced." if found else "nothing was found."


def _times(spans: Sequence[Span]) -> str:
    return ", ".join(dict.fromkeys(clock(span.start) for span in spans))


def _list(*lines: str) -> str:
    return "\n".join(f"- {line}" for line in lines)
