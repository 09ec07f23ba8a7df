"""Edits made on one result, applied to the next."""

import datetime
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum import transcripts
from meetsum.errors import InputError
from meetsum.identity.renaming import relabel
from meetsum.meeting import ChatMessage, Span, Turn, participants_of, text_of
from meetsum.minutes import Item, Minutes
from meetsum.review import Change, Reviewed, Stale
from meetsum.review.anchoring import anchored
from meetsum.review.mentions import with_names
from tests.standins.desk import pottery, spoken

CORRECTED = "I think we should hire a second kiln from Potters Supply."


def change(kind, target="", text=None, evidence=(), **values):
    return Change(kind=kind, target=target, evidence=evidence, values=values | ({"text": text} if text else {}))


def edits_of(minutes, *changes):
    reviewed, edits = Reviewed(minutes), []
    for one in changes:
        edits.append(anchored(one, reviewed))
        reviewed.apply(edits[-1])
    assert not reviewed.misfits
    return edits


def after(*changes, rerun=None):
    return Reviewed(rerun or pottery(), edits_of(pottery(), *changes))


def with_turns(minutes, turns):
    return replace(minutes, turns=tuple(turns), participants=participants_of(turns), speech=())


def omitting(start, end):
    return transcripts.without(pottery(), [Span(start, end)])


def test_a_rename_reaches_turns_speech_owners_and_written_lines():
    minutes = after(change("rename", "Speaker 2", "Bo")).minutes
    assert "Speaker 2" not in repr(minutes)
    assert (minutes.summary[0].text, minutes.actions[0].owner) == ("Bo will order glaze.", "Bo")


def test_a_rename_follows_the_voice_when_the_numbers_change():
    swapped = relabel(pottery(), {"Speaker 2": "Speaker 3", "Speaker 3": "Speaker 2"})
    minutes = after(change("rename", "Speaker 2", "Bo"), rerun=swapped).minutes
    assert [turn.speaker for turn in minutes.turns[3:5]] == ["Bo", "Speaker 2"]


def test_a_merge_and_a_typed_owner_follow_the_voice_too():
    swapped = relabel(pottery(), {"Speaker 1": "Speaker 2", "Speaker 2": "Speaker 1"})
    changes = change("change", "actions-0", owner="Speaker 1"), change("rename", "Speaker 3", "speaker 1")
    minutes = after(*changes, rerun=swapped).minutes
    assert [person.name for person in minutes.participants] == ["Speaker 2", "Speaker 1"]
    assert minutes.turns[4].speaker == minutes.actions[0].owner == minutes.turns[0].speaker == "Speaker 2"


def test_a_name_is_not_given_to_a_label_that_now_holds_two_people():
    reviewed = after(change("rename", "Speaker 2", "Bo"), rerun=relabel(pottery(), {"Speaker 1": "Speaker 2"}))
    assert reviewed.misfits and "Bo" not in repr(reviewed.minutes)


def test_whoever_talks_over_a_renamed_speaker_keeps_their_label():
    minutes = with_turns(pottery(), [*pottery().turns, spoken("t7", "Speaker 4", 11, "Yes.")])
    for target, expected in (("Speaker 2", ["t2", "t4"]), ("Speaker 4", ["t7"])):
        turns = Reviewed(minutes, edits_of(minutes, change("rename", target, "Bo"))).minutes.turns
        assert [turn.id for turn in turns if turn.speaker == "Bo"] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Speaker 1 asks Speaker 10.", r"\1 asks Speaker 10."),
        ("Ana's and Ana Ruiz's banana.", "Bo's and Ana Ruiz's banana."),
        ("A plan is due. A will ask A about it.", "A plan is due. Cy will ask Cy about it."),
    ],
)
def test_only_whole_names_are_replaced(text, expected):
    assert with_names(text, {"Speaker 1": r"\1", "Ana": "Bo", "A": "Cy"}, ["Ana Ruiz"]) == expected


def test_a_corrected_word_takes_the_time_of_the_wrong_one():
    turn, before = after(change("text", "t2", CORRECTED)).minutes.turns[1], pottery().turns[1]
    assert turn.text == text_of(turn.words) == CORRECTED
    assert [word.start for word in turn.words] == [word.start for word in before.words]


def test_a_correction_holds_when_the_word_is_misheard_anew():
    turns = list(pottery().turns)
    turns[1] = spoken("x", "Speaker 9", 10.1, "I think we should hire a second keel from potter's supply")
    assert after(change("text", "t2", CORRECTED), rerun=with_turns(pottery(), turns)).minutes.turns[1].text == CORRECTED


