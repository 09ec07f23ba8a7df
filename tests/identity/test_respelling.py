import pytest

import meetsum
from meetsum.errors import SettingsError
from meetsum.identity import correct_as_told
from meetsum.meeting import Meeting, Turn, Word

TOLD = {"Fossil": "FOCIL", "bell": "BAL", "bell net": "BAL devnet", "BAL": "never", "don": "DAWN", "C+": r"C\1++",
        "ball.net2": "BAL devnet 2", "张山": "张珊", "Fossil Fuel": "never", "Bell": "BAL",
        "O'Neil": "O'Neill", "D’Arcy": "Darcy"}  # fmt: skip


def corrected(text):
    words = tuple(Word(i, i + 1, f" {word}") for i, word in enumerate(text.split()))
    turn = Turn(0, len(words), "t1", "Ana", text, words)
    return correct_as_told(Meeting(title="T", duration=9, turns=(turn,)), TOLD).turns[0]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Fossil's design, not fossil fuels.", "FOCIL's design, not fossil fuels."),
        ("The Bell net has a BELL limit.", "The BAL devnet has a BAL limit."),
        ("On ball.net2, in C+ too.", r"On BAL devnet 2, in C\1++ too."),
        ("Fossil fuel, d'Fossil, Fossil'll do.", "FOCIL fuel, d'FOCIL, FOCIL'll do."),
        ("O’Neil’s, O'Neil, D'Arcy, D’Arcy.", "O'Neill’s, O'Neill, Darcy, Darcy."),
        ("请张山发言", "请张珊发言"),
    ],
)
def test_what_the_user_lists_is_replaced_once_in_text_and_words(heard, meant):
    turn = corrected(heard)
    assert (turn.text, turn.original) == (meant, heard)
    assert "".join(word.text for word in turn.words).strip() == meant
    assert (turn.words[0].start, turn.words[-1].end) == (0, len(heard.split()))


@pytest.mark.parametrize(
    "text", ["Fossils don't rebell.", "See bell-x.example.org/?q=bell#bell or bell-team@example.org.", "Ask O'Bell."]
)
def test_parts_of_words_and_of_addresses_stay(text):
    assert (corrected(text).text, corrected(text).original) == (text, None)


def test_a_correction_may_change_only_the_apostrophe():
    meeting = Meeting(title="T", duration=9, turns=(Turn(0, 1, "t1", "Ana", "Ask O’Neil."),))
    assert correct_as_told(meeting, {"O’Neil": "O'Neil"}).turns[0].text == "Ask O'Neil."


def test_a_correction_reaches_an_imported_transcript_and_mends_its_near_misses(tmp_path):
    source = tmp_path / "call.txt"
    source.write_text("Ana: We think that Aragon is ready for the test.\nBen: So is Erigone, then.\n", encoding="utf-8")
    turns = meetsum.transcribe(source, meetsum.Settings(corrections={" Aragon ": "Erigon"})).turns
    assert [turn.text for turn in turns] == ["We think that Erigon is ready for the test.", "So is Erigon, then."]


@pytest.mark.parametrize("corrections", [{"": "Jira"}, {"Jura": " "}, {str(n): "x" for n in range(2001)}])
def test_an_empty_side_or_too_many_are_refused(corrections):
    with pytest.raises(SettingsError, match="--correct"):
        meetsum.Settings(corrections=corrections)


def test_a_hidden_term_is_hidden_as_it_was_misheard_too():
    corrections, redaction = {"Falkon": "Falcon", "Jura": "Jira"}, meetsum.Redaction(terms=("falcon",))
    assert meetsum.Settings(corrections=corrections, redact=redaction).redact.terms == ("falcon", "Falkon")
