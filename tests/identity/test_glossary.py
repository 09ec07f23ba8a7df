import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.identity import correct_terms, terms_in
from meetsum.meeting import Meeting, Turn, Word

TERMS = ["Kubernetes", "Grafana", "Jira", "Datadog", "Salesforce", "WeWork", "Lyft", "Trello", "Kolor", "IT", "API",
         "Project Kestrel", "Project Elmo", "Marek", "apixaban", "C++", "H200"]  # fmt: skip


def corrected(text, language="en"):
    words = tuple(Word(i, i + 1, f" {word}") for i, word in enumerate(text.split()))
    turn = Turn(0, len(words), "t1", "Mirek Novak", text, words)
    return correct_terms(Meeting(title="T", duration=9, language=language, turns=(turn,)), TERMS).turns[0]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Move to cooper netties.", "Move to Kubernetes."),
        ("Open a graph fana page in gira.", "Open a Grafana page in Jira."),
        ("Grafanna's down, says data dog.", "Grafana's down, says Datadog."),
        ("Project Kestral has an A P I.", "Project Kestrel has an API."),
        ("Log it in Salesfoce, or Kubanetes.", "Log it in Salesforce, or Kubernetes."),
        ("Stop the apixiban, check grafana.", "Stop the apixaban, check Grafana."),
    ],
)
def test_near_misses_are_corrected_and_the_original_is_kept(heard, meant):
    turn = corrected(heard)
    assert (turn.text, turn.original) == (meant, heard)


@pytest.mark.parametrize(
    "text",
    [
        "We work with our sales force.",
        "There'll be a lift in that colour, it seems.",
        "Ask Mirek.",
        "Project Alma is late.",
        "Two Grafanas.",
        "See https://grafanna.example/gira now.",
        "Plan c needs an H100.",
        "Go to Grafana or a Jira page.",
    ],
)
def test_ordinary_english_names_and_addresses_are_left_alone(text):
    turn = corrected(text)
    assert (turn.text, turn.original) == (text, None)


def test_other_languages_are_left_alone():
    assert corrected("La tierra gira.", "es").original is None


def test_a_term_takes_the_time_of_the_words_that_it_replaces():
    assert corrected("Try cooper netties, please").words == (
        Word(0, 1, " Try"),
        Word(1, 3, " Kubernetes,"),
        Word(3, 4, " please"),
    )


@given(
    st.lists(st.sampled_from(["cooper", "netties", "gira,", "gira-gira", "data", "dog.", "the", "é", "A", "P", "I"]))
)
def test_words_always_spell_the_text(words):
    turn = corrected(" ".join(words))
    assert "".join(word.text for word in turn.words).strip() == turn.text


def test_jargon_is_picked_from_lines_but_typos_and_addresses_are_not():
    lines = ["1. Move Grafana to the DevNet", "Thansk, teh Grafanna link: https://x.example/Zorblat", "Grafana is up",
             'Replying to "The Encrypte..."', "Our favourite colour"]  # fmt: skip
    assert terms_in(lines) == ["Grafana", "DevNet"]