def test_a_short_turn_that_is_misheard_is_not_taken_for_the_same_word_next_to_it():
    first = with_turns(pottery(), [spoken("t1", "Ana", 0, "It is done, yeah?"), spoken("t2", "Bo", 1.9, "Yeah?", 1)])
    second = with_turns(first, [first.turns[0], spoken("t2", "Bo", 1.9, "Ja.", 1)])
    assert Reviewed(second, edits_of(first, change("text", "t2", "Yes."))).minutes == second


def test_text_without_spaces_is_corrected_too():
    minutes = with_turns(pottery(), [Turn(0, 5, "t1", "Li", "我们明天开会。")])
    assert (
        Reviewed(minutes, edits_of(minutes, change("text", "t1", "我们后天开会。"))).minutes.turns[0].text
        == "我们后天开会。"
    )


def test_a_turn_that_is_now_part_of_a_longer_one_is_split_off_for_its_speaker():
    first, second, third, *rest = pottery().turns
    joined = replace(first, id="t3", end=third.end, words=first.words + second.words + third.words)
    rerun = with_turns(pottery(), [replace(joined, text=text_of(joined.words)), *rest])
    minutes = after(change("speaker", "t2", "Cy"), rerun=rerun).minutes
    assert [(turn.speaker, turn.text) for turn in minutes.turns[:2]] == [("Speaker 1", first.text), ("Cy", second.text)]
    assert minutes.decisions[0].evidence[:3] == tuple(turn.id for turn in minutes.turns[:3])


def test_a_new_speaker_takes_over_the_talk_time_and_the_speech():
    minutes = after(change("speaker", "t5", "Cy")).minutes
    assert "Speaker 3" not in repr(minutes)
    assert (minutes.participants[2].name, minutes.participants[2].talk_time) == ("Cy", 6)


def test_a_decision_is_changed_and_struck_wherever_it_is_repeated():
    minutes = after(change("change", "decisions-0", "No kiln.", status="rejected")).minutes
    assert (minutes.headline.text, minutes.topics[0].points[0].text) == ("No kiln. (The proposal was rejected.)",) * 2
    assert minutes.decisions[0].status == "rejected"
    assert "will be hired" not in repr(after(change("strike", "decisions-0")).minutes)
    assert after(change("strike", "headline-0")).minutes.decisions == pottery().decisions


def test_a_due_day_is_worked_out_from_its_words():
    [action, _] = after(change("change", "actions-0", due="tomorrow", owner=None)).minutes.actions
    assert (action.due_date, action.owner) == (datetime.date(2026, 3, 3), None)


def test_an_item_is_found_reworded_but_its_neighbour_is_never_taken_for_it():
    red, blue = pottery().actions
    reworded = replace(pottery(), actions=(blue, replace(red, text="Order more red glaze.")))
    assert after(change("strike", "actions-0"), rerun=reworded).minutes.actions == (blue,)
    reviewed = after(change("strike", "actions-0"), rerun=replace(pottery(), actions=(blue,)))
    assert reviewed.minutes.actions == (blue,) and reviewed.misfits


def test_any_edit_can_be_undone_without_the_later_ones_on_the_same_line():
    changes = change("change", "actions-0", "Ring the shop."), change("change", "actions-0", owner="Cy")
    [action, _] = Reviewed(pottery(), edits_of(pottery(), *changes)[1:]).minutes.actions
    assert (action.text, action.owner) == ("Order the red glaze.", "Cy")


def test_an_added_item_can_cite_the_chat_and_be_edited():
    minutes = replace(pottery(), chat=(ChatMessage("c1", "Di", 45, "I have the keys."),))
    [added] = edits_of(minutes, change("add", "points", "Di has the keys.", ["c1"]))
    later = anchored(change("change", f"added-{added.id}", "Di keeps the keys."), Reviewed(minutes, [added]))
    rerun = replace(minutes, chat=(replace(minutes.chat[0], id="c9"),))
    assert Reviewed(rerun, [added, later]).minutes.topics[1].points == (
        Item(text="Di keeps the keys.", evidence=("c9",)),
    )


ABOUT_THE_LANDLORD = [
    change("text", "t5", "Between us, the landlord is called Voss and he wants us gone."),
    change("add", "problems", "Voss wants us out.", ["t5"]),
    change("change", "problems-0", "Voss wants the studio back."),
    change("topic", "1", "Voss"),
]


@pytest.mark.parametrize("gap", [(38, 48), (43.1, 43.4)], ids=["the turn", "one word"])
@pytest.mark.parametrize("one", ABOUT_THE_LANDLORD, ids=lambda one: one.kind)
def test_no_edit_brings_back_what_is_now_left_out(one, gap):
    reviewed = after(one, rerun=omitting(*gap))
    assert "Voss" not in repr(reviewed.minutes)
    assert "left out" in next(iter(reviewed.misfits.values()))


def test_leaving_out_another_part_disturbs_no_edit():
    assert not after(*ABOUT_THE_LANDLORD[:3], change("rename", "Speaker 2", "Bo"), rerun=omitting(30, 40)).misfits


