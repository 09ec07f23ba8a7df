import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError
from meetsum.transcripts.documents import MAX_EXPANDED_MB, MAX_TAGS, document_lines

BODY = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{}</w:document>'
HELLO = BODY.format("<w:body><w:p><w:r><w:t>Hello</w:t></w:r></w:p></w:body>")


def pack(path, content, member="word/document.xml"):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(member, content)
    return path


def test_breaks_tabs_and_tables_are_read_in_order(tmp_path):
    document = docx.Document()
    document.add_paragraph("Zoë   0:05\nOne\ttwo").paragraph_format.tab_stops.add_tab_stop(1000)
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.save(tmp_path / "renamed.bin")
    assert document_lines(tmp_path / "renamed.bin") == ["Zoë   0:05", "One\ttwo", "", "In a cell"]


def test_a_file_without_styles_or_sections_is_read(tmp_path):
    assert document_lines(pack(tmp_path / "old.docx", HELLO, "word/document2.xml")) == ["Hello"]


def test_other_files_are_none(tmp_path):
    (tmp_path / "text.docx").write_text("Ana: hello", encoding="utf-8")
    pack(tmp_path / "export.zip", "Ana: hello", "transcript.txt")
    assert [document_lines(tmp_path / name) for name in ("text.docx", "export.zip", "absent", "")] == [None] * 4


def test_a_file_that_expands_too_far_is_refused(tmp_path):
    with pytest.raises(InputError, match=f"big.docx: .* {MAX_EXPANDED_MB} MB"):
        document_lines(pack(tmp_path / "big.docx", bytes(MAX_EXPANDED_MB * 2**20 + 1)))


def test_an_entity_does_not_pull_in_another_file(tmp_path):
    (tmp_path / "private.txt").write_text("private", encoding="utf-8")
    declared = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    assert document_lines(pack(tmp_path / "a.docx", declared + HELLO.replace("Hello", "Hello&e;"))) == ["Hello"]


def test_a_cut_download_is_refused(tmp_path):
    path = pack(tmp_path / "cut.docx", HELLO)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        document_lines(path)


@given(st.integers(0, 250), st.binary(min_size=1, max_size=4))
def test_damage_never_crashes_or_changes_the_words(tmp_path_factory, place, noise):
    path = pack(tmp_path_factory.getbasetemp() / "damaged.docx", HELLO)
    whole = path.read_bytes()
    path.write_bytes(whole[:place] + noise + whole[place + len(noise) :])
    try:
        assert document_lines(path) in (None, ["Hello"])
    except InputError as error:
        assert "damaged.docx" in str(error)


def test_a_document_that_is_a_bare_text_element_is_empty(tmp_path):
    assert document_lines(pack(tmp_path / "a.docx", BODY.format("Hi").replace("w:document", "w:t"))) == []


def test_a_document_of_millions_of_tags_is_refused(tmp_path):
    with pytest.raises(InputError, match="XML tags"):
        document_lines(pack(tmp_path / "a.docx", BODY.format("<a/>" * MAX_TAGS)))
