import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetsum.errors import InputError, SettingsError
from meetsum.text import MAX_TEXT_MB, clock, parse_time, read_list, read_terms, read_text, read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["", "Zoë", "é", "José: sí", "Renée Sørlund: Tuesday’s loss was €9,000.\r\n", "“Ça va?” – Müller…"]
)
def test_short_files_are_read_in_each_usual_encoding(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize(
    "text", ["田中: はい。", "Ана: да", "A: 👍👍👍 ✅ → ±§¶", "Ana: charset=cp1252 é", "أحمد: نعم"]
)
def test_utf8_is_never_taken_for_anything_else(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert read_text(tmp_path / "a.txt") == text


@given(st.text().filter(lambda text: not text.startswith(("\ufeff", "+/v"))))
def test_any_utf8_is_read_as_it_is(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Анна: Переносим встречу.", "cp1251"), ("Νικος: Καλημερα σας.", "cp1253"), ("张伟: 我们下周再讨论预算。", "gbk")],
)
def test_another_scripts_own_encoding_is_refused_and_not_garbled(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_text(tmp_path / "a.txt")


def test_missing_binary_and_huge_files_are_refused_by_name(tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(256)) * 9)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_TEXT_MB * 2**20 + 1)
    for name, cause in [("missing", "Check the path"), ("binary", "not readable text"), ("huge", "50 MB")]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_text(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("1:02:03", 3723), ("12:30", 750), ("75:00", 4500), ("90", 90), ("90s", 90), ("5m", 300), ("1h5m", 3900),
     ("1.5h", 5400), (" 2 min ", 120), ("0:01.5", 1.5), ("1m30", 90)],
)  # fmt: skip
def test_times_are_read_as_seconds(text, seconds):
    assert parse_time(text) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-5", "1:75", "1:75:00", "nan", "1e9", "1:2:3:4", "1h30", "m"])
def test_other_text_is_not_a_time(text):
    with pytest.raises(SettingsError, match="is not a time"):
        parse_time(text)


def test_clock_shows_hours_only_when_needed():
    assert [clock(seconds) for seconds in (0, 59.9, 750, 3723)] == ["0:00", "0:59", "12:30", "1:02:03"]


@given(st.integers(0, 500_000))
def test_a_clock_time_reads_back(seconds):
    assert parse_time(clock(seconds)) == seconds


def test_a_typed_list_loses_only_its_markers(tmp_path):
    lines = [
        "## Budget",
        "II. Roof",
        "a) Hall",
        "1.1 Van",
        "2.Hiring",
        "9:00 AM - 9:30 AM Welcome",
        "- [ ] Q3",
        "3D printer",
    ]
    (tmp_path / "a.txt").write_text("\r\n\r\n".join(lines), encoding="utf-16")
    assert read_list(tmp_path / "a.txt") == ["Budget", "Roof", "Hall", "Van", "Hiring", "Welcome", "Q3", "3D printer"]


def test_terms_come_from_the_text_or_from_its_file(tmp_path):
    (tmp_path / "terms").write_text("- Node.js\nAna Ruiz; Helm,\n", encoding="utf-8")
    assert (
        read_terms(str(tmp_path / "terms")) == read_terms("Node.js, Ana Ruiz,Helm") == ["Node.js", "Ana Ruiz", "Helm"]
    )


@pytest.mark.parametrize("content", [None, b"\n", b"PK\x03\x04\x00\x00terms", b"{\\rtf1 Helm}"])
def test_a_missing_empty_or_binary_list_is_refused(tmp_path, content):
    if content:
        (tmp_path / "terms.md").write_bytes(content)
    with pytest.raises(InputError, match=r"terms\.md"):
        read_terms(str(tmp_path / "terms.md"))


@pytest.mark.parametrize("text", ["Zoë: “à la” 👍", "田中: はい。", "Ана: да"])
def test_utf8_with_a_bad_byte_is_still_utf8(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode() + b" \xff " + text.encode())
    assert read_text(tmp_path / "a.txt") == f"{text} ÿ {text}"


def test_a_name_that_no_file_can_have_is_refused(tmp_path):
    with pytest.raises(InputError, match="No file can have this name"):
        read_text(tmp_path / "a\0b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a = " + "[" * 5000, "nested"), ("a." * 50_000 + "a = 1", "too long"), ("a = 0x" + "f" * 5000, "too long")],
    ids=["brackets", "key", "number"],
)
def test_absurd_toml_is_refused(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        read_toml(tmp_path / "a.toml")


def test_a_list_loses_what_cannot_be_seen(tmp_path):
    (tmp_path / "a.txt").write_text("\x1b[32m- Roof\x1b[0m\n\u200b1. Jose\u0301\n", encoding="utf-8")
    assert read_list(tmp_path / "a.txt") == ["Roof", "José"]
