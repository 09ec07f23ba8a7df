from meetsum.meeting import Meeting, Turn
from meetsum.review.given import given_by
from meetsum.settings import Settings


def test_only_terms_that_were_said_as_words_are_noted_in_a_folder():
    turn = Turn(0, 1, "t1", "Ana", "O’Neill has the shares plan on the agenda for the project planning.")
    settings = Settings(vocabulary=("Ares", "Ann", "NDA", "O'Neill"), corrections={"Project Nightjar": "the project"})
    given = given_by(settings, Meeting(title="Plans", duration=1, turns=(turn,)))
    assert (given.vocabulary, given.corrections) == (("O'Neill", "the project"), {})
