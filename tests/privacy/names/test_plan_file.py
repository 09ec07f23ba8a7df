from math import inf
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.box import Box
from meetsum.errors import InputError
from meetsum.meeting import Span
from meetsum.plan import Patch, Person, Plan
from meetsum.privacy.plan_file import plan_text, read_plan

PLAN = """\
format = 1
terms = ["Bluebird"]

[[people]]
name = "José Núñez"  # agreed by e-mail
pseudonym = "P01"

[recordings.abc]
file = "one.mp4"
spans = [{ from = "1:00", to = "1m30s" }, { from = 01:00:00, to = "end" }]
boxes = [{ left = 0.5, top = 0, right = 1, bottom = 0.25 }]
speakers."Speaker 1" = "José Núñez"
"""
SECOND = '[[people]]\nname = "{}"\npseudonym = "{}"\n[recordings.abc]'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "study.toml").write_text(PLAN, encoding="utf-8")
    return tmp_path / "study.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_gives_each_recording_its_own_part(path, encoding):
    path.write_text(PLAN, encoding=encoding, newline="\r\n")
    people, terms = (Person("José Núñez", "P01"),), ("Bluebird",)
    boxes, spans = (Patch(0, inf, Box(0.5, 0, 1, 0.25)),), (Span(60, 90), Span(3600, inf))
    assert read_plan(path, "abc", "renamed.mp4") == Plan(people, terms, (), {"Speaker 1": "José Núñez"}, boxes, spans)
    assert read_plan(path, "def", "two.mp4") == Plan(people, terms)


def test_another_file_of_the_same_name_is_refused(path):
    with pytest.raises(InputError, match=r"change \[recordings.abc\] to \[recordings.def\]"):
        read_plan(path, "def", "one.mp4")


def test_adding_a_recording_keeps_edits_and_comments(path, talk, names_in):
    meeting = talk("Jose Nunez: Hello.", "Olga Petrova: Hello.", "Speaker 3: Hello.")
    names = names_in(meeting, read_plan(path, "def"), terms=("Kestrel",))
    first = read_plan(path, "abc")
    path.write_text(text := plan_text(path, names, meeting, 'two "b".mp4', "def"), encoding="utf-8")
    assert "# agreed by e-mail" in text
    assert 'speakers."Speaker 3" = ""' in text
    people = (Person("José Núñez", "P01"), Person("Olga Petrova", "Person A"))
    assert read_plan(path, "def") == Plan(people, ("Bluebird", "Kestrel"))
    assert read_plan(path, "abc").boxes == first.boxes
    assert plan_text(path, names, meeting, "two.mp4", "def") == text


def test_a_new_plan_hides_as_the_run_that_wrote_it(path, talk, names_in):
    meeting = talk("Ana: I'm Ana Ruiz.", "Acme | Bo: Ask Olga in Lisbon.", "Acme | Cy: Hello.", "?: Hello.")
    names = names_in(meeting, keep=("Cy",), places=True)
    path.write_text(plan_text(None, names, meeting, "one.mp4", "abc"), encoding="utf-8")
    assert names_in(meeting, read_plan(path, "abc")).hide(meeting) == names.hide(meeting)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("format = 1", "", "lacks 'format = 1'"),
        ("format = 1", "format = 2", "format 2"),
        ("pseudonym =", "pseudonim =", "Did you mean 'pseudonym'"),
        ('"1:00"', '"soon"', "span 1 of 'one.mp4', 'soon' is not a time"),
        ('"1:00"', '"2:00"', "'from' must come before 'to'"),
        ('"1:00"', "1.30", "'1.3' could be"),
        ('"1:00"', "“1:00”", "line 10"),
        ("right = 1", "right = 640", "'right' of box 1 of 'one.mp4' is 640"),
        ("right = 1", "right = 0.25", "nothing inside box 1"),
        ('["Bluebird"]', '"Bluebird"', "square brackets"),
        ('"P01"', '"P01"\nhide = "no"', "true or false"),
        ('"P01"', '"Mr Nunez"', "holds the name of 'José Núñez'"),
        ("[recordings.abc]", SECOND.format("Bo", "p01"), "are both 'p01'"),
        ("[recordings.abc]", SECOND.format("Nunez, Jose", "P02"), "listed twice"),
    ],
)
def test_a_slip_is_one_line_with_the_file_and_the_cause(path, right, wrong, cause):
    path.write_text(PLAN.replace(right, wrong), encoding="utf-8")
    with pytest.raises(InputError) as error:
        read_plan(path, "other")
    [line] = str(error.value).splitlines()
    assert line.startswith(f"{path}: ")
    assert cause in line


@given(st.integers(0, len(PLAN)), st.integers(0, 12), st.text('[]{}=".,1a\n', max_size=4))
def test_a_damaged_plan_is_read_or_refused(tmp_path_factory, at, length, typed):
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_text(PLAN[:at] + typed + PLAN[at + length :], encoding="utf-8")
    try:
        assert all(span.start < span.end for span in read_plan(path, "abc").spans)
    except InputError as error:
        assert str(error).startswith(f"{path}: ")


def test_a_pasted_name_is_read_as_it_looks(path):
    path.write_text(PLAN.replace("José", "\u200bJose\u0301"), encoding="utf-8")
    plan = read_plan(path, "abc")
    assert (plan.people[0].name, plan.speakers) == ("José Núñez", {"Speaker 1": "José Núñez"})


NEWCOMER = SimpleNamespace(people=[Person("Olga Petrova", "P02")], terms=[])


@pytest.mark.parametrize("ending", ["", "\n# checked"])
def test_a_plan_whose_last_line_is_not_ended_can_be_added_to(path, talk, ending):
    path.write_text(PLAN[: PLAN.index("\n\n[recordings")] + ending, encoding="utf-8")
    path.write_text(plan_text(path, NEWCOMER, talk("Olga: Hello."), "caf\udce9.mp4", "def"), encoding="utf-8")
    assert [person.pseudonym for person in read_plan(path, "def").people] == ["P01", "P02"]


@pytest.mark.parametrize("layout", ["recordings = {}", 'recordings.a.file = "a"\nrecordings.b.file = "b"'])
def test_a_layout_that_adding_would_spoil_is_refused(path, talk, layout):
    path.write_text(f"format = 1\n{layout}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"study\.toml: Nothing can be added"):
        plan_text(path, NEWCOMER, talk("Olga: Hello."), "two.mp4", "def")
