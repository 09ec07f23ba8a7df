import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.evaluation import diarization_errors, speaker_word_errors, word_errors
from meetsum.meeting import Speech, Turn


def turns(*said):
    return [Turn(i, i + 1, str(i), speaker, text) for i, (speaker, text) in enumerate(said)]


def test_der_counts_overlap_and_has_no_collar():
    reference = [Speech(0, 6, "Ana"), Speech(4, 8, "Ben")]
    found = [Speech(0, 7, "1"), Speech(7, 8.5, "2")]
    assert diarization_errors(reference, found) == {
        "der": 0.35,
        "missed_s": 2,
        "false_alarm_s": 0.5,
        "confusion_s": 1,
        "speech_s": 10,
        "speakers": 2,
        "speakers_found": 2,
    }


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(1, 9), st.sampled_from("abc")), min_size=1, max_size=8))
def test_der_ignores_names_and_repeats_and_charges_silence_in_full(rows):
    reference = [Speech(start, start + length, name) for start, length, name in rows]
    renamed = [Speech(speech.start, speech.end, speech.speaker.upper()) for speech in reference]
    assert diarization_errors(reference, renamed * 2)["der"] == 0
    assert diarization_errors(reference, [])["der"] == 1


@pytest.mark.parametrize(
    ("reference", "found", "language"),
    [
        ("um we will pay twenty five percent", "We’ll pay 25%.", "en"),
        ("mm-hmm okay the third of march", "Uh-huh. OK, the 3rd of March", "en"),
        ("mister lee the chair said two hundred and six", "Mr. Lee (the chair) said 206", None),
        ("er kommt um acht", "Er kommt um acht!", "de"),
        ("屋根 の 予算", "屋根の予算。", "ja"),
    ],
)
def test_spelling_is_no_error(reference, found, language):
    assert word_errors(reference, found, language)["wer"] == 0


def test_english_fillers_are_words_in_german():
    assert word_errors("er kommt um acht", "kommt acht", "de")["wer"] == 0.5


def test_each_kind_of_word_error_is_counted():
    scores = word_errors("we fix the roof in May", "fix the door in May perhaps")
    assert scores == {"wer": 0.5, "substitutions": 1, "deletions": 1, "insertions": 1, "words": 6}
    assert word_errors("", "words")["wer"] is None


def test_a_word_given_to_the_wrong_speaker_counts_twice():
    reference = turns(("Ana", "fix the roof"), ("Ben", "not yet"))
    assert speaker_word_errors(reference, turns(("2", "fix the roof"), ("1", "not yet")))["cpwer"] == 0
    assert speaker_word_errors(reference, turns(("1", "fix the"), ("2", "roof not yet")))["cpwer"] == 0.4
    assert speaker_word_errors(reference, turns((None, "fix the roof not yet")))["cpwer"] == 0.8
    assert speaker_word_errors(reference, turns(("1", "fix the roof"), ("2", "not"), ("3", "yet")))["cpwer"] == 0.4
