from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from meetsum.minutes import Frame, Item, Minutes
from meetsum.render import to_markdown

EXPECTED = """\
# Billing release

- **Date:** Tuesday 10 March 2026
- **Length:** 1 h 5 min
- **Attendees:** Ana (name inferred), Zoë Ruiz

> The recording is cut short.

## Summary

- The release waits for a fix. [1:05](minutes.html#t2)

## Decisions

- “Shall we hold the release?” — Ana [0:01](minutes.html#t1)

## Actions

- **Zoë Ruiz:** Fix the rounding. Due: by Thursday (12 March 2026). [1:05](minutes.html#t2)
- **No owner named:** Tell R&D. [1:05](minutes.html#t2)

## Open problems

- Totals are wrong. [1:05](minutes.html#t2)

## Topics

### Rounding (0:01–1:09, contested)

- It affects yen. [1:05](minutes.html#t2)

## Next meeting

- Monday at ten. [0:01](minutes.html#t1)

## Links

- <https://example.org/a_b?x=1&y=2> [0:30](minutes.html#c1)
"""


def test_minutes_read_as_plain_text(minutes):
    assert to_markdown(minutes) == EXPECTED


def test_a_meeting_that_decides_nothing_says_so():
    text = to_markdown(Minutes(title="Chat", duration=20, turns=()))
    assert "## Decisions\n\nNo decisions were recorded.\n" in text
    assert "Summary" not in text


def test_a_quoted_task_names_its_speaker_unless_that_is_its_owner(minutes):
    task = replace(minutes.actions[1], text="Tell R&D.", evidence=("t1",), quoted=True)
    text = to_markdown(replace(minutes, actions=(replace(task, owner="Ana"), replace(task, owner="Bo"))))
    assert "- **Ana:** “Tell R&D.” [0:01]" in text and "- **Bo:** “Tell R&D.” — Ana [0:01]" in text


def test_estimated_times_are_not_shown(minutes):
    text = to_markdown(replace(minutes, timed=False))
    assert "fix. [source](minutes.html#t2)" in text
    assert not [shown for shown in ("1:05", "0:01", "Length") if shown in text]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"\\`*_[]()<>&#!~+-=|.:; \na1", "amp;", "<b>", "](x)"]), min_size=1).map("".join))
def test_what_people_say_never_becomes_markup(text):
    plain = " ".join(text.split())
    item = Item(text=text, evidence=())
    markdown = to_markdown(Minutes(title=text, duration=1, turns=(), notes=(text,), summary=(item,), links=(item,)))
    blocks = [token.children for token in MarkdownIt("commonmark").enable("strikethrough").parse(markdown)]
    shown = [children[0].content for children in blocks if children and [child.type for child in children] == ["text"]]
    assert not plain or shown.count(plain) == 4


def test_a_file_that_travels_alone_points_to_no_other(minutes):
    text = to_markdown(replace(minutes, frames=(Frame(0, "Plan", ""),), cover=0), is_alone=True)
    assert "- The release waits for a fix. (1:05)\n" in text and "](" not in text
