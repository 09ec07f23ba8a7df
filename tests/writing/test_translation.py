from types import SimpleNamespace

import pytest

from meetsum.writing.lines import Draft, Line
from meetsum.writing.translation import translated

ENGLISH = "Send 3 reports to Priya on Friday."


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [
        ("Am Freitag 3 Berichte an Priya senden.", True),
        ("Отправить Прие 3 отчёта в пятницу.", True),
        ("Am Freitag 3 Berichte an Peter senden.", False),
        ("Am Freitag 4 Berichte an Priya senden.", False),
    ],
)
def test_a_translation_must_keep_names_and_figures(answer, is_kept):
    draft = Draft((Line("action", ENGLISH, (0,), 1),), (), ())
    result = translated(draft, SimpleNamespace(translate=lambda lines, language: [answer]), "de", from_english=True)
    assert (result.items[0].text, bool(result.notes)) == ((answer, False) if is_kept else (ENGLISH, True))
