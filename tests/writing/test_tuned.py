from hypothesis import given
from hypothesis import strategies as st

from meetsum.progress import ignore
from meetsum.writing.answers import answer_for, parse
from meetsum.writing.check import MINUTES_WORDS
from meetsum.writing.requests import Entry, Question, Request, Said
from meetsum.writing.tuned import TunedWriter, prompt_for
from meetsum.writing.wording import content

phrases = st.from_regex(r"[a-z]{1,8}( [a-z]{1,8}){0,4}", fullmatch=True)
WRITER = TunedWriter(None)


@given(st.lists(st.builds(Entry, phrases, owner=st.none() | phrases, due=st.none() | phrases), min_size=1, unique=True))
def test_answers_are_read_as_they_were_taught(entries):
    assert parse("action", answer_for("action", entries)) == tuple(entries)


@given(st.sampled_from(["decision", "action", "problem", "topic"]), st.text("ab |#-"))
def test_no_answer_gives_an_empty_line(task, answer):
    assert all(entry.text for entry in parse(task, answer))


def test_the_bias_decides_which_turn_is_written_about():
    def topic(boiler, chairs):
        turns = (
            Said(0, "Person1", "The boiler in the hall is broken again.", bias=boiler),
            Said(1, "Person2", "The garden chairs arrived with rusty legs.", bias=chairs),
        )
        return prompt_for(Request("topic", turns))

    first, second = (answer.text for answer in WRITER._model.write([topic(0, -9), topic(-9, 0)], "none", ignore))
    assert "boiler" in first and "chairs" not in first
    assert "chairs" in second and "boiler" not in second


def test_accents_survive():
    said = Said(0, "Person1", "I'll send the contract to Zoë Wójcik tomorrow.", marked=True)
    ((entry,),) = (answer.entries for answer in WRITER.write([Request("action", (said,))], ignore))
    assert "Zoë Wójcik" in entry.text
    assert (entry.owner, entry.due) == ("Person1", "tomorrow")


def test_it_tells_a_line_from_its_opposite():
    said = (Said(0, "Person1", "No, we are not raising the ticket price.", marked=True),)
    lines = ["The ticket price will not be raised.", "The ticket price will be raised."]
    true, false = WRITER.judge([Question("supports", said, line) for line in lines])
    assert true > 0.5 > false


def test_any_processor_writes_the_same(arithmetic):
    asked = [Request("action", (Said(0, "Person1", "I'll book the van on Friday.", marked=True),))]
    (entry,) = TunedWriter(None).write(asked, ignore)[0].entries
    assert (entry.text, entry.owner, entry.due) == ("Book the van.", "Person1", "on Friday")


def test_a_strict_request_does_without_the_word_that_the_writer_would_invent():
    said = (Said(0, "Person1", "Good, that's agreed. From June, we stay open until four on Saturdays.", marked=True),)
    free, strict = WRITER.write([Request("decision", said), Request("decision", said, is_strict=True)], ignore)
    invented = content(free.entries[0].text) - content(said[0].text) - MINUTES_WORDS
    assert invented and not invented & content(strict.entries[0].text)