def test_a_correction_does_not_wipe_out_words_that_are_no_longer_left_out():
    edits = edits_of(omitting(43.1, 43.4), change("text", "t5", "The landlord is called and he wants us out."))
    assert "Voss" in Reviewed(pottery(), edits).minutes.turns[4].text


EVERY_KIND = [
    *ABOUT_THE_LANDLORD,
    change("title", text="Studio"),
    change("speaker", "t1", "Cy"),
    change("rename", "Speaker 2", "Bo"),
]


def test_no_edit_enters_another_meeting_or_redacted_minutes():
    turns = [
        spoken(turn.id, turn.speaker, turn.start, "Budgets rise when the board says so. " * 2)
        for turn in pottery().turns
    ]
    for rerun in (with_turns(pottery(), turns), replace(pottery(), redacted=True)):
        reviewed = after(*EVERY_KIND, rerun=rerun)
        assert (reviewed.minutes, len(reviewed.misfits)) == (rerun, len(EVERY_KIND))


def test_a_topic_keeps_its_title_only_while_it_covers_about_the_same_time():
    kiln, lease = pottery().topics
    moved = replace(pottery(), topics=(replace(kiln, end=9), replace(kiln, start=10)))
    topics = after(change("topic", "0", "Firing"), rerun=moved).minutes.topics
    assert [topic.title for topic in topics] == ["Kiln", "Firing"]
    assert after(change("topic", "1", "Rent"), rerun=replace(pottery(), topics=(replace(lease, start=0),))).misfits


def test_a_change_to_what_someone_else_has_changed_is_refused():
    reviewed = after(change("change", "actions-0", "Ring the shop."))
    with pytest.raises(Stale):
        anchored(Change(kind="change", target="actions-0", was={"text": "Order the red glaze."}), reviewed)
    with pytest.raises(InputError, match="the text is empty"):
        anchored(change("title", text=" \x00 "), reviewed)


# Six speeches of six words. A run hears the same words, but cuts, numbers and times them in its own way.
WORDS = [f"w{n}" for n in range(36)]
runs = st.tuples(st.sets(st.integers(1, 35)), st.permutations([1, 2, 3]), st.floats(0, 0.15), st.booleans())


def run_of(cuts, numbers, late_s, has_words):
    edges = sorted({*cuts, *range(0, 37, 6)})
    turns = [
        spoken(f"t{first}", f"Speaker {numbers[first // 6 % 3]}", first / 2 + late_s, " ".join(WORDS[first:stop]))
        for first, stop in pairwise(edges)
    ]
    turns = [turn if has_words else replace(turn, words=()) for turn in turns]
    return Minutes(title="Any", duration=19, turns=tuple(turns), participants=participants_of(turns))


def speakers_by_word(minutes):
    return {word: turn.speaker for turn in minutes.turns for word in turn.text.split()}


@given(runs, runs, st.integers(0, 40), st.lists(st.sampled_from(["new", "w3", "x"]), min_size=1, max_size=5))
def test_a_correction_replaces_the_same_words_however_the_turns_are_cut(first, second, place, typed):
    first, second = run_of(*first), run_of(*second)
    turn = first.turns[place % len(first.turns)]
    reviewed = Reviewed(second, edits_of(first, change("text", turn.id, " ".join(typed))))
    start = WORDS.index(turn.text.split()[0])
    expected = [*WORDS[:start], *typed, *WORDS[start + len(turn.text.split()) :]]
    assert " ".join(turn.text for turn in reviewed.minutes.turns).split() == expected
    assert all(
        turn.start <= word.start <= word.end <= turn.end for turn in reviewed.minutes.turns for word in turn.words
    )


@given(runs, runs, st.integers(0, 40))
def test_exactly_a_turns_words_go_to_their_new_speaker_however_the_turns_are_cut(first, second, place):
    first, second = run_of(*first), run_of(*second)
    turn = first.turns[place % len(first.turns)]
    minutes = Reviewed(second, edits_of(first, change("speaker", turn.id, "Cy"))).minutes
    assert speakers_by_word(minutes) == speakers_by_word(second) | dict.fromkeys(turn.text.split(), "Cy")
    assert len({turn.id for turn in minutes.turns}) == len(minutes.turns)


@given(runs, runs, st.integers(1, 3))
def test_a_name_goes_to_the_same_words_however_the_speakers_are_numbered(first, second, number):
    first, second = run_of(*first), run_of(*second)
    minutes = Reviewed(second, edits_of(first, change("rename", f"Speaker {number}", "Bo"))).minutes
    theirs = [word for word, who in speakers_by_word(first).items() if who == f"Speaker {number}"]
    assert speakers_by_word(minutes) == speakers_by_word(second) | dict.fromkeys(theirs, "Bo")
