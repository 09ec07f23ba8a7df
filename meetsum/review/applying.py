"""Apply edits, in the order they were made, to what was computed."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from meetsum.identity.renaming import relabel
from meetsum.meeting import Span
from meetsum.minutes import Action, Decision, Item, Minutes
from meetsum.review.echoes import echoes_of, is_outdated, restated
from meetsum.review.edits import Edit, Misfit, Moment, Values
from meetsum.review.lines import ECHOES, Effect, Line, line_meant, lines_of, new_item, revised, twins_of, with_lines
from meetsum.review.locating import SLACK_S, Locator, Piece, agreement, beyond, spans_of
from meetsum.review.mentions import renamed, with_names
from meetsum.review.statuses import reworded
from meetsum.review.tokens import keys_of
from meetsum.review.turns import requoted, with_speaker, with_text
from meetsum.review.voices import is_number, label_of, labels_renamed, speakers_of

SAME_TOPIC = 0.6  # intersection over union; above a half, no two topics can both match
LEFT_OUT = "Its moment is now left out."
NOT_HEARD = "What was said at its moment is no longer in the transcript."


class Reviewed:
    """Computed minutes, with edits applied. An edit that has no sure place changes nothing, and is a misfit."""

    def __init__(self, computed: Minutes, edits: Iterable[Edit] = ()) -> None:
        self.computed, self.heard, self.left_out = computed, Locator(computed.turns), list(computed.left_out)
        self.lines = lines_of(computed)
        self.misfits: dict[str, str] = {}  # an edit's id -> why
        self.effects: dict[str, list[Effect]] = {}  # an edit's id -> what it did to other lines
        self.overruled: list[str] = []  # titles and names that are newer than the edits that replace them
        self._placed: dict[str, str] = {}
        self._meeting = computed  # its items are stale: they are in `lines`
        for edit in edits:
            self.apply(edit)

    @property
    def minutes(self) -> Minutes:
        return with_lines(self._meeting, self.lines)

    def followed_by(self, edits: Iterable[Edit]) -> "Reviewed":
        later = copy(self)
        later.lines, later.misfits = list(map(copy, self.lines)), dict(self.misfits)
        later.effects, later.overruled, later._placed = dict(self.effects), list(self.overruled), dict(self._placed)
        for edit in edits:
            later.apply(edit)
        return later

    def apply(self, edit: Edit) -> None:
        actions = {
            "rename": self._rename,
            "speaker": self._reassign,
            "text": self._correct,
            "add": self._add,
            "change": self._change,
            "strike": self._strike,
            "topic": self._name_topic,
            "title": self._name_meeting,
        }
        try:
            if edit.redacted != self.computed.redacted:
                raise Misfit(f"It was made on minutes that were {'' if edit.redacted else 'not '}redacted.")
            actions[edit.kind](edit)
        except Misfit as misfit:
            self.misfits[edit.id] = str(misfit)

    def _rename(self, edit: Edit) -> None:
        self._check_samples(edit)
        names = dict.fromkeys(labels_renamed(edit, self._meeting), self._values(edit).text)
        others = speakers_of(self._meeting)
        self.overruled += [old for old, new in names.items() if old not in (edit.was, new) and not is_number(old)]
        for line in self.lines:
            if not line.item.quoted and line.section != "links":
                text, is_doubtful = renamed(line.item.text, names, others, self._placed)
                if text != line.item.text and not line.is_struck:
                    self._note(edit, Effect("reworded", line.key, line.section, line.item))
                line.item = replace(line.item, text=text)
                self._doubt(edit, [line] * (is_doubtful and not line.is_struck))
            if isinstance(line.item, Action) and line.item.owner:
                line.item = replace(line.item, owner=with_names(line.item.owner, names, others))
        topics = [
            replace(one, title=renamed(one.title, names, others, self._placed)[0]) for one in self._meeting.topics
        ]
        relabelled = relabel(self._meeting, names)
        assert isinstance(relabelled, Minutes)
        self._meeting = replace(relabelled, topics=tuple(topics))

    def _reassign(self, edit: Edit) -> None:
        self._meeting, ids = with_speaker(self._meeting, self._pieces(edit), self._values(edit).text)
        for line in self.lines:
            if not ids.keys().isdisjoint(line.item.evidence):
                evidence = (part for id in line.item.evidence for part in ids.get(id, [id]))
                line.item = replace(line.item, evidence=tuple(dict.fromkeys(evidence)))

    def _correct(self, edit: Edit) -> None:
        moment = edit.moments[0]
        if beyond(spans_of(edit.left_out), self.left_out, moment.span) and not self._is_unchanged(moment):
            raise Misfit("The turn has words again that were left out.")
        pieces, before = self._pieces(edit), self._meeting.turns
        self._meeting = with_text(self._meeting, pieces, edit.values.text)
        for old, new in ((before[piece.place], self._meeting.turns[piece.place]) for piece in pieces):
            gone = set(keys_of(old.text)) - set(keys_of(new.text))
            for line in (line for line in self.lines if old.id in line.item.evidence and not line.is_struck):
                if not line.item.quoted:
                    self._doubt(edit, [line] * (not gone.isdisjoint(keys_of(line.item.text))))
                elif (text := requoted(line.item.text, old.text, new.text)) != line.item.text:
                    self._follow(edit, line, replace(line.item, text=text) if text else None)

    def _add(self, edit: Edit) -> None:
        assert edit.section
        found = self._evidence(edit)
        if not found[0]:
            raise Misfit(NOT_HEARD)
        item = new_item(edit.section, list(dict.fromkeys(id for ids in found for id in ids)), self._values(edit))
        topic, time = None, edit.moments[0].start
        if edit.section == "points":
            if not self._meeting.topics:
                raise Misfit("The minutes have no topics now.")
            begun = [place for place, one in enumerate(self._meeting.topics) if one.start <= time + 0.001]
            topic = max(begun, default=0)
        # Minutes that were exported with this edit, and rendered into the folder again, hold the line already.
        self.lines = [one for one in self.lines if one.is_edited or (one.section, one.item) != (edit.section, item)]
        self.lines.append(Line(f"added-{edit.id}", edit.section, item, item, topic, is_edited=True, is_typed=True))

    def _change(self, edit: Edit) -> None:
        line, values = self._line(edit), self._values(edit)
        old, new = line.item, revised(line.item, values)
        if isinstance(old, Decision) and isinstance(new, Decision):
            new = reworded(old, new)
        echoes = echoes_of(line, self.lines, speakers_of(self._meeting))
        twins = twins_of(line, self.lines) if values.text else []
        line.item, line.is_edited, line.is_typed = new, True, line.is_typed or bool(values.text)
        statement = restated(line, self._meeting.in_english)
        for echo in (*echoes.whole, *echoes.mixed, *echoes.doubtful):
            is_twin = echo in twins
            if not is_outdated(echo.item, old, new):
                continue
            if is_twin and echo.section not in ECHOES:
                self._follow(edit, echo, revised(echo.item, Values(text=values.text)))
            elif not is_twin and (echo in echoes.doubtful or echo.is_typed or line.section in ECHOES):
                self._doubt(edit, [echo])
            else:
                self._follow(edit, echo, None if self._is_beside(echo, statement) else statement, echo in echoes.mixed)

    def _strike(self, edit: Edit) -> None:
        line = self._line(edit)
        echoes = echoes_of(line, self.lines, speakers_of(self._meeting))
        line.is_struck = True
        for echo in (*echoes.whole, *echoes.mixed):
            self._follow(edit, echo, None, echo in echoes.mixed)
        self._doubt(edit, echoes.doubtful)

    def _is_beside(self, line: Line, item: Item) -> bool:
        others = (one for one in self.lines if one is not line and not one.is_struck)
        return any((one.section, one.topic, one.item) == (line.section, line.topic, item) for one in others)

    def _follow(self, edit: Edit, line: Line, item: Item | None, is_mixed: bool = False) -> None:
        """Reword another line than the edit's own, or strike it."""
        if item != line.item:
            self._note(edit, Effect("reworded" if item else "struck", line.key, line.section, line.item, is_mixed))
            line.item, line.is_edited, line.is_struck = item or line.item, True, not item

    def _doubt(self, edit: Edit, lines: Iterable[Line]) -> None:
        for line in lines:
            self._note(edit, Effect("doubtful", line.key, line.section, line.item))

    def _note(self, edit: Edit, effect: Effect) -> None:
        self.effects[edit.id] = [*self.effects.get(edit.id, []), effect]

    def _name_topic(self, edit: Edit) -> None:
        span, topics = Span(*edit.times[0]), list(self._meeting.topics)
        if self._is_newly_left_out(edit, span):
            raise Misfit("Part of its topic is now left out.")
        self._check_samples(edit)
        fits = [agreement(Span(topic.start, topic.end), span) for topic in topics]
        if max(fits, default=0) < SAME_TOPIC:
            raise Misfit("The topics are now divided in another way.")
        place = fits.index(max(fits))
        old, title, frames = topics[place], self._values(edit).text, list(self._meeting.frames)
        if old.frame is not None and old.frame < len(frames) and frames[old.frame].caption == old.title:
            frames[old.frame] = replace(frames[old.frame], caption=title)
        topics[place] = replace(old, title=title)
        self._meeting = replace(self._meeting, topics=tuple(topics), frames=tuple(frames))

    def _name_meeting(self, edit: Edit) -> None:
        self._check_samples(edit)
        title = self._values(edit).text
        self.overruled += [self._meeting.title] * (self._meeting.title not in (edit.was, title))
        self._meeting = replace(self._meeting, title=title)

    def _values(self, edit: Edit) -> Values:
        """Give the speakers whom the edit names the labels that they have now."""
        if not edit.people:
            return edit.values
        locator = Locator(self._meeting.turns)
        labels = {voice.name: label_of(voice, locator) for voice in edit.people}
        if lost := [name for name, label in labels.items() if label is None and is_number(name)]:
            raise Misfit(f"It is no longer clear who {lost[0]} was.")
        names = {name: label for name, label in labels.items() if label}
        typed = {key: text for key in ("text", "owner") if (text := getattr(edit.values, key))}
        return edit.values.model_copy(update={key: with_names(text, names) for key, text in typed.items()})

    def _pieces(self, edit: Edit) -> list[Piece]:
        moment = edit.moments[0]
        if not self._evidence(edit)[0]:
            raise Misfit(NOT_HEARD)
        if not (pieces := Locator(self._meeting.turns).locate(moment.span, edit.was, moment.said)):
            raise Misfit("Its turn is now cut or worded in another way.")
        return pieces

    def _line(self, edit: Edit) -> Line:
        return line_meant(edit, self.lines, {id for ids in self._evidence(edit) for id in ids})

    def _evidence(self, edit: Edit) -> list[list[str]]:
        """The ids that each moment has in the computed minutes. What was typed may repeat any of their words."""
        if edit.kind != "strike" and any(self.is_cut(edit, moment) for moment in edit.moments):
            raise Misfit(LEFT_OUT)
        return list(map(self._ids_at, edit.moments))

    def _ids_at(self, moment: Moment) -> list[str]:
        if moment.chat:
            near = (message for message in self.computed.chat if abs(message.start - moment.start) <= SLACK_S)
            return [message.id for message in near if message.text == moment.said][:1]
        return [self.computed.turns[place].id for place in self.heard.holding(moment)]

    def _check_samples(self, edit: Edit) -> None:
        """Another meeting may have been written to the same folder."""
        samples = [moment for moment in edit.moments if not self.is_cut(edit, moment)]
        if 2 * sum(bool(self._ids_at(moment)) for moment in samples) < len(samples):
            raise Misfit("The transcript is no longer the one that it was made on.")

    def is_cut(self, edit: Edit, moment: Moment) -> bool:
        return self._is_newly_left_out(edit, moment.span) and not self._is_unchanged(moment)

    def _is_newly_left_out(self, edit: Edit, span: Span) -> bool:
        return beyond(self.left_out, spans_of(edit.left_out), span)

    def _is_unchanged(self, moment: Moment) -> bool:
        return bool(self._ids_at(moment) if moment.chat else self.heard.exactly(moment.span, moment.said))
