import pytest

from meetsum.box import WHOLE
from meetsum.engines.reading import Text
from meetsum.meeting import Span
from meetsum.vision.spellings import best_spellings
from meetsum.vision.tags import name_in


@pytest.mark.parametrize(
    ("read", "name"),
    [
        ("% Zoë Wójcik (she/her)", "Zoë Wójcik"),
        ("Ana Reyes (Host, me) &", "Ana Reyes"),
        ("Li Na (Acme)", "Li Na (Acme)"),
        ("Mary-Jo K.", "Mary-Jo K."),
        ("王小明", "王小明"),
        ("Rahul lyer", "Rahul Iyer"),
        ("Eva de la Cruz", "Eva de la Cruz"),
        ("You", None),
        ("10:42 AM | abc-defg-hij", None),
        ("2026-03-02", None),
    ],
)
def test_a_tag_gives_the_name_alone(read, name):
    assert name_in(Text(read, WHOLE, 0.99)) == name


def test_a_misread_or_shortened_tag_is_the_same_person_but_like_names_on_show_together_are_not():
    shown = [("Alexandra Moss", Span(0, 90)), ("Alexandra Mo5s", Span(90, 92)), ("Alexan...", Span(92, 300))]
    shown += [("Alexandro Moss", Span(80, 85)), ("Zoë Lind", Span(0, 50)), ("Zoe Lind", Span(50, 90))]
    best = best_spellings([pair for pair in shown if pair[0] != "Alexandro Moss"], {})
    assert best["Alexan..."] == "Alexandra Moss" and best["Zoe Lind"] == "Zoë Lind"
    assert best["Alexandra Mo5s"] == "Alexandra Moss"
    assert best_spellings(shown, {})["Alexandro Moss"] == "Alexandro Moss"


def test_what_a_large_tag_says_outweighs_a_thumbnails():
    shown = [("Jill Hilt", Span(0, 50)), ("Jill Hill", Span(50, 90))]
    assert set(best_spellings(shown, {"Jill Hilt": 12, "Jill Hill": 24}).values()) == {"Jill Hill"}
