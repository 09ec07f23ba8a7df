"""A transcript as captions (WebVTT and SubRip), and who spoke when as RTTM."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import regex

from meetsum.characters import UNSPACED, one_line
from meetsum.meeting import Meeting, Span, Turn, Word, text_of

LINE_LENGTH = 42  # in characters; a cue has two lines
MAX_CUE_S = 7.0
MAX_PAUSE_S = 1.5

_PIECE = regex.compile(rf" ?(?:(?=[{UNSPACED}])\X\p{{P}}*|[^ {UNSPACED}]+)")  # a line may break before each
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}[\"”’)]*$")
# SubRip has no escapes, so what a player would obey gets a character that looks like it.
_SRT_MARKUP = regex.compile(r"<(?! \d)|(?<! )>|\{(?=\\|\w:)|\\(?=[Nnh])")
_LOOKALIKES = {"<": "‹", ">": "›", "{": "｛", "\\": "＼"}


@dataclass(frozen=True)
class _Cue(Span):
    speaker: str
    text: str


def to_vtt(meeting: Meeting, shows_names: bool = False) -> str:
    """Write captions that are short enough to read while the recording plays."""
    return _vtt(_readable(meeting, shows_names), meeting.timed)


def to_srt(meeting: Meeting) -> str:
    """Write the same as SubRip, where each turn starts with its speaker's name."""
    return "".join(
        f"{number}\n{_timing(cue).replace('.', ',')}\n{_SRT_MARKUP.sub(lambda m: _LOOKALIKES[m[0]], cue.text)}\n\n"
        for number, cue in enumerate(_readable(meeting, shows_names=True), 1)
    )


def to_transcript_vtt(meeting: Meeting) -> str:
    """Write one cue for each turn, which reads back as the same turns."""
    cues = [_Cue(turn.start, turn.end, one_line(turn.speaker or ""), one_line(turn.text)) for turn in meeting.turns]
    return _vtt(sorted(cues, key=lambda cue: cue.start), meeting.timed)


def to_rttm(meeting: Meeting) -> str:
    stretches = [(span.start, span.duration, span.speaker) for span in meeting.speech] or [
        (turn.start, turn.duration, turn.speaker) for turn in meeting.turns if turn.speaker
    ]
    recording = _one_field(meeting.title)
    return "".join(
        f"SPEAKER {recording} 1 {start:.3f} {duration:.3f} <NA> <NA> {_one_field(speaker)} <NA> <NA>\n"
        for start, duration, speaker in sorted(stretches)
    )


def _readable(meeting: Meeting, shows_names: bool) -> list[_Cue]:
    cues = []
    for turn in meeting.turns:
        speaker, words = one_line(turn.speaker or ""), _timed_words(turn)
        if words and speaker and shows_names:
            words[0] = Word(words[0].start, words[0].end, f"{speaker}: {words[0].text}")
        cues += [_Cue(group[0].start, group[-1].end, speaker, _wrapped(group)) for group in _groups(words)]
    return sorted(cues, key=lambda cue: cue.start)


def _timed_words(turn: Turn) -> list[Word]:
    """Time the words of `turn.text`, which may have been edited since `turn.words` were heard."""
    pieces = _PIECE.findall(one_line(turn.text))
    heard = [word for word in turn.words if word.text.strip()]
    if "".join(piece.strip() for piece in pieces) != "".join("".join(word.text.split()) for word in heard):
        if len(pieces) == len(heard):
            return [Word(word.start, word.end, piece) for word, piece in zip(heard, pieces, strict=True)]
        heard = [Word(turn.start, turn.end, "".join(pieces))]
    letters: list[tuple[float, float]] = []
    for word in heard:
        count = len("".join(word.text.split()))
        letters += pairwise(word.start + word.duration * place / (count or 1) for place in range(count + 1))
    places = pairwise(accumulate((len(piece.strip()) for piece in pieces), initial=0))
    return [
        Word(letters[first][0], letters[last - 1][1], piece)
        for piece, (first, last) in zip(pieces, places, strict=True)
    ]


def _groups(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    phrase: list[Word] = []
    for word in words:
        ended = phrase and _SENTENCE_END.search(phrase[-1].text) and phrase[-1].end - phrase[0].start >= 1.5
        if ended or (phrase and word.start - phrase[-1].end > MAX_PAUSE_S):
            yield from _fitted(phrase)
            phrase = []
        phrase.append(word)
    if phrase:
        yield from _fitted(phrase)


def _fitted(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Halve a phrase until its parts fit, so that no cue is left with a lone last word."""
    is_brief = words[-1].end - words[0].start <= MAX_CUE_S
    if len(words) == 1 or (is_brief and max(map(_width, _wrapped(words).split("\n"))) <= LINE_LENGTH):
        yield words
    else:
        middle = _middle(words, comma_worth=LINE_LENGTH // 2)
        yield from _fitted(words[:middle])
        yield from _fitted(words[middle:])


def _wrapped(words: Sequence[Word]) -> str:
    fits = len(words) == 1 or _width(text_of(words)) <= LINE_LENGTH
    lines = [words] if fits else [words[: (middle := _middle(words))], words[middle:]]
    return "\n".join(map(text_of, lines))


def _middle(words: Sequence[Word], comma_worth: int = 0) -> int:
    ends = list(accumulate(len(word.text) for word in words))
    return 1 + min(
        range(len(words) - 1),
        key=lambda n: abs(2 * ends[n] - ends[-1]) - comma_worth * (words[n].text[-1] in ",;:.?!，、。"),
    )


def _width(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))


def _vtt(cues: Sequence[_Cue], timed: bool) -> str:
    blocks = ["WEBVTT"] if timed else ["WEBVTT", "NOTE The source has no times. These are estimates."]
    for cue in cues:
        voice = cue.speaker and f"<v {html.escape(cue.speaker, quote=False)}>"
        blocks.append(f"{_timing(cue)}\n{voice}{html.escape(cue.text, quote=False)}")
    return "\n\n".join(blocks) + "\n"


def _timing(cue: Span) -> str:
    return f"{_timestamp(cue.start)} --> {_timestamp(max(cue.end, cue.start + 0.001))}"


def _timestamp(seconds: float) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{milliseconds:03}"


def _one_field(text: str) -> str:
    return "_".join(text.split()) or "_"
