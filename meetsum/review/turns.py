"""Change the words of turns, or who said them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count

from meetsum.meeting import Participant, Span, Speech, Turn, Word, participants_of, text_of
from meetsum.minutes import Minutes
from meetsum.review.locating import Piece
from meetsum.review.tokens import has_word_times, key_of, keys_of, spread, tokens_of
from meetsum.writing.wording import as_sentence, tidy


def with_text(minutes: Minutes, pieces: Sequence[Piece], text: str) -> Minutes:
    """Words that stay keep their times and their turn; new ones take the place of those that they replace."""
    old, tokens = [(piece.place, word) for piece in pieces for word in piece.own], tokens_of(text)
    new: dict[int, list[Word]] = {piece.place: [] for piece in pieces}
    matcher = SequenceMatcher(None, [key_of(word.text) for _, word in old], list(map(key_of, tokens)), autojunk=False)
    for _, first, stop, new_first, new_stop in matcher.get_opcodes():
        gone, typed = old[first:stop], tokens[new_first:new_stop]
        if len(gone) == len(typed):
            for (place, word), token in zip(gone, typed, strict=True):
                new[place].append(word if word.text == token else Word(word.start, word.end, token))
        elif gone:
            own = [word for place, word in gone if place == gone[0][0]]
            new[gone[0][0]] += spread(typed, Span(own[0].start, own[-1].end))
        else:
            place, neighbour = old[max(0, first - 1)]
            time = neighbour.end if first else neighbour.start
            new[place] += spread(typed, Span(time, time))
    turns = list(minutes.turns)
    for piece in pieces:
        words = [*piece.words[: piece.first], *new[piece.place], *piece.words[piece.stop :]]
        turns[piece.place] = _saying(turns[piece.place], words)
    return replace(minutes, turns=tuple(turns))


def requoted(quotation: str, old: str, new: str) -> str:
    """Follow a turn's correction in a quotation, which is a tidied stretch of it."""
    quoted, said, typed = keys_of(quotation), tokens_of(old), tokens_of(new)
    blocks = SequenceMatcher(None, keys_of(old), quoted, autojunk=False).get_matching_blocks()[:-1]
    if not blocks or 2 * sum(block.size for block in blocks) <= len(quoted):
        return quotation
    first, stop = blocks[0].a, blocks[-1].a + blocks[-1].size
    own: list[str] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, said, typed, autojunk=False).get_opcodes():
        if end - start == new_end - new_start:
            own += typed[new_start:new_end][max(0, first - start) : max(0, stop - start)]
        elif (first < end and start < stop) or (tag == "insert" and start in {first, stop} & {0, len(said)}):
            own += typed[new_start:new_end]
    if own == said[first:stop]:
        return quotation
    return as_sentence(tidy("".join(own))) if own else ""


def with_speaker(minutes: Minutes, pieces: Sequence[Piece], name: str) -> tuple[Minutes, dict[str, list[str]]]:
    """A turn that holds more than the piece is split. Also return the ids that each turn now goes by."""
    turns, speech, ids = list(minutes.turns), list(minutes.speech), {}
    for piece in sorted(pieces, key=lambda piece: -piece.place):
        turn = turns[piece.place]
        if turn.speaker == name:
            continue
        before, own, after = _split(turn, piece, {one.id for one in turns} | {one.id for one in minutes.chat})
        assert own
        parts = [part for part in (before, replace(own, speaker=name, addressee=None), after) if part]
        turns[piece.place : piece.place + 1], ids[turn.id] = parts, [part.id for part in parts]
        speech = [part for one in speech for part in _handed_over(one, turn.speaker, own, name)]
    inferred = [person.name for person in minutes.participants if person.inferred]
    spoke = {turn.speaker for turn in (*minutes.turns, *turns)}
    silent: list[Participant] = [person for person in minutes.participants if person.name not in spoke]
    people = (*participants_of(turns, inferred), *silent)
    return replace(minutes, turns=tuple(turns), speech=tuple(speech), participants=people), ids


def _saying(turn: Turn, words: Sequence[Word]) -> Turn:
    return replace(turn, text=text_of(words), words=tuple(words) if has_word_times(turn) else (), original=None)


def _split(turn: Turn, piece: Piece, used: set[str]) -> list[Turn | None]:
    if len(piece.own) == len(piece.words):
        return [None, turn, None]
    ids = (id for id in (f"{turn.id}.{n}" if n > 1 else turn.id for n in count(1)) if id == turn.id or id not in used)
    return [
        replace(_saying(turn, words), id=next(ids), start=words[0].start, end=words[-1].end) if words else None
        for words in (piece.words[: piece.first], piece.own, piece.words[piece.stop :])
    ]


def _handed_over(speech: Speech, old: str | None, span: Span, new: str) -> Iterator[Speech]:
    if speech.speaker != old or not speech.overlap(span):
        yield speech
        return
    start, end = max(speech.start, span.start), min(speech.end, span.end)
    parts = (replace(speech, end=start), Speech(start, end, new), replace(speech, start=end))
    yield from (part for part in parts if part.duration > 0)
