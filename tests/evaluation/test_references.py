import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.evaluation import read_annotation, read_rttm, read_stm
from meetsum.meeting import Speech


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_rttm_skips_comments_and_other_rows(tmp_path):
    text = ";; note\nSPKR-INFO a 1 <NA> <NA> <NA> adult Zoë\n\nSPEAKER a 1 1.5 2 <NA> <NA> Zoë <NA> <NA>\n"
    assert read_rttm(written(tmp_path, "a.rttm", text)) == [Speech(1.5, 3.5, "Zoë")]


def test_stm_drops_labels_and_ignored_segments(tmp_path):
    text = "a 1 Ana 1 2 <o,f0,female> good morning\na 1 gap 2 3 IGNORE_TIME_SEGMENT_IN_SCORING\n"
    [turn] = read_stm(written(tmp_path, "a.stm", text))
    assert (turn.start, turn.end, turn.speaker, turn.text) == (1, 2, "Ana", "good morning")


@pytest.mark.parametrize(
    ("read", "name", "text", "cause"),
    [
        (read_rttm, "a.rttm", "", "0 recordings"),
        (read_rttm, "a.rttm", "SPEAKER a 1 0 nan - - Ana", "Line 1"),
        (read_rttm, "a.rttm", "SPEAKER a 1 0 1 - - Ana\nSPEAKER b 1 0 1 - - Ana", "2 recordings"),
        (read_stm, "a.stm", "a 1 Ana 0 1 hello\na 1 Ana 5 4 back", "Line 2"),
        (read_annotation, "a.truth.json", '{"decisions": []}', "actions"),
        (read_annotation, "a.json", "{", "Invalid JSON"),
        (read_annotation, "a.json", '{"utterances": [], "summary": {}, "topics": [{"first": 3}]}', "not there"),
    ],
)
def test_a_damaged_reference_is_named_with_its_fault(tmp_path, read, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(written(tmp_path, name, text))


FIELDS = st.sampled_from(["SPEAKER", "a", "1", "2.5", "-1", "inf", "1e99", "<NA>", ";;", "\n"])


@given(st.lists(FIELDS, max_size=20))
def test_any_fields_give_sound_times_or_a_refusal(tmp_path_factory, fields):
    path = written(tmp_path_factory.getbasetemp(), "any.txt", " ".join(fields))
    for read in (read_rttm, read_stm):
        try:
            spans = read(path)
        except InputError:
            continue
        assert all(0 <= span.start <= span.end < 1e7 for span in spans)
